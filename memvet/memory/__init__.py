"""Read a memory folder as people and clients really write it. Each file is parsed once, when first asked about."""

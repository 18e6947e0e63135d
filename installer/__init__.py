"""The installer. It uses the standard library alone, and shares nothing with the checks that judge its work."""

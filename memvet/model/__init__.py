"""Plain data: what rules find, and the record of a run."""

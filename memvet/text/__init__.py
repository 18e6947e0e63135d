"""Make other people's text safe to show."""

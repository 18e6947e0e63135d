"""Change a memory folder without losing anything: plan the change in memory, then commit it as a unit."""

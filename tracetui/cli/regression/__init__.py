"""Commands that make cases, judge runs by them, and compare runs."""

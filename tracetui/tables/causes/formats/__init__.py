"""Dates, times and numbers that SQL takes for plain text."""

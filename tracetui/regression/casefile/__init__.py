"""The case file: what it says, and how it is read and written."""

"""Dograh's run JSON and its plain transcript."""

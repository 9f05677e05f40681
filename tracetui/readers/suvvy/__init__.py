"""Suvvy (Савви): the page that it exports for a dialogue, and the JSON of its API."""

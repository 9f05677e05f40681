"""A JSON list that is too long to hold in memory: where its records are, and how to read a few of them."""

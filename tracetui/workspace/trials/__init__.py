"""Runs that share a task: `digest.py` sums one up, `groups.py` joins them, `comparison.py` compares them."""

"""Asking the user's own model, and keeping only what can be checked. Nothing here runs unless the user asks."""

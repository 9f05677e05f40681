"""A table by itself, and the workbench that replays a query on it."""

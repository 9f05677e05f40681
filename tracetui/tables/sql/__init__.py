"""Parse, compare and safely run SQL. Nothing here knows of table files or platforms."""

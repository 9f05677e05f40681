"""The query looks for a value that no cell has in that form."""

"""A CSV file or a worksheet as a table."""

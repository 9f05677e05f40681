"""The query names a table or a column that is not there, or not only once."""

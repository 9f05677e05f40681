"""A query or a pre-query cannot be run, or one of its clauses leaves no rows."""

"""Try the causes on a query, and weigh them against the record."""

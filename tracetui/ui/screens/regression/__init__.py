"""Making a case, and comparing runs."""

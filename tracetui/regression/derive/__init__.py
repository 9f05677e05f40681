"""From verified runs to a case."""

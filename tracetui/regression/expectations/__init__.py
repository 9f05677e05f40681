"""What a case can expect of a run. Deriving and judging share these."""

"""Two dialogues, or two sets of results, side by side."""

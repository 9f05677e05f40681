"""What is in the opened files: a summary of each dialogue, and where to find it again."""

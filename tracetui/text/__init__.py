"""What a piece of text says: its numbers, dates and identifiers, and whether it equals another."""

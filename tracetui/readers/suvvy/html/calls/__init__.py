"""The calls: their lines, the ℹ️ and 🤖 beside them, and what those open."""

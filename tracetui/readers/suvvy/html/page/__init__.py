"""The markup as a Beautiful Soup tree, and what its CSS and scripts add. It knows nothing of dialogues."""

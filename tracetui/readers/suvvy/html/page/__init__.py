"""The markup as a Beautiful Soup tree and as a sequence of runs. Nothing here knows what a dialogue is made of."""

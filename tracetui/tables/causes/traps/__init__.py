"""The query runs and looks right, but SQL or the sheet makes it say something else."""

"""Filling a folder with traces: the receiver and the pull. They only write files, and know nothing of the index."""

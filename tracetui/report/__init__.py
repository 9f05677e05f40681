"""One renderer for each format of output."""

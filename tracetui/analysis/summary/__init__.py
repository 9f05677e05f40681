"""What the list, the overview and the search keep of each dialogue."""

"""Lists of messages: their dialects, the steps that they make, and the logs that hold them."""

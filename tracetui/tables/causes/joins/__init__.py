"""Tables are put together in a way that their keys do not bear out."""

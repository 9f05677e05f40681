"""The result is too broad, differs from the record, or was never replayed."""

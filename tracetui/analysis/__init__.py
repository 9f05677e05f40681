"""Facts about one dialogue, which the readers, tables, rules and cases all go by."""

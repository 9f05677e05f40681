"""Whether two queries say the same thing."""


def same_query(a: str, b: str) -> bool:
    """Spacing, the case of keywords and names, quoting and the order of AND, OR and IN operands do not count."""
    if a == b:
        return True
    from tracetui.tables.sql.canonical import canonical

    return canonical(a) == canonical(b)

"""Telling when a result may come out otherwise from the same files, so that it is not kept for another launch.

It hit a limit of time or memory, read the clock, or gave a warning that would not be given again.
"""

_is_noted = _was_ever_noted = False


def note() -> None:
    global _is_noted, _was_ever_noted
    _is_noted = _was_ever_noted = True


def inherit() -> None:
    """For work that reuses what this process has worked out before, such as a table or a query's outcome."""
    if _was_ever_noted:
        note()


def take() -> bool:
    """Whether any was noted since the last call."""
    global _is_noted
    is_noted, _is_noted = _is_noted, False
    return is_noted

"""Which tool a wrong name was meant for."""

from collections.abc import Iterable

from tracetui.text.likeness import key_of


def nearest_name(name: str, names: Iterable[str]) -> str:
    """The name that differs by a slip, or by a prefix or suffix as `price` does from `price_table`. Empty if none."""
    from rapidfuzz.distance import OSA

    key = key_of(name)
    distances = {other: OSA.distance(key, key_of(other)) for other in sorted(names) if other}
    close = [other for other, distance in distances.items() if distance <= 2 or _extends(key, key_of(other))]
    return min(close, key=distances.__getitem__, default="")


def _extends(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return shorter in longer and 2 * len(shorter) >= len(longer)

"""Whether a figure follows from known ones."""

from collections.abc import Collection, Sequence
from itertools import accumulate, combinations, combinations_with_replacement, product, starmap
from operator import add, mul

from tracetui.text.figures import Figure

MOST_OPERANDS = 60
_MOST_BASKETS = 20_000
LARGEST_COUNT = 12
# Up to this many numbers, every way of adding and subtracting them can be tried.
_FEW = 7


def follows_simply(figure: Figure, numbers: Sequence[float]) -> bool:
    """One step from the numbers: a rounding, a sum, a difference, a product, a ratio or a percentage."""
    slack = 0.5001 * 10**-figure.decimals
    known = [number for number in dict.fromkeys(numbers) if number]
    # A tool may count in cents, or give a percentage as a fraction.
    scaled = {n / 100 for n in known} | {round(n * 100, 6) for n in known if not figure.has_currency}
    if round(figure.value, 6) in scaled or any(abs(n - figure.value) <= slack for n in known):
        return True
    # Some pair or other would round to any small price.
    close = min(slack, figure.value / 100) if figure.has_currency else slack
    return any(abs(2 * number - figure.value) < 0.005 for number in known) or any(
        abs(result - figure.value) <= close
        for a, b in combinations(sorted(known[:MOST_OPERANDS]), 2)
        for result in _results(a, b)
    )


def follows_as_total(figure: Figure, groups: Sequence[Sequence[float]], times: Collection[int] = ()) -> bool:
    """Several steps, perhaps for several people or items. A group is the numbers of one message or result."""
    known = list(dict.fromkeys(number for group in groups for number in group if number))
    counts = {1, 2, *times, *(int(number) for number in known if number <= LARGEST_COUNT and number.is_integer())}
    total = _cents(figure.value)
    shares = {total // count for count in counts if total % count == 0}
    amounts = [_cents(number) for number in known[:MOST_OPERANDS]]
    return (
        _is_short_sum(shares, amounts, counts)
        or follows_simply(figure, known)
        or any(_is_total(shares, group) for group in (*groups, known[:_FEW]))
    )


def follows_as_run(figure: Figure, groups: Sequence[Sequence[float]]) -> bool:
    """The sum of a few amounts that stand one after another, such as the legs of a trip."""
    total = _cents(figure.value)
    for group in (group for group in groups if len(group) > 1):
        sums = [0, *accumulate(_cents(number) for number in group[:MOST_OPERANDS] if number > LARGEST_COUNT)]
        if any(start + total in sums[place + 2 : place + _FEW] for place, start in enumerate(sums)):
            return True
    return False


def follows_as_basket(figure: Figure, prices: Collection[float], counts: Collection[int]) -> bool:
    """Some of a few things, each taken once or a number of times that was mentioned."""
    total, sums = _cents(figure.value), {0}
    times = {0, 1, *(count for count in counts if count <= LARGEST_COUNT)}
    for price in map(_cents, prices) if len(times) ** len(prices) <= _MOST_BASKETS else ():
        sums = {each + price * count for each in sums for count in times if each + price * count <= total}
    return total in sums


def _results(small: float, large: float) -> tuple[float, ...]:
    results = (small + large, large - small, small * large, large / small)
    if small > 100:
        return (*results, 100 * small / large, 100 - 100 * small / large)
    part = large * small / 100
    return (*results, part, large - part, large + part)


def _is_short_sum(targets: set[int], amounts: list[int], counts: set[int]) -> bool:
    """An amount, perhaps several times over, with up to two others added or taken away."""
    signed = {0, *amounts, *(-amount for amount in amounts)}
    rests = {target - amount for target in targets for amount in signed}
    pairs = starmap(add, combinations_with_replacement(amounts, 2))
    return not (rests.isdisjoint(starmap(mul, product(amounts, counts))) and rests.isdisjoint(pairs))


def _is_total(targets: set[int], group: Sequence[float]) -> bool:
    amounts = [_cents(number) for number in group[: MOST_OPERANDS * 10] if number > LARGEST_COUNT or number % 1]
    # Small whole numbers may be counts or prices.
    everything = [_cents(number) for number in group[: MOST_OPERANDS * 10]]
    if sum(amounts) in targets or sum(everything) in targets:
        return True
    return len(amounts) <= _FEW and _is_balance(targets, amounts)


def _is_balance(targets: set[int], amounts: list[int]) -> bool:
    """New prices less old ones."""
    balances = {0}
    for amount in amounts:
        balances |= {balance + sign * amount for balance in balances for sign in (1, -1)}
    return not targets.isdisjoint(balances)


def _cents(amount: float) -> int:
    return round(amount * 100)

"""What the workbench's settings do to all of the folder's queries, and which settings would do best."""

from collections.abc import Iterator

from tracetui.locale import phrase, sentences, worded
from tracetui.tables.proof import Best, Proof, Retried
from tracetui.tables.suvvy_settings import described
from tracetui.ui.drawing.lines import BLANK, Line, line, with_keys

_MARKS = {
    "broken": ("✖ ", "error"),
    "changed": ("⚠ ", "warning"),
    "doubtful": ("? ", "warning"),
    "fixed": ("✔ ", "good"),
    "unfixed": ("· ", "muted"),
}


def best_lines(gain: str, best: Best) -> Iterator[Line]:
    yield Line(with_keys(gain, ""))
    key = "proof.best-switches" if best.switches else "proof.go-back"
    yield line((worded(key, settings=described(best.switches)), "muted"))


def proof_lines(proof: Proof, best: Best, left_out: int) -> Iterator[Line]:
    fixed, changed, broken = proof.count("fixed"), proof.count("changed", "broken"), proof.count("broken")
    if proof.failed:
        yield line((worded("proof.fixed", fixed=fixed, count=proof.failed), "good bold" if fixed else "bold"))
    else:
        yield line(worded("proof.none-failed"))
    if changed:
        lost = phrase("proof.broken", count=broken) if broken else None
        text = sentences(phrase("proof.changed", changed=changed, count=proof.worked), lost)
        yield line((str(text), "error" if broken else "warning"))
    elif proof.worked:
        yield line(worded("proof.unchanged", count=proof.worked))
    if doubtful := proof.count("doubtful"):
        yield line((worded("proof.doubtful", count=doubtful), "warning"))
    if best.proof.merit > proof.merit:
        gain = worded("proof.best", fixed=best.proof.count("fixed"), changed=best.proof.count("changed", "broken"))
        yield from best_lines(gain, best)
    elif proof.failed:
        yield line((worded("proof.is-best" if best.is_complete else "proof.out-of-time"), "muted"))
    if left_out:
        yield line((worded("proof.left-out", count=left_out), "muted"))
    yield BLANK
    yield from (_outcome_line(each) for effect in _MARKS for each in proof.outcomes if each.effect == effect)


def _outcome_line(outcome: Retried) -> Line:
    asked = outcome.asked
    rows = worded("proof.rows", before=0 if asked.has_failed else asked.before.count, count=outcome.row_count)
    times = f" ×{asked.times}" * (asked.times > 1)
    return Line([_MARKS[outcome.effect], (outcome.wanted, "")], right=[(f"{times}  {rows}", "muted")], rigid=True)

"""A case's expectations as lines that the user can untick."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from tracetui.locale import worded
from tracetui.model import Value
from tracetui.regression.casefile.case import CallPattern, Case, When
from tracetui.regression.casefile.matchers import describe


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    """It starts with the key of the item that it is under, and a dot."""
    label: str
    depth: int


class Checklist:
    """One walk over the case gives both its `items` and the `case` without those whose keys are unticked."""

    def __init__(self, case: Case, unticked: Collection[str] = ()) -> None:
        self.items: list[Item] = []
        self._unticked = unticked
        old = case.expect
        calls = tuple(self._call(call, "") for call in old.calls)
        looked_up = tuple(value for value in old.looked_up if self._tick("item.looks-up", value=describe(value)))
        answer = replace(old.answer, required=old.answer.required and self._tick("item.answers")).keeping(self._fact)
        answer = replace(answer, invents_nothing=answer.invents_nothing and self._tick("item.invents-nothing"))
        variants = tuple(variant for variant in case.variants if self._tick("draft.variant", name=variant.name))
        self.case = replace(
            case, expect=replace(old, calls=calls, looked_up=looked_up, answer=answer), variants=variants
        )

    def _tick(self, label: str, under: str = "", **parameters: Value) -> bool:
        """Lists an item, and says whether it is ticked."""
        key = f"{under}.{len(self.items)}"
        self.items.append(Item(key, worded(label, **parameters), under.count(".")))
        return key not in self._unticked

    def _call(self, call: CallPattern, under: str) -> CallPattern:
        """An unticked call is still allowed, and so is an unticked argument."""
        is_required = self._tick(
            "item.hands-over" if call.is_handoff else "item.calls", under, name=call.id or call.name
        )
        own = self.items[-1].key
        arguments = {
            name: value
            for name, value in call.arguments.items()
            if self._tick("item.with", own, name=name, value=describe(value))
        }
        freed = (name for name in call.arguments if name not in arguments)
        return replace(
            call,
            optional=call.optional or not is_required,
            arguments=arguments,
            carries=tuple(fact for fact in call.carries if self._tick("item.carrying", own, fact=describe(fact))),
            may_pass=(*call.may_pass, *freed)
            if call.may_pass is not None and self._tick("item.no-others", own)
            else None,
            confirmed=call.confirmed and self._tick("item.confirmed", own),
            after=tuple(name for name in call.after if self._tick("item.after", own, name=name)),
            before=tuple(name for name in call.before if self._tick("item.before", own, name=name)),
            calls=tuple(self._call(inner, own) for inner in call.calls),
        )

    def _fact(self, fact: Value, when: When) -> bool:
        if isinstance(when, str):
            opening = re.split(r"[|(]", when)[0].removeprefix(r"\b")
            return self._tick("item.tells-if-asked", fact=describe(fact), question=opening)
        return self._tick("item.tells-by-turn" if when else "item.tells", fact=describe(fact), turn=when)

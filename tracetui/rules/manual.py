"""The rules' texts as the manual's page."""

from collections.abc import Sequence
from textwrap import fill

from tracetui.model import RuleDoc

_INTRODUCTION = """\
# Rules

<!-- Generated from tracetui/locale/en: tracetui rules --markdown > docs/rules.md -->

`tracetui check` and the explorer run every rule on every dialogue, offline. `tracetui rules` lists the rules and
`tracetui rules NAME` explains one.

An error (✖) or a warning (⚠) changed the outcome and makes `tracetui check` exit with 1. A note (•) is only worth
knowing. The table gives each rule's usual severity; its text says when a finding gets another. Each fault is reported
once: the finding that names a cause replaces the failed call, empty result or sub-agent's "no data".

Rules decide from the trace's structure first: who supplied a value, and what happened next. Where the wording matters,
they read English and Russian, and keep quiet in any other language. Advice about a prompt gives the sentence to paste.

## Settings

All of these go in `tracetui.toml`, and all are optional.

```toml
[rules]                           # "off", "note", "warning" or "error"
result-empty = "off"

[tools.get_free_slots]
required = ["service_id"]         # used instead of the schema; [] means that nothing is required

[tools.get_free_slots.rules]      # for this tool only; wins over [rules]
result-empty = "warning"

[[expected_calls]]                # a user's message that matches needs this tool
when = "price|how much"
tool = "get_price_table"

[agents."Таблицы"]                # for exports that hold no prompt
prompt = "prompts/tables.md"
```

## All rules

| Rule | Severity | Reports |
| --- | --- | --- |"""


def as_markdown(docs: Sequence[RuleDoc]) -> str:
    rows = [f"| [`{doc.name}`](#{doc.name}) | {doc.severity} | {doc.text('title')} |" for doc in docs]
    return "\n\n".join(["\n".join([_INTRODUCTION, *rows]), *map(_section, docs)])


def _section(doc: RuleDoc) -> str:
    parts = [
        f"### {doc.name}",
        _wrapped(f"**{doc.text('title')}.** {doc.text('summary')} {doc.text('explanation')}"),
        f"```text\n{doc.text('example')}\n```",
        _wrapped(f"**What to change.** {doc.text('advice')}"),
    ]
    return "\n\n".join(parts)


def _wrapped(text: str) -> str:
    return fill(text, 120, break_long_words=False, break_on_hyphens=False)

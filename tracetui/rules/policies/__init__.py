"""The policies of `tracetui.toml`. Each kind of demand reports under a name of its own."""

from tracetui.model import RuleDoc, Severity

UNCONFIRMED = RuleDoc("policy-unconfirmed", Severity.ERROR)
OUT_OF_ORDER = RuleDoc("policy-order", Severity.ERROR)
TOO_OFTEN = RuleDoc("policy-repeated", Severity.ERROR)
BROKEN = RuleDoc("policy-broken", Severity.ERROR)
UNCHECKED = RuleDoc("policy-unchecked", Severity.NOTE, fixed_in="settings")
DOCS = (UNCONFIRMED, OUT_OF_ORDER, TOO_OFTEN, BROKEN, UNCHECKED)

"""Keeping secrets out of what gets shared: cases, verdicts and reports."""

from tracetui.text.masking.masker import Masker, without_credentials
from tracetui.text.masking.secret import MASK, PLACEHOLDER

__all__ = ["MASK", "PLACEHOLDER", "Masker", "without_credentials"]

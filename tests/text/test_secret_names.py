import re

import pytest

from tracetui.text.masking import Masker, sentences


def test_the_names_of_secrets_are_listed_in_lower_case():
    """They are sought in lowered text, where a capital letter would never match."""
    listed = re.sub(r"\\.|\(\?P", "", sentences._pattern("name").pattern)
    assert listed == listed.casefold()


@pytest.mark.parametrize(
    "text", ["MY PIN IS 4821", "Straße 5. My PIN is 4821", "İzmir. My Pin is 4821", "ПИН-КОД 4821"]
)
def test_a_name_is_found_in_any_case_and_after_any_letter(text):
    assert "4821" not in Masker().text(text)

import pytest

from tracetui.text.masking import Masker


@pytest.mark.parametrize(
    "text", ["MY PIN IS 4821", "Straße 5. My PIN is 4821", "İzmir. My Pin is 4821", "ПИН-КОД 4821"]
)
def test_a_name_is_found_in_any_case_and_after_any_letter(text):
    assert "4821" not in Masker().text(text)

import pickle
import re

import pytest

from tracetui.model.files import InputError
from tracetui.text.patterns import UserPattern


@pytest.mark.parametrize(
    "source", [r"цен[аы]", r"\bprice\b", r"a{e}", r"x{,2}y{2}", r"[{]\N{DIGIT ONE}", r"(?P<n>y)(?P=n)"]
)
@pytest.mark.parametrize("text", ["ЦЕНА?", "Price: a{e}", "xyy {1", "b"])
def test_a_pattern_means_what_it_means_to_re(source, text):
    ours, theirs = UserPattern(source).search(text), re.search(source, text, re.IGNORECASE)
    assert (ours and ours.span()) == (theirs and theirs.span())


@pytest.mark.parametrize("source", ["(price", "a{99999999999}", "(?=((a{999}){999}){999})"])
def test_a_mistake_names_the_pattern(source):
    with pytest.raises(InputError, match=re.escape(source)):
        UserPattern(source)


def test_a_pattern_that_ran_out_of_time_is_not_tried_again():
    pattern = UserPattern(r"(a|aa)+\1$")
    with pytest.raises(InputError, match=re.escape(pattern.source)):
        pattern.search("a" * 200 + "b")
    with pytest.raises(InputError, match="takes too long"):
        pickle.loads(pickle.dumps(pattern)).search("aa")

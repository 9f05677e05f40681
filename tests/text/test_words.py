from pkgutil import iter_modules

from tracetui.text import words
from tracetui.text.likeness import key_of
from tracetui.text.words import en, en_replies


def test_no_language_has_a_misspelt_list():
    languages = [getattr(words, module.name) for module in iter_modules(words.__path__)]
    names = {name for language in languages for name in vars(language) if name.isupper()}
    assert names == {name for name in (*vars(en), *vars(en_replies)) if name.isupper()}


def test_equal_text_whatever_the_keyboard():
    assert key_of("Чаи\u0306, ещё cafe\u0301!") == key_of("чай еще CAFÉ")

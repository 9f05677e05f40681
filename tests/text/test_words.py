from pkgutil import iter_modules

from tracetui.text import words
from tracetui.text.likeness import key_of, stem
from tracetui.text.words import en


def test_no_language_has_a_misspelt_list():
    languages = [getattr(words, module.name) for module in iter_modules(words.__path__)]
    names = {name for language in languages for name in vars(language) if name.isupper()}
    assert names == {name for name in vars(en) if name.isupper()}


def test_equal_text_whatever_the_keyboard():
    assert key_of("Чаи\u0306, ещё cafe\u0301!") == key_of("чай еще CAFÉ")


def test_a_word_and_its_plural_have_one_stem():
    pairs = ("city cities", "movie movies", "batch batches", "cache caches", "box boxes", "address addresses")
    assert [pair for pair in pairs if len(set(map(stem, pair.split()))) > 1] == []
    assert stem("county") != stem("count")

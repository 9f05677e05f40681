"""The catalogue and the code must agree, or a user would see a key or a crash in place of a sentence."""

import ast
from pathlib import Path
from string import Formatter

import polib

import tracetui
from tracetui.locale import phrase, sentences

SOURCE = Path(tracetui.__file__).parent
ENTRIES = [entry for path in (SOURCE / "locale" / "en").glob("*.po") for entry in polib.pofile(str(path))]


def placeholders(entry):
    forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


def phrases_in_the_source():
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("phrase", "worded"):
                key = node.args[0]
                for option in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
                    if isinstance(option, ast.Constant):
                        yield option.value, {keyword.arg for keyword in node.keywords}


def test_every_phrase_is_in_the_catalogue_with_its_parameters():
    catalogue = {entry.msgid: entry for entry in ENTRIES}
    assert len(catalogue) == len(ENTRIES)
    for key, given in phrases_in_the_source():
        assert key in catalogue
        if None not in given:
            assert placeholders(catalogue[key]) <= given, key
            assert ("count" in given) == bool(catalogue[key].msgid_plural), key


def test_lists_sentences_and_braces_in_users_text():
    assert str(phrase("list.or", first="{last}", last=["a", "b", "c"])) == "{last} or a, b and c"
    assert str(sentences(phrase("list.more", count=1), None, phrase("list.more", count=1200))) == "1 more 1,200 more"

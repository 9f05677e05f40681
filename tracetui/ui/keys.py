"""The one table of keys. Bindings, the footer, the help and the command palette are all made from it."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.binding import Binding, BindingType

from tracetui.locale import Phrase, phrase


class Shortcut(NamedTuple):
    keys: str
    action: str
    description: Phrase
    hint: Phrase | None = None
    """Its words in the footer; most keys are only in the help."""

    @property
    def labels(self) -> list[str]:
        return [_LABELS.get(key, key.title() if len(key) > 1 else key) for key in self.keys.split()]


KEYS: dict[str, tuple[Shortcut, ...]] = {
    "Move": (
        Shortcut("j down", "move(1)", phrase("ui.key.down")),
        Shortcut("k up", "move(-1)", phrase("ui.key.up")),
        Shortcut("h left", "sideways(-1)", phrase("ui.key.fold-scroll")),
        Shortcut("l right", "sideways(1)", phrase("ui.key.unfold-turn")),
        Shortcut("pagedown space ctrl+d", "page(1)", phrase("ui.key.page-down")),
        Shortcut("pageup ctrl+u", "page(-1)", phrase("ui.key.page-up")),
        Shortcut("g home", "edge(-1)", phrase("ui.key.first")),
        Shortcut("G end", "edge(1)", phrase("ui.key.last")),
        Shortcut("enter", "choose", phrase("ui.key.open-on")),
    ),
    "Dialogue": (
        Shortcut("n", "next_call(1)", phrase("ui.key.next-call")),
        Shortcut("N", "next_call(-1)", phrase("ui.key.previous-call")),
        Shortcut("]", "next_finding(1)", phrase("ui.key.next-finding"), phrase("ui.hint.finding")),
        Shortcut("[", "next_finding(-1)", phrase("ui.key.previous-finding")),
        Shortcut("tab", "next_pane(1)", phrase("ui.key.next-pane")),
        Shortcut("shift+tab", "next_pane(-1)", phrase("ui.key.previous-pane")),
        Shortcut("escape", "back", phrase("ui.key.back")),
        Shortcut("z", "zoom", phrase("ui.key.zoom-pane")),
        Shortcut("O", "switch('outline')", phrase("ui.key.outline-one"), phrase("ui.hint.outline")),
        Shortcut("a", "switch('calls')", phrase("ui.key.advanced-mode")),
        Shortcut("m", "switch('machinery')", phrase("ui.key.show-hide")),
        Shortcut("w", "toggle_wrap", phrase("ui.key.wrap-long")),
        Shortcut("i", "mode('info')", phrase("ui.key.dialogue-user")),
        Shortcut("r", "mode('raw')", phrase("ui.key.raw-source")),
    ),
    "Step": (
        Shortcut("t", "workbench", phrase("ui.key.table-workbench")),
        Shortcut("v", "origin", phrase("ui.key.where-did")),
        Shortcut("p", "mode('prompt')", phrase("ui.key.prompt-lines")),
        Shortcut("x", "open_outside", phrase("ui.key.open-attachment")),
        Shortcut("y", "copy_value", phrase("ui.key.copy-value")),
        Shortcut("Y", "copy_report", phrase("ui.key.copy-markdown")),
        Shortcut("E", "copy_brief", phrase("ui.key.explain")),
        Shortcut("A", "ask", phrase("ui.key.ask")),
        Shortcut("S", "save_copied", phrase("ui.key.save-what")),
    ),
    "Folder": (
        Shortcut("J", "folder('next_dialogue(1)')", phrase("ui.key.next-dialogue"), phrase("ui.hint.next")),
        Shortcut("K", "folder('next_dialogue(-1)')", phrase("ui.key.previous-dialogue")),
        Shortcut("/ f3", "folder('search')", phrase("ui.key.search-and"), phrase("ui.hint.search")),
        Shortcut("o", "folder('overview')", phrase("ui.key.overview-folder"), phrase("ui.hint.overview")),
        Shortcut("R", "folder('report')", phrase("ui.key.report")),
        Shortcut("s", "folder('sort')", phrase("ui.key.sort")),
        Shortcut("f", "folder('follow')", phrase("ui.key.follow-newest")),
        Shortcut("c", "save_case", phrase("ui.key.save-dialogue")),
        Shortcut("d", "folder('diff')", phrase("ui.key.mark-dialogue")),
    ),
    "Review": (
        Shortcut("+ =", "folder('verdict(\"good\")')", phrase("ui.key.good"), phrase("ui.hint.good")),
        Shortcut("-", "folder('verdict(\"bad\")')", phrase("ui.key.bad"), phrase("ui.hint.bad")),
        Shortcut("0", "folder('clear_verdict')", phrase("ui.key.no-verdict")),
        Shortcut("e", "edit('note')", phrase("ui.key.note"), phrase("ui.hint.note")),
        Shortcut("#", "edit('tag')", phrase("ui.key.tag"), phrase("ui.hint.tag")),
        Shortcut("X", "dismiss_finding", phrase("ui.key.dismiss")),
        Shortcut("u", "folder('next_unreviewed')", phrase("ui.key.unreviewed")),
        Shortcut("U ctrl+z", "folder('undo')", phrase("ui.key.undo")),
    ),
    # Those without a key are in the menu of the first, and in the palette.
    "Setup": (
        Shortcut("C", "set_up", phrase("setup.key.menu"), phrase("ui.hint.set-up")),
        Shortcut("", "set_up('table')", phrase("setup.key.table")),
        Shortcut("", "set_up('prompt')", phrase("setup.key.prompt")),
        Shortcut("", "set_up('paste-prompt')", phrase("setup.key.paste")),
        Shortcut("", "set_up('expect')", phrase("setup.key.expect")),
        Shortcut("", "set_up('wish')", phrase("setup.key.wish")),
        Shortcut("", "set_up('policy')", phrase("setup.key.policy")),
        Shortcut("", "set_up('mute')", phrase("setup.key.mute")),
        Shortcut("", "set_up('browse')", phrase("setup.key.browse")),
        Shortcut("", "set_up('list')", phrase("setup.key.list")),
    ),
    "Form": (Shortcut("ctrl+s f2", "save", phrase("ui.key.save"), phrase("ui.hint.save")),),
    "Table": (
        Shortcut("w", "words", phrase("table.key.words"), phrase("ui.hint.words")),
        Shortcut("n", "sheet", phrase("table.key.sheet"), phrase("ui.hint.sheet")),
        Shortcut("space", "flip", phrase("ui.key.flip-switch")),
        Shortcut("ctrl+g f4", "best", phrase("proof.key.best")),
        Shortcut("ctrl+s f2", "save", phrase("ui.key.save-settings"), phrase("ui.hint.save-settings")),
    ),
    "Editor": (
        Shortcut("enter", "save", phrase("ui.key.save")),
        Shortcut("tab", "switch_target", phrase("ui.key.target"), phrase("ui.hint.target")),
        Shortcut("escape", "close", phrase("ui.key.cancel"), phrase("ui.hint.cancel")),
    ),
    "Overview": (Shortcut("R", "report", phrase("ui.key.report"), phrase("ui.hint.report")),),
    "Assistant": (Shortcut("enter", "go_on", phrase("ui.key.send"), phrase("ui.hint.send")),),
    "Report": (Shortcut("escape", "close", phrase("ui.key.cancel"), phrase("ui.hint.cancel")),),
    "Sub-agent": (Shortcut("backspace", "back", phrase("ui.key.back-caller")),),
    "Workbench": (
        Shortcut("space", "flip", phrase("ui.key.flip-switch"), phrase("ui.hint.flip")),
        Shortcut("ctrl+g f4", "best", phrase("proof.key.best")),
        Shortcut("ctrl+r f5", "repair", phrase("ui.key.apply-suggested"), phrase("ui.hint.repair")),
        Shortcut("ctrl+s f2", "save", phrase("ui.key.save-settings"), phrase("ui.hint.save-settings")),
    ),
    "Checklist": (
        Shortcut("space", "tick", phrase("ui.key.tick-untick"), phrase("ui.hint.tick")),
        Shortcut("s ctrl+s", "save", phrase("ui.key.save-case"), phrase("ui.hint.save")),
    ),
    "Comparison": (
        Shortcut("n ]", "next_difference(1)", phrase("ui.key.next-difference"), phrase("ui.hint.next-difference")),
        Shortcut("N [", "next_difference(-1)", phrase("ui.key.previous-difference")),
    ),
    "Palette": (
        Shortcut("down", "move(1)", phrase("ui.key.down")),
        Shortcut("up", "move(-1)", phrase("ui.key.up")),
        Shortcut("pagedown", "move(15)", phrase("ui.key.page-down")),
        Shortcut("pageup", "move(-15)", phrase("ui.key.page-up")),
    ),
    "Window": (
        Shortcut("escape", "close", phrase("ui.key.close"), phrase("ui.hint.close")),
        Shortcut("tab", "next_pane(1)", phrase("ui.key.next-pane"), phrase("ui.hint.pane")),
        Shortcut("shift+tab", "next_pane(-1)", phrase("ui.key.previous-pane")),
    ),
    "Everywhere": (
        Shortcut("? f1", "help", phrase("ui.key.help"), phrase("ui.hint.help")),
        Shortcut("ctrl+p", "command_palette", phrase("ui.key.command-palette")),
        Shortcut("T", "toggle_theme", phrase("ui.key.light-dark")),
        Shortcut("ctrl+c", "copy_or_quit", phrase("ui.key.copy-selected")),
        Shortcut("q", "quit", phrase("ui.key.quit"), phrase("ui.hint.quit")),
    ),
}

_LABELS = {"down": "↓", "up": "↑", "left": "←", "right": "→", "escape": "Esc", "pagedown": "PgDn", "pageup": "PgUp"}
_LATIN, _RUSSIAN = "qwertyuiop[]asdfghjklzxcvbnm", "йцукенгшщзхъфывапролдячсмить"
# Terminals report characters, not keys: on a Russian layout `j` arrives as `о`, and `/` as a full stop.
_SAME_KEY = {
    **dict(zip(_LATIN.upper(), _RUSSIAN.upper(), strict=True)),
    **dict(zip(_LATIN, _RUSSIAN, strict=True)),
    "/": ".",
    "?": "comma",
    "#": "№",
}


def keys_in(groups: Iterable[str]) -> list[Shortcut]:
    return [key for group in groups for key in KEYS[group]]


def bindings(*groups: str) -> list[BindingType]:
    """Each description is a key of the catalogue, which `BaseScreen` words for the footer."""
    # Priority makes fast typing act in the order typed. A text box still gets the characters first.
    return [
        Binding(spelling, key.action, (key.hint or key.description).key, _is_in_footer(key), label, priority=True)
        for key in keys_in(groups)
        for name, label in zip(key.keys.split(), key.labels, strict=True)
        for spelling in _spellings(name)
    ]


def _is_in_footer(key: Shortcut) -> bool:
    """Help has a place of its own there."""
    return key.hint is not None and key.action != "help"


def _spellings(name: str) -> Iterable[str]:
    yield name
    modifier, plus, character = name.rpartition("+")
    if twin := _SAME_KEY.get(character):
        yield modifier + plus + twin

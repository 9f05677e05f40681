"""Finding the ℹ️ and 🤖 beside each call, and setting what they open apart from the rest of the page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from tracetui.readers.suvvy.html.calls.lines import CallLine, Landmark, with_landmarks
from tracetui.readers.suvvy.html.calls.panels import Holders, Panel
from tracetui.readers.suvvy.html.calls.ties import Control, Ties, is_spoken, says_nothing
from tracetui.readers.suvvy.html.captions import caption_in, is_figure
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.runs import Run, position, within
from tracetui.readers.suvvy.html.wording import AGENT_ICON, RESULT_ICONS, RESULT_WORD, SUB_AGENT_WORD, is_page_wording

_ICON = re.compile(rf"\[?(?:[{RESULT_ICONS}]\ufe0f?\]?|\(i\)|(?P<agent>{AGENT_ICON}).{{0,80}})")
_MOST_PARALLEL_CALLS = 40
_MOST_ASIDES = 2
_SMALL = 60
"""In places. A larger element is more than a button or one call's entry."""


@dataclass(slots=True)
class Opened:
    """What belongs to one call."""

    controls: list[Run] = field(default_factory=list)
    result: Panel | None = None
    sub_agent: Panel | None = None

    @property
    def panels(self) -> list[Panel]:
        return [panel for panel in (self.result, self.sub_agent) if panel]


class OpenedPage:
    """A whole page is done at once, since a sub-agent's call may open something anywhere in it."""

    def __init__(self, page: Page, outer: "OpenedPage | None" = None) -> None:
        self.page, self.export = page, Panel(page.root, with_landmarks(page.runs))
        self.calls: dict[CallLine, Opened] = {}
        self._holders = holders = Holders(self.export)
        self._ties = Ties(page, holders)
        self._stored: set[str] = outer._stored if outer else set()
        """The stored exports opened so far. Each opens once, so that no page can loop."""
        waiting: list[CallLine] = []
        for call in holders.runs:
            if isinstance(call, CallLine) and holders.of[call] in holders.exports:  # A result may quote a call.
                waiting = [*waiting[-_MOST_PARALLEL_CALLS:], call]
                self._follow(waiting)
                waiting = [] if self.calls[call].result else waiting
        self._give_leftovers()
        for panel in holders.exports:
            panel.runs = [run for run in panel.runs if holders.of[run] is panel]

    @property
    def dead(self) -> list[Panel]:
        """The panels of the controls that lead nowhere."""
        return [panel for opened in self.calls.values() for panel in opened.panels if not panel.runs]

    def _follow(self, waiting: list[CallLine]) -> None:
        """Open the controls of the last call. Parallel calls may be printed first, and their results after them."""
        found = [Opened()]
        for control, title in islice(self._controls(waiting), 2 * len(waiting) + 4):
            if found[-1].result and not control.opens_agent:
                if len(found) == len(waiting):
                    break
                found.append(Opened())
            is_taken = control.opens_agent and found[-1].sub_agent
            candidates = () if is_taken else self._ties.candidates(control)
            panel = next((panel for panel in candidates if panel.runs[0].text not in self._stored), None)
            if is_taken or (control.opens_agent and not (panel or control.icon.has("button"))):
                continue  # The 🤖 is the avatar of the next message.
            panel = self._holders.give(panel or Panel(control.icon.home, []))
            found[-1].controls += self._holders.give(Panel(control.icon.home, title + self._face(control.icon))).runs
            if control.opens_agent:
                found[-1].sub_agent = panel
                self._holders.exports.add(panel)
                self._stored.update(run.text for run in panel.runs if panel.is_stored)
            else:
                found[-1].result = panel
        for call, opened in zip(waiting[-len(found) :], found, strict=True):
            opened.sub_agent = self.calls.get(call, opened).sub_agent or opened.sub_agent
            self.calls[call] = opened

    def _controls(self, waiting: list[CallLine]) -> Iterator[tuple[Control, list[Run]]]:
        """Those that begin the call's entry, then those before the next entry; each with the words that lead to it."""
        call, names = waiting[-1], {call.function for call in waiting}
        leading = list(self._leading_controls(call))
        yield from ((control, []) for control in leading)
        title: list[Run] = []
        asides = 0
        for run in (run for run in self._holders.after(call) if run.home.hider is call.home.hider):
            is_beside = run.home.block is call.home.block
            # Where icons stand before their calls, those on a later line are the next call's.
            if isinstance(run, CallLine) or not (is_beside or all(control.opens_agent for control in leading)):
                return
            if control := _control_at(run, call):
                yield control, title
                title = []
            elif run.text in names or (is_beside and is_figure(run.text)) or _is_wording(run):
                title.append(run)
            elif not says_nothing(run):
                entry, asides = run.shared_ancestor(call), asides + 1
                if asides > _MOST_ASIDES or is_spoken([run], entry) or not (is_beside or entry.size < _SMALL):
                    return

    def _leading_controls(self, call: CallLine) -> Iterator[Control]:
        """Those on the call's line, and the buttons that its entry begins with."""
        runs, export = self._holders.runs, self._holders.of[call]
        end = position(runs, call.place)
        before = runs[max(position(runs, call.home.block.home.place), end - 20) : end]
        for run in (run for run in before if run.text and self._holders.of[run] is export):
            if run.home.hider is call.home.hider and (control := _control_at(run, call)):
                is_on_line = run.line == call.line and (run.has("button") or not control.opens_agent)
                if is_on_line or (run.has("button") and all(map(says_nothing, before))):
                    yield control

    def _face(self, icon: Run) -> list[Run]:
        """The icon and its words: any in its button, or the usual ones in its element."""
        button = icon.home.nearest("button")
        box = button or icon.home
        runs = within(self._holders.runs, box) if box.size < _SMALL else []
        others = (run for run in runs if self._holders.of[run] is self._holders.of[icon] and not caption_in(run.text))
        shown = [run for run in others if run.home.hider is icon.home.hider and not isinstance(run, Landmark)]
        return [icon, *(run for run in shown if run is not icon and (button or _is_wording(run)))]

    def _give_leftovers(self) -> None:
        """Controls that name nothing go with the hidden elements that nothing names, in order, if they are as many."""
        dead, holders = self.dead, self._holders
        hiders = dict.fromkeys(run.home.hider for run in holders.runs if dead and holders.of[run] is self.export)
        spare = [panel for box in hiders if box and not box.home.hider and (panel := holders.free(box)).has_content]
        for is_export in (True, False):
            panels = [panel for panel in dead if (panel in holders.exports) == is_export]
            boxes = [box for box in spare if box.is_export == is_export]
            for panel, box in zip(panels, boxes, strict=True) if len(panels) == len(boxes) else ():
                panel.root, panel.runs = box.root, box.runs
                holders.give(panel)


def _is_wording(run: Run) -> bool:
    return bool(run.text) and is_page_wording(run.text) and not (caption_in(run.text) or _ICON.match(run.text))


def _control_at(run: Run, call: CallLine) -> Control | None:
    """A button whose icon is drawn by CSS is known by its words and attributes."""
    if icon := _ICON.fullmatch(run.text):
        return Control(run, bool(icon["agent"]), call)
    button = run.home.nearest("button")
    if button is None or button.size > _SMALL or not is_page_wording(button.text) or _ICON.search(button.text):
        return None
    name = " ".join([button.text, *(value[:80] for part in (button, run.home) for value in part.attrs.values())])
    opens_agent = bool(SUB_AGENT_WORD.search(name)) or AGENT_ICON in name
    return Control(run, opens_agent, call) if opens_agent or RESULT_WORD.search(name) or "info" in name else None

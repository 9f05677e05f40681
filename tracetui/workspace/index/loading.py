"""Reading a listed dialogue back from disk. The readers are imported late: the first frame needs none."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from json import JSONDecoder
from typing import TYPE_CHECKING, NamedTuple

from tracetui.model import Dialogue
from tracetui.model.decoding import decode
from tracetui.model.files import InputError
from tracetui.readers.parts import Part, join_parts
from tracetui.readers.repeats import sharing_decoder
from tracetui.readers.span import Span
from tracetui.readers.values import DECODER
from tracetui.workspace.index.cutting.pieces import is_log, read_place
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace
from tracetui.workspace.problem import Problem

if TYPE_CHECKING:
    from tracetui.workspace.index.snapshot import Listed

ReadAhead = dict[tuple[tuple[FilePlace, ...], int], Dialogue]
"""What another process has read, by its places and ordinal."""

_KEPT_BYTES = 4 * 2**20
_MANY_PLACES = 4


class _Content(NamedTuple):
    dialogues: list[Dialogue]
    traces: dict[str, tuple[int, list[Span]]]
    """Each with its position among them."""
    parts: list[Part]


class Joined(NamedTuple):
    dialogue: Dialogue
    places: tuple[FilePlace, ...]
    """That of its outermost part comes first."""
    ordinal: int


class Loader:
    """Remembers the last few places, since one file or line often holds many dialogues."""

    def __init__(self, read_ahead: ReadAhead | None = None) -> None:
        self._read_ahead = {} if read_ahead is None else read_ahead
        self._kept: dict[FilePlace, _Content] = {}

    def load(self, summary: DialogueSummary, name: str = "") -> Dialogue:
        """The dialogue, with `name` as its id. Raises `InputError`."""
        try:
            return replace(self._find(summary), id=name, source=summary.path)
        except Exception as error:
            from tracetui.readers.files import cause_of

            raise InputError(f"{summary.path}: {cause_of(error)}") from error

    def load_each(
        self, dialogues: Iterable["Listed"], on_problem: Callable[[Problem], object] = lambda _: None
    ) -> Iterator[tuple["Listed", Dialogue]]:
        """Without those whose file has changed since they were listed."""
        for listed in dialogues:
            try:
                yield listed, self.load(listed.summary, listed.id)
            except InputError as error:
                on_problem(Problem.from_error(listed.summary.path, error))

    def assemble(self, places: Sequence[FilePlace], traces: Iterable[str]) -> list[Dialogue]:
        from tracetui.readers.spans import assemble

        wanted = set(traces)
        return assemble(span for content in self._contents(places) for span in _spans_of(wanted, content))

    def join(self, places: Sequence[FilePlace], names: Iterable[str]) -> Iterator[Joined]:
        wanted = set(names)
        found = [
            (part, place, ordinal)
            for place, content in zip(places, self._contents(places), strict=True)
            for ordinal, part in enumerate(content.parts, len(content.dialogues))
            if part.name in wanted
        ]
        for dialogue, used in join_parts([replace(part, file=place.path) for part, place, _ in found]):
            yield Joined(dialogue, tuple(dict.fromkeys(found[index][1] for index in used)), found[used[0]][2])

    def _find(self, summary: DialogueSummary) -> Dialogue:
        if dialogue := self._read_ahead.get((summary.places, summary.ordinal)):
            return dialogue
        if not summary.traces:
            return self._contents(summary.places)[0].dialogues[summary.ordinal]
        for dialogue, places, ordinal in self.join(summary.places, summary.traces):
            if (places[0], ordinal) == (summary.places[0], summary.ordinal):
                return dialogue
        dialogues = self.assemble(summary.places, summary.traces)
        return next((dialogue for dialogue in dialogues if dialogue.id == summary.id), dialogues[0])

    def _contents(self, places: Sequence[FilePlace]) -> list[_Content]:
        decoder = sharing_decoder() if is_long(places) else DECODER
        contents = {place: self._kept.pop(place) if place in self._kept else _read(place, decoder) for place in places}
        # Conversations may run through a few big files, though not each through all of them.
        spare, most_spare = 0, max([_KEPT_BYTES, *(2 * place.size for place in places)])
        for place in reversed(list(self._kept)):
            spare += max(place.size, _KEPT_BYTES // 200)
            if spare > most_spare:
                del self._kept[place]
        self._kept |= contents
        return list(contents.values())


def is_long(places: Collection[FilePlace]) -> bool:
    """Whether they hold a very long conversation. The size of a few whole files does not tell."""
    return len(places) > _MANY_PLACES and sum(place.size for place in places) > _KEPT_BYTES


def _spans_of(wanted: set[str], content: _Content) -> Iterator[Span]:
    """In file order, and without going through a big file's other traces or a long conversation's."""
    found = (trace for trace in min(wanted, content.traces, key=len) if trace in wanted and trace in content.traces)
    return (span for _, spans in sorted(map(content.traces.__getitem__, found)) for span in spans)


def _read(place: FilePlace, decoder: JSONDecoder) -> _Content:
    from tracetui.readers.files import read_document
    from tracetui.workspace.index.cutting.list_pieces import wrapper_of

    if place.around:
        wrapper = wrapper_of(place.around)
        reading = wrapper.read(wrapper.parse(decode(read_place(place), place.encoding).text, decoder))
    else:
        reading = read_document(
            read_place(place), place.encoding, among_other_output=is_log(place.path), decoder=decoder
        )
    content = _Content([], {}, [])
    for item in reading.items:
        if isinstance(item, Span):
            content.traces.setdefault(item.trace_id, (len(content.traces), []))[1].append(item)
        elif isinstance(item, Part):
            content.parts.append(item)
        else:
            content.dialogues.append(item)
    return content

"""Which dialogue is open: it follows the list's cursor, the changes on disk and the search."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from tracetui.locale import numeral, worded
from tracetui.model import one_line
from tracetui.model.files import InputError
from tracetui.ui.panes.dialogue_list import DialogueList, Item, successor, with_problems
from tracetui.ui.state.open_dialogue import OpenDialogue, open_dialogue
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import TreePlace
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.order.sorting import Order
from tracetui.workspace.index.order.versions import Position
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.problem import Problem
from tracetui.workspace.search.query import Query
from tracetui.workspace.search.search import Search

# A key typed ahead should act on the new dialogue, but a held key must not crawl through big ones.
_HELD_KEY_SECONDS = 0.03


class ListController:
    def __init__(
        self, session: Session, on_opened: Callable[[OpenDialogue | Problem | None, TreePlace], object]
    ) -> None:
        self.dialogues = DialogueList()
        self.dialogues.on_moved = self._take_cursor
        self.search: Search | None = None
        self.keeps_newest = True
        """Until the first key press: what is newest is not known until all has been read."""
        self._session = session
        self._on_opened = on_opened
        self._loader = Loader(session.workspace.read_ahead)
        self._wanted: Item | None = None
        self._place = TreePlace()
        self._places: dict[Position, TreePlace] = {}
        self._newest_ns = 0
        self._seeks_hit = False
        self._is_opening = False
        self._shown: tuple[object, ...] = ()

    @property
    def query(self) -> Query:
        return self.search.query if self.search else Query()

    def set_query(self, query: Query) -> None:
        if query == self.query:
            return
        if self.search:
            self.search.cancel()
        loop = asyncio.get_running_loop()
        workers = self._session.workspace.workers
        self.search = Search(query, workers, lambda: loop.call_soon_threadsafe(self.relist)) if query else None
        self._seeks_hit = bool(query)
        self.take_snapshot()
        self.dialogues.place_cursor(self.dialogues.cursor)

    def take_snapshot(self) -> None:
        if self.search:
            self.search.cover(self._session.snapshot)
        self.relist()
        self._announce_newest()

    def relist(self) -> None:
        session, snapshot, dialogues = self._session, self._session.snapshot, self.dialogues
        everything = with_problems(snapshot, dialogues.order)
        same = successor(self._wanted, everything)
        found = self.search.found(snapshot) if self.search else None
        total = snapshot.count
        count = numeral(total) if found is None else worded("ui.list.some", found=len(found), total=total)
        is_listed = dialogues.show(everything if found is None else [*dialogues.order.sorted(found)], count, same)
        session.search_status = self._search_status(found)
        goes_to_top = (
            session.follows or self.keeps_newest or self._wanted is None or (self._seeks_hit and not is_listed)
        )
        if goes_to_top and found != []:
            newest = next(
                (each for each in (snapshot.dialogues if found is None else found) if not each.replaced_by), None
            )
            is_by_arrival = session.follows or dialogues.order == Order()
            dialogues.place_cursor(dialogues.index_of(newest) or 0 if is_by_arrival else 0)
            self._want(dialogues.item, is_same=dialogues.item is same)
        elif same:
            self._want(same, is_same=True)
        elif snapshot.progress is None:
            # While files are being read, a dialogue that has gone may be about to return under a new name.
            self._want(dialogues.item or next(iter(everything), None), is_same=False)
        self._seeks_hit &= not found
        self.keeps_newest &= snapshot.progress is not None
        session.on_status()

    def has_answered(self) -> bool:
        """Whether the search's first hit is open, if there is one."""
        return not self._session.is_opening and not (self._seeks_hit and self.search and not self.search.is_done)

    def sort(self, order: Order) -> None:
        self.dialogues.order = order
        self.relist()
        self.move_to(next((index for index, item in enumerate(self.dialogues.items) if isinstance(item, Listed)), 0))

    def open_again(self) -> None:
        self._shown = ()
        self._want(self._wanted, is_same=True)

    def move_to(self, index: int) -> None:
        self.dialogues.place_cursor(index)
        self._take_cursor()

    def _announce_newest(self) -> None:
        """On a narrow screen the list is folded away, and an arrival would go unseen."""
        newest = next(iter(self._session.snapshot.dialogues), None)
        if newest and newest.modified_ns > self._newest_ns:
            is_news = self._newest_ns and newest is not self._wanted and not self.dialogues.display
            is_news = is_news and self.dialogues.screen.is_active
            self._newest_ns = newest.modified_ns
            if is_news:
                self._session.say(worded("ui.list.new", title=one_line(newest.summary.title, 40)))

    def _take_cursor(self) -> None:
        self._session.follows = False
        self._session.on_status()
        self._want(self.dialogues.item, is_same=False)
        self._session.hold_keys(lambda: not self._session.is_opening, _HELD_KEY_SECONDS)

    def _want(self, item: Item | None, *, is_same: bool) -> None:
        self._wanted = item
        if isinstance(item, Listed):
            if not is_same:
                self._place = self._places.get(item.summary.position) or TreePlace()
            self._places[item.summary.position] = self._place
            self._session.workspace.favourite = item.summary.path
        if not self._is_opening and self._request() != self._shown:
            self._is_opening = True
            self._session.opening = self.dialogues.run_worker(self._open())

    def _request(self) -> tuple[object, ...]:
        item = self._wanted
        if isinstance(item, Listed):
            return item.summary, item.id, id(item.setup), item.replaced_by, item.is_stale, self.query
        return item, self._session.snapshot.progress is None

    async def _open(self) -> None:
        """Opens whatever is wanted by the time it gets to it, so a held key skips the dialogues in between."""
        while (request := self._request()) != self._shown:
            item, place = self._wanted, self._place
            result = await self._load(item) if isinstance(item, Listed) else item
            if place is self._place or not isinstance(self._wanted, Listed):
                self._shown = request
                self._on_opened(result, place)
        self._is_opening = False

    async def _load(self, listed: Listed) -> OpenDialogue | Problem:
        try:
            return await asyncio.to_thread(open_dialogue, self._loader, listed, self.query)
        except InputError as error:
            self._session.workspace.look_again()
            opened = self._session.opened
            if opened and opened.listed.summary.position == listed.summary.position:
                return replace(opened, listed=listed)
            return replace(Problem.from_error(listed.summary.path, error), state="incomplete")

    def _search_status(self, found: list[Listed] | None) -> str:
        if not self.search or found is None:
            return ""
        count = worded("ui.search.found", count=len(found)) if found else worded("ui.search.nothing")
        status = count if self.search.is_done else worded("ui.search.running", found=len(found))
        return str(self.search.hint or status)

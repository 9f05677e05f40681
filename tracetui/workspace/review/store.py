"""The reviews of the opened folders: read from their files, given to the dialogues, and added to."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model.files import InputError, os_cause
from tracetui.model.review import Mark, Review, standing
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.problem import Problem
from tracetui.workspace.review.identity import find_again, fingerprint, has_grown
from tracetui.workspace.review.journal import (
    FILE_NAME,
    Entry,
    append_entries,
    as_line,
    let_git_merge,
    read_entries,
    spare_file,
)
from tracetui.workspace.scan import Stamp, folder_of, stamp_of


class Reviews:
    def __init__(self, roots: Sequence[Path]) -> None:
        self._folders = [_absolute(folder_of(root)) for root in roots]
        self._folder_of: dict[Path, Path] = {}
        """Each file that may hold reviews, with the folder that its paths start from."""
        self._seen_folders: set[str] = set()
        self._read: dict[Path, tuple[Stamp, list[Entry], list[Problem]]] = {}
        self._unsaved: dict[Path, list[Entry]] = {}
        """By folder: what could be written nowhere. It is tried again with the next mark."""
        self._snapshot = Snapshot()
        self._reviews_at: dict[tuple[FilePlace, int], list[str]] = {}
        self._reviewed: dict[int, tuple[DialogueSummary, DialogueSummary]] = {}

    def attach(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot with each `summary.review` filled in, and dismissed findings moved to `summary.dismissed`."""
        self._snapshot = snapshot
        self._look_above(
            {path[: path.rfind(os.sep) + 1] for path in {each.summary.path for each in snapshot.dialogues}}
        )
        self.refresh()
        histories: dict[str, list[Entry]] = {}
        for entry in self._entries():
            histories.setdefault(entry.review, []).append(entry)
        known = {review: list({entry.dialogue for entry in entries}) for review, entries in histories.items()}
        found, undecided = find_again(known, snapshot.dialogues) if known else ({}, {})
        dialogues, before, self._reviewed, self._reviews_at = list(snapshot.dialogues), self._reviewed, {}, {}
        for index, reviews in found.items():
            summary = dialogues[index].summary
            history = sorted(entry for review in reviews for entry in histories[review])
            review = Review(standing(entry.mark for entry in history), has_grown(history[-1].dialogue, summary))
            # Searches and the screen take a summary that is the same object for an unchanged one.
            _, reviewed = before.get(id(summary), (summary, summary))
            reviewed = reviewed if reviewed.review == review else summary.with_review(review)
            self._reviewed[id(summary)], self._reviews_at[_place(summary)] = (summary, reviewed), reviews
            dialogues[index] = dialogues[index]._replace(summary=reviewed)
        problems = [problem for _, _, problems in self._read.values() for problem in problems]
        for name, indexes in undecided.items():
            cause = phrase("review.undecided", dialogues=[dialogues[index].id for index in indexes])
            problems.append(Problem(max(histories[name]).dialogue.file, cause, "skipped", is_remark=True))
        placed = set(undecided).union(*found.values())
        problems += _left_behind([sorted(histories[name]) for name in histories.keys() - placed], snapshot)
        return replace(snapshot, dialogues=tuple(dialogues), problems=(*snapshot.problems, *problems))

    def attach_again(self) -> Snapshot:
        return self.attach(self._snapshot)

    def refresh(self) -> bool:
        """Read the files that have changed. True if any has."""
        has_changed = False
        for file, folder in self._folder_of.items():
            stamp = stamp_of(file) if os.path.isfile(file) else None  # noqa: PTH113 - it never raises
            if stamp != self._read.get(file, (None,))[0]:
                has_changed = True
                self._read.pop(file, None)
                if stamp:
                    self._read[file] = (stamp, *read_entries(file, folder))
        return has_changed

    def add(self, listed: Listed, marks: Sequence[Mark]) -> Phrase | None:
        """Save marks on a dialogue of the attached snapshot. Gives a notice if they had to go outside the folder.

        Raises `InputError` if they could be saved nowhere.
        """
        self.refresh()
        known = fingerprint(listed, self._snapshot.dialogues)
        reviews = self._reviews_at.get(_place(listed.summary)) or [os.urandom(6).hex()]
        # A mark must outweigh those before it, even if they came from a machine whose clock is ahead.
        at = max([datetime.now(UTC), *(entry.at for entry in self._entries() if entry.review in reviews)])
        folder = next((each for each in self._folders if each in Path(known.file).parents), Path(known.file).parent)
        self._unsaved.setdefault(folder, []).extend(
            Entry(at + timedelta(microseconds=number), min(reviews), mark, known)
            for number, mark in enumerate(marks, 1)
        )
        notices = [self._save(folder) for folder in list(self._unsaved)]
        return next(filter(None, notices), None)

    def unsaved_lines(self) -> list[str]:
        """For the user to add to the review file."""
        return [as_line(entry, folder) for folder, entries in self._unsaved.items() for entry in entries]

    def _save(self, folder: Path) -> Phrase | None:
        file, spare, notice = folder / FILE_NAME, spare_file(folder), None
        own, put_aside = (set(self._read[each][1]) if each in self._read else set() for each in (file, spare))
        try:
            append_entries(file, folder, [*sorted(put_aside - own), *self._unsaved[folder]])
            if not own:
                let_git_merge(folder)
        except OSError as error:
            try:
                spare.parent.mkdir(parents=True, exist_ok=True)
                append_entries(spare, folder, self._unsaved[folder])
            except OSError as second:
                causes = {"cause": os_cause(error), "spare_cause": os_cause(second)}
                raise InputError(phrase("review.not-saved", file=str(file), spare=str(spare), **causes)) from error
            notice = phrase("review.read-only", cause=os_cause(error), spare=str(spare))
        del self._unsaved[folder]
        return notice

    def _entries(self) -> set[Entry]:
        return set().union(*(entries for _, entries, _ in self._read.values()), *self._unsaved.values())

    def _look_above(self, folders: set[str]) -> None:
        """A dialogue keeps its review whichever of the folders around it is opened."""
        for name in folders - self._seen_folders:
            for folder in (start := _absolute(Path(name)), *start.parents):
                if folder / FILE_NAME in self._folder_of:
                    break
                self._folder_of |= {folder / FILE_NAME: folder, spare_file(folder): folder}
        self._seen_folders |= folders


def _left_behind(histories: list[list[Entry]], snapshot: Snapshot) -> list[Problem]:
    """Of reviews that fit no dialogue, those whose file is open and has been read: it was edited or written anew."""
    counts = Counter(each[-1].dialogue.file for each in histories if standing(entry.mark for entry in each))
    paths = {each.summary.path for each in snapshot.dialogues} if counts and snapshot.progress is None else ()
    return [
        Problem(path, phrase("review.left-behind", count=count), "skipped", is_remark=True)
        for path in sorted(paths)
        if (count := counts[os.path.abspath(path)])  # noqa: PTH100 - as in `_absolute`
    ]


def _place(summary: DialogueSummary) -> tuple[FilePlace, int]:
    return summary.places[0], summary.ordinal


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - as the dialogues' paths are, without following links

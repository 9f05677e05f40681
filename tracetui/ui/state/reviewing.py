"""Saving the marks that are made on the screen, and taking them back."""

import asyncio
from collections.abc import Sequence

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model.files import InputError
from tracetui.model.review import Mark, Review, standing
from tracetui.ui.state.session import Session
from tracetui.workspace.index.snapshot import Listed

_ELSEWHERE = (phrase("ui.review.elsewhere"), "warning")


async def add_marks(session: Session, listed: Listed, marks: Sequence[Mark], done: Phrase) -> None:
    if undoing := _undoing(listed.summary.review, marks):
        session.undoable.append((listed, undoing))
    await save_marks(session, listed, marks if undoing or listed.summary.review.has_grown else (), done)


async def save_marks(session: Session, listed: Listed, marks: Sequence[Mark], done: Phrase) -> None:
    """When it returns, they are on disk and in the session's snapshot."""
    session.follows = False
    try:
        notice = await asyncio.to_thread(session.workspace.add_marks, listed, marks) if marks else None
    except InputError as error:
        session.review_state = (phrase("ui.review.unsaved"), "error bold")
        session.say(str(phrase("ui.review.failed", cause=str(error))), "error")
        return
    is_news = notice and session.review_state != _ELSEWHERE
    if marks:
        session.review_state = _ELSEWHERE if notice else None
    if is_news:
        session.say(str(notice), "warning")
    else:
        session.say(str(sentences(done, phrase("ui.review.progress", progress=session.review_progress))), "good")


def _undoing(review: Review, marks: Sequence[Mark]) -> list[Mark]:
    after = standing([*review.marks, *marks])
    return [
        *(mark.undone for mark in after if mark not in review.marks),
        *(mark for mark in review.marks if mark not in after),
    ]

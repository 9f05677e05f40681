"""Draws the README's picture from the real explorer, on the samples."""

import asyncio
import os
import re
import shutil
import tempfile
from pathlib import Path

from tracetui.ui.app import Explorer
from tracetui.workspace.live import LiveWorkspace

DOCS = Path(__file__).resolve().parent
# Review a few, and stop on a finding.
KEYS = [*"JJJJ+KKKK#table", "enter", *"--KKKe", *"Third time this week", "enter", "]"]


async def draw(samples: Path) -> str:
    with LiveWorkspace([samples]) as workspace:
        app = Explorer(workspace)
        async with app.run_test(size=(160, 29)) as pilot:
            while app.session.snapshot.progress is not None:
                await pilot.pause(0.1)
            for key in KEYS:
                await pilot.press(key)
                await pilot.pause(0.1)
            await pilot.pause(3)
            return app.export_screenshot(title="tracetui sample_exports")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        samples = Path(shutil.copytree(DOCS.parent / "sample_exports", Path(scratch, "sample_exports")))
        # In path order, as a fresh clone has them.
        for path in sorted(samples.rglob("*")):
            os.utime(path)
        picture = asyncio.run(draw(samples))
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1).replace("&#160;", " ")
    # Without the web font, viewing the README fetches nothing.
    (DOCS / "screenshot.svg").write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL), "utf-8")


if __name__ == "__main__":
    main()

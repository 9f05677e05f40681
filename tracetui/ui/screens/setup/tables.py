"""Choosing a tool's table, or a table to look at."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tracetui.config.save import put_settings
from tracetui.locale import phrase, worded
from tracetui.model import TableSettings
from tracetui.tables.browsing import sheet_of, sheets_in
from tracetui.ui.drawing.lines import line
from tracetui.ui.screens.setup.file_picker import FilePicker
from tracetui.ui.screens.setup.scene import Scene
from tracetui.ui.screens.tables.table import TableScreen
from tracetui.workspace.scan import TABLE_ENDINGS


async def choose_table(scene: Scene, tool: str) -> None:
    await scene.show(table_picker(scene, tool, lambda _: None))


def table_picker(scene: Scene, tool: str, then: Callable[[TableSettings], object]) -> FilePicker:
    async def attach(file: Path, name: str | None) -> None:
        settings = replace(scene.config.tables.get(tool) or TableSettings(), file=file, sheet=name)
        sheet = await scene.session.compute(partial(sheet_of, settings))
        key = "setup.table.database" if sheet.is_database else "setup.table.done"
        done = phrase(key, tool=tool, file=file.name, count=len(sheet.names) if sheet.is_database else sheet.row_count)
        scene.saved(put_settings(scene.config, ("tables", tool), {"file": file, "sheet": name}), done)
        then(settings)

    async def take(file: Path) -> Callable[[], object]:
        names = await scene.session.compute(partial(sheets_in, file))
        if len(names) < 2:
            return partial(attach, file, None)
        options = [(line(name), partial(attach, file, name)) for name in names]
        options.append((line((worded("setup.table.all-sheets"), "muted")), partial(attach, file, None)))
        return partial(scene.choose, worded("setup.table.which-sheet", file=file.name), options)

    return FilePicker(scene.session, worded("setup.table.title", tool=tool), scene.folder, TABLE_ENDINGS, take)


async def browse_table(scene: Scene) -> None:
    async def take(file: Path) -> Callable[[], object]:
        return partial(scene.show, TableScreen(scene.session, file, scene.config))

    await scene.show(FilePicker(scene.session, worded("setup.browse.title"), scene.folder, TABLE_ENDINGS, take))

"""The report as a page that needs no other file, runs no script and fetches nothing."""

from tracetui.locale import phrase
from tracetui.report.document.contents import Contents
from tracetui.workspace.overview.figures import tool_headings


def as_html(contents: Contents) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("tracetui.report.document", ".")
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return jinja.get_template("page.html").render(vars(contents), phrase=phrase, tool_headings=tool_headings())

"""Renders self-contained HTML pages. Every value is escaped unless it is one of our charts."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

_TEMPLATES = Path(__file__).parent / "templates"

# The one look that reports and the web page share.
STYLESHEET = Markup((_TEMPLATES / "style.css").read_text(encoding="utf-8"))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["grouped"] = "{:,}".format
    return environment


def render_page(template: str, **values: Any) -> str:
    """Render a template that extends `page.html`."""
    return _environment().get_template(template).render(stylesheet=STYLESHEET, **values)

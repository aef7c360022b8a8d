"""Renders self-contained HTML pages. Every value is escaped unless it is one of our charts."""

from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

_TEMPLATES = Path(__file__).parent / "templates"

# The one look that reports and the web page share.
STYLESHEET = Markup((_TEMPLATES / "style.css").read_text(encoding="utf-8"))

ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.filters["grouped"] = "{:,}".format


def render_page(template: str, **values: Any) -> str:
    """Render a template that extends `page.html`."""
    return ENVIRONMENT.get_template(template).render(stylesheet=STYLESHEET, **values)

"""The manual's catalogue page: `python docs/catalogue_page.py > docs/catalogue.md`."""

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

from pfschemes.errors import SchemeError
from pfschemes.plugins import installed_registry
from pfschemes.reports.description import checks, era_words
from pfschemes.reports.page import ENVIRONMENT
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import GRADES


def catalogue_page() -> str:
    """The page for the schemes that come with pfschemes, whatever else is installed."""
    schemes, problems = Catalogue(registry=installed_registry(False)).load()
    if problems:
        raise SchemeError(problems)
    markdown = ENVIRONMENT.overlay(autoescape=False, keep_trailing_newline=True)
    template = Path(__file__).with_name("catalogue.md.jinja").read_text(encoding="utf-8")
    return markdown.from_string(template).render(
        count=len(schemes),
        sites={site: list(group) for site, group in groupby(schemes, lambda scheme: scheme.site)},
        grades=Counter(scheme.evidence for scheme in schemes),
        meanings=GRADES,
        row=_row,
        sources=_sources,
    )


def _row(scheme: Scheme) -> str:
    takes = [*(name for name in scheme.inputs if name != "server_seed"), *scheme.params]
    guessed = {"commitment": " (unconfirmed)"} if scheme.commitment_doubt else {}
    notes = (f"{scheme.title}.", scheme.description or None, era_words(scheme))
    cells = (
        f"`{scheme.id}`",
        scheme.evidence,
        ", ".join(f"`{name}`" for name in takes),
        ", ".join(name + guessed.get(name, "") for name in checks(scheme) if name != "outcome"),
        " ".join(filter(None, notes)),
    )
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _sources(schemes: list[Scheme]) -> list[str]:
    sources = (source for scheme in schemes for source in scheme.sources)
    return list(dict.fromkeys(sources))


if __name__ == "__main__":
    sys.stdout.buffer.write(catalogue_page().encode())

"""Files of revealed seeds: one a line, a table or JSON list, or a JSON object of hash to seed."""

import re

from pfschemes.errors import InputError
from pfschemes.histories.formats import NotAHistoryError, general_content, is_json
from pfschemes.histories.jsonfile import seeds_within
from pfschemes.histories.source import Source

_MOST_LINES = 200
_ONLY_SEEDS = re.compile(r"[\[\]{}\s]*(\"?[\w+/=.-]{16,}\"?([\s:,\[\]{}]+|$))+")


def read_seeds(source: Source) -> list[str]:
    """Everything in the file that may be a seed. Hashing will tell which are."""
    if is_json(source) and (document := source.json()) is not None:
        return _some(seeds_within(document), source)
    try:
        cells = [block.cells("server_seed") for block in general_content(source, {}).blocks]
    except NotAHistoryError:
        cells = []
    if any(cells):
        return _some([str(seed) for it in cells if it for seed in it.coded().values], source)
    lines = source.text().splitlines()
    # A line may also hold a date or a hash beside its seed.
    words = [word for line in lines for word in re.split(r"[\s,;\"]+", line) if word != line]
    return _some(lines + words, source)


def looks_like_seeds(source: Source) -> bool:
    """True for a file of nothing but long words, given among the histories."""
    lines = source.head.splitlines()[:_MOST_LINES]
    return bool(_ONLY_SEEDS.fullmatch("\n".join(lines)))


def _some(seeds: list[str], source: Source) -> list[str]:
    seeds = [seed for seed in seeds if seed.strip()]
    if not seeds:
        raise InputError(f"{source.name}: there are no seeds in it")
    return seeds

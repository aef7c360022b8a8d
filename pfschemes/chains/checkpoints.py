"""Checkpoints: every few thousandth hash of a chain. They are stored, made and checked here."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.files import replacing
from pfschemes._util.jobs import Progress, no_progress
from pfschemes.chains.link import Link
from pfschemes.errors import InputError

FOLDER = "_checkpoints"
FORMAT_VERSION = 1
SPACING = 5_000
# Enough hashes for their results to be computed on every core.
_BLOCK_ROWS = 2**18
_COMMENT = "# pfschemes checkpoints: the anchor, the hash after each spacing, and the latest hash."


@dataclass(frozen=True)
class Checkpoints:
    """`hashes[0]` is the anchor. The others lie `spacing` links apart, but for the last."""

    rule: str
    hashes: list[bytes] = field(repr=False)
    # The steps from the last hash to the anchor.
    links: int = 0
    spacing: int = SPACING

    @property
    def anchor(self) -> str:
        return self.hashes[0].hex()

    def steps(self, index: int) -> int:
        """The steps from `hashes[index]` to the anchor."""
        return min(index * self.spacing, self.links)

    def text(self) -> str:
        lines = [f"rule {self.rule}", f"links {self.links}", f"spacing {self.spacing}"]
        lines += [raw.hex() for raw in self.hashes]
        head = [_COMMENT, f"version {FORMAT_VERSION}", _checksum(lines)]
        return "\n".join([*head, *lines, ""])


def path_in(folder: Path, anchor: str) -> Path:
    """Where a scheme folder keeps the checkpoints of the chain that ends in this hash."""
    return folder / FOLDER / f"{anchor}.txt"


def find_checkpoints(folders: Iterable[Path], anchor: bytes, rule: str) -> Checkpoints:
    """A chain's longest checkpoints in any of these folders, or else its anchor alone."""
    paths = {path_in(folder, anchor.hex()).resolve() for folder in folders}
    found = [read_checkpoints(path) for path in sorted(paths) if path.is_file()]
    fitting = [stored for stored in found if stored.rule == rule and stored.hashes[0] == anchor]
    return max(fitting, key=lambda stored: stored.links, default=Checkpoints(rule, [anchor]))


def read_checkpoints(path: Path) -> Checkpoints:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        version, checksum, *lines = (line for line in text.splitlines() if line and line[0] != "#")
        if int(version.removeprefix("version ")) > FORMAT_VERSION:
            raise InputError(f"{path} is in a newer format ({version}); upgrade pfschemes")
        rule, links, spacing = (line.partition(" ")[2] for line in lines[:3])
        found = Checkpoints(rule, list(map(bytes.fromhex, lines[3:])), int(links), int(spacing))
    except InputError:
        raise
    except ValueError:
        raise _damaged(path) from None
    # A changed line would make an honest game look as if it were off the chain.
    if checksum != _checksum(lines) or found.spacing < 1 or found.links < 0:
        raise _damaged(path)
    if len(found.hashes) != len(range(0, found.links, found.spacing)) + 1:
        raise _damaged(path)
    return found


def write_checkpoints(checkpoints: Checkpoints, folder: Path) -> Path:
    path = path_in(folder, checkpoints.anchor)
    if path.is_file() and (links := read_checkpoints(path).links) > checkpoints.links:
        raise InputError(f"{path} already covers more of the chain: {links:,} links")
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(checkpoints.text(), encoding="utf-8", newline="\n")
    return path


def _checksum(lines: list[str]) -> str:
    return "checksum " + hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _damaged(path: Path) -> InputError:
    return InputError(f"the checkpoint file {path} is damaged; restore it, or delete it")


class BrokenCheckpointsError(InputError):
    """A checkpoint does not lead to the one below it."""

    def __init__(self, checkpoints: Checkpoints, index: int) -> None:
        low, high = checkpoints.steps(index - 1), checkpoints.steps(index)
        super().__init__(
            f"the checkpoints of {checkpoints.anchor} are wrong: the hash at {high:,} steps does "
            f"not lead to the one at {low:,}; delete the file, and save it again"
        )


def make_checkpoints(
    link: Link, latest: str, links: int, anchor: str, progress: Progress = no_progress
) -> Checkpoints:
    """Walk from the latest hash to the anchor, which should lie `links` steps below it."""
    hashes, left = [link.read(latest)], links
    while left:
        at, taken = link.walk(hashes[-1], left % SPACING or SPACING)
        hashes.append(at)
        left -= taken
        progress("making checkpoints", links - left, links)
    if hashes[-1].hex() != anchor:
        raise InputError(f"the present checkpoints of {anchor} are wrong; delete them")
    return Checkpoints(link.rule, hashes[::-1], links)


def check_checkpoints(
    link: Link, checkpoints: Checkpoints, progress: Progress = no_progress
) -> None:
    """Hash every link up to the last checkpoint. Raises `BrokenCheckpointsError`."""
    links, done = checkpoints.links, 0
    for steps, _ in all_hashes(link, checkpoints, range(1, links + 1), job=links):
        done += len(steps)
        progress("checking links", done, links)


def all_hashes(
    link: Link, checkpoints: Checkpoints, wanted: range, job: int
) -> Iterator[tuple[Array, Array]]:
    """The hashes at the `wanted` steps from the anchor, as blocks of (steps, hashes) in no order.

    Segment `i` runs from checkpoint `i` down to just above checkpoint `i - 1`. Whole segments are
    walked side by side, and each must arrive at the checkpoint below it.
    """
    first, last = wanted.start, wanted.stop - 1
    whole = []
    for index in range(1, len(checkpoints.hashes)):
        below, top = checkpoints.steps(index - 1), checkpoints.steps(index)
        if first <= below + 1 and top <= last and top - below == checkpoints.spacing:
            whole.append(index)
        elif first <= top and below < last:
            *hashes, end = link.trail(checkpoints.hashes[index], top - below + 1)
            if end != checkpoints.hashes[index - 1]:
                raise BrokenCheckpointsError(checkpoints, index)
            steps = np.arange(top, below, -1)
            kept = (steps >= first) & (steps <= last)
            yield steps[kept], link.table(hashes)[kept]
    if whole:
        yield from _side_by_side(link, checkpoints, whole, job)


def _side_by_side(
    link: Link, checkpoints: Checkpoints, segments: list[int], job: int
) -> Iterator[tuple[Array, Array]]:
    at = link.table([checkpoints.hashes[index] for index in segments])
    tops = np.array(segments) * checkpoints.spacing
    depth = max(_BLOCK_ROWS // len(segments), 1)
    for start in range(0, checkpoints.spacing, depth):
        below_top = np.arange(start, min(start + depth, checkpoints.spacing))
        block, at = np.split(link.trails(at, len(below_top), job), [-len(segments)])
        yield (tops - below_top[:, None]).ravel(), block
    for index, end in zip(segments, at, strict=True):
        if end.tobytes() != checkpoints.hashes[index - 1]:
            raise BrokenCheckpointsError(checkpoints, index)

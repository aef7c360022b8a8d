"""Checkpoint files: every few thousandth hash of a chain, up to the latest that is known."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pfschemes._util.files import replacing
from pfschemes.errors import InputError

FOLDER = "_checkpoints"
FORMAT_VERSION = 1
SPACING = 5_000
_COMMENT = "# pfschemes checkpoints: the anchor, the hash after each spacing, and the latest hash."


@dataclass(frozen=True)
class Checkpoints:
    """`hashes[0]` is the anchor. The others lie `spacing` links apart, but for the last."""

    rule: str
    hashes: list[bytes] = field(repr=False)
    # The steps from the last hash to the anchor.
    links: int = 0
    spacing: int = SPACING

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
    """The longest that any of these folders has for a chain, or else its anchor alone."""
    paths = {path_in(folder, anchor.hex()).resolve() for folder in folders}
    found = [read_checkpoints(path) for path in sorted(paths) if path.is_file()]
    fitting = [it for it in found if it.rule == rule and it.hashes[0] == anchor]
    return max(fitting, key=lambda it: it.links, default=Checkpoints(rule, [anchor]))


def read_checkpoints(path: Path) -> Checkpoints:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    try:
        version, checksum, *lines = (it for it in text.splitlines() if it and it[0] != "#")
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
    path = path_in(folder, checkpoints.hashes[0].hex())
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

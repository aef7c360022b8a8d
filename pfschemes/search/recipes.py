"""The ways to get a digest from a bet's inputs, and those digests for many recipes at once."""

import re
from collections.abc import Iterator, Mapping
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.batches import Batch, BetColumns, row_bytes
from pfschemes.plugins import Registration, Registry
from pfschemes.schemes import adapters
from pfschemes.schemes.templates import parse_template
from pfschemes.search.bets import UsableBets
from pfschemes.search.space import INPUTS, Lists, ranked

# The inputs in the key (None for a plain hash), and those in the message.
InputLayout = tuple[tuple[str, ...] | None, tuple[str, ...]]

_FIELD = re.compile(r"\{([^{}]+)\}")
# What an unnamed layout or a second separator adds to a recipe's rarity.
_UNUSUAL = 4.0
_SEED_AS_DIGEST = "{server_seed|unhex}"


class KeyAndMessage(NamedTuple):
    """The templates of a key and a message. With an algorithm, that is a recipe."""

    rarity: float
    key: str | None
    message: str


class RenderedTemplates(dict[str, bytes]):
    """One bet's bytes for each template, built when first asked for."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        self._fields = fields

    def __missing__(self, template: str) -> bytes:
        # Templates and `str.format` share their syntax, and the escapes carry raw bytes through.
        text = self[template] = template.format_map(self._fields).encode(errors="surrogateescape")
        return text


class Recipes:
    """All the recipes of one tier of the search space that these bets have the inputs for."""

    def __init__(self, lists: Lists, bets: UsableBets, registry: Registry) -> None:
        self._lists, self._registry, self._batch = lists, registry, bets.batch()
        self._fields: dict[str, list[str]] = {}
        self._spellings = {
            name: ranked([text for text in lists[name] if self._can_spell(text)])
            for name in (*bets.inputs, "cursor")
        }
        self.texts = [
            RenderedTemplates({field: values[row] for field, values in self._fields.items()})
            for row in range(len(bets))
        ]
        commonest: dict[tuple[str | None, str], KeyAndMessage] = {}
        for pair in sorted(self._keys_and_messages(), key=lambda pair: pair.rarity):
            commonest.setdefault((pair.key, pair.message), pair)
        self.groups = list(self._groups(list(commonest.values())))

    def __len__(self) -> int:
        return sum(len(group.templates) for group in self.groups)

    def _can_spell(self, text: str) -> bool:
        """Render a spelling's fields for each bet. False if most fail, as `unhex` may."""
        inputs = BetColumns(self._batch, {})
        for field in _FIELD.findall(text):
            pieces = parse_template(f"{{{field}}}", INPUTS, self._registry).on_columns(inputs, 0)
            values = row_bytes(pieces, inputs.rows)
            self._fields[field] = [value.decode(errors="surrogateescape") for value in values]
        return bool(inputs.errors.mask.mean() < 0.5)

    def _keys_and_messages(self) -> Iterator[KeyAndMessage]:
        separators = [(rarity, text, text) for rarity, text in ranked(self._lists["separators"])]
        lasts = self._lists["last_separators"]
        mixed = [(_UNUSUAL, first, last) for first, last in permutations(lasts, 2)]
        for rarity, text in ranked(self._lists["layouts"]):
            key, slash, message = text.rpartition("/")
            layout = tuple(key.split()) if slash else None, tuple(message.split())
            yield from self._spelled(rarity, layout, separators + mixed)
        for rarity, text in ranked(self._lists["orders"]):
            for layout in _arrangements(text.split()):
                yield from self._spelled(rarity + _UNUSUAL, layout, separators)

    def _spelled(
        self, rarity: float, layout: InputLayout, separators: list[tuple[float, str, str]]
    ) -> Iterator[KeyAndMessage]:
        key, message = layout
        names = list(dict.fromkeys((*(key or ()), *message)))
        for chosen in product(*(self._spellings.get(name, []) for name in names)):
            spelled = {name: text for name, (_, text) in zip(names, chosen, strict=True)}
            so_far = rarity + sum(more for more, _ in chosen)
            in_key, in_message = ([spelled[name] for name in part or ()] for part in layout)
            for more, first, last in separators:
                key_text = None if key is None else _joined(in_key, first, last)
                yield KeyAndMessage(so_far + more, key_text, _joined(in_message, first, last))

    def _groups(self, templates: list[KeyAndMessage]) -> Iterator["RecipeGroup"]:
        digests = self._registry.table("digests")
        plain = [pair for pair in templates if pair.key is None]
        for rarity, name in ranked(self._lists["algorithms"]):
            keyed = digests.get(f"hmac-{name}")
            yield RecipeGroup(
                rarity, digests[name], keyed, templates if keyed else plain, self.texts
            )
        # On some chains the round's hash is itself the digest.
        bare = [pair for pair in plain if pair.message == _SEED_AS_DIGEST]
        sizes = {len(texts[_SEED_AS_DIGEST]) for texts in self.texts} if bare else set()
        if len(sizes) == 1 and sizes.pop() in (16, 20, 32, 64):
            yield RecipeGroup(_UNUSUAL, digests["none"], None, bare, self.texts)


def _arrangements(names: list[str]) -> Iterator[InputLayout]:
    """Every order and split in which a cursor ends its part or follows the nonce."""
    for order in permutations(names):
        at = order.index("cursor") if "cursor" in order else len(order) - 1
        for split in range(len(order)):
            if at + 1 in (split, len(order)) or (at != split and order[at - 1 : at] == ("nonce",)):
                yield order[:split] or None, order[split:]


def _joined(parts: list[str], separator: str, last: str) -> str:
    return separator.join(parts[:-1]) + last + parts[-1] if parts[2:] else separator.join(parts)


class RecipeGroup:
    """The recipes of one algorithm, a row each. Their digests are of one size, so they stack."""

    def __init__(
        self,
        rarity: float,
        plain: Registration,
        keyed: Registration | None,
        templates: list[KeyAndMessage],
        texts: list[RenderedTemplates],
    ) -> None:
        self.rarity, self.templates, self._texts = rarity, templates, texts
        self._plain, self._keyed = plain, keyed or plain
        self._has_key = np.array([pair.key is not None for pair in templates], bool)
        self._keys = np.array([pair.key or "" for pair in templates], object)
        self._messages = np.array([pair.message for pair in templates], object)
        self.digest_bits = 8 * _hashed(plain, [b""], [texts[0][templates[0].message]]).shape[1]

    def digests(self, bet: int, rows: Array) -> Array:
        """One bet's digest under each of these recipes, as bytes of shape (rows, size)."""
        text = self._texts[bet].__getitem__
        digests = np.empty((len(rows), self.digest_bits // 8), np.uint8)
        has_key = self._has_key[rows]
        for digest, places in (self._keyed, has_key), (self._plain, ~has_key):
            if len(part := rows[places]):
                keys, messages = [*map(text, self._keys[part])], [*map(text, self._messages[part])]
                digests[places] = _hashed(digest, keys, messages)
        return digests

    def keys(self, row: int) -> dict[str, Any]:
        """A recipe as the keys of a scheme."""
        _, key, message = self.templates[row]
        digest = {"algorithm": (self._plain if key is None else self._keyed).name}
        return {"message": message, "digest": digest if key is None else {**digest, "key": key}}


def _hashed(digest: Registration, keys: list[bytes], messages: list[bytes]) -> Array:
    each = np.arange(len(keys))
    key = () if digest.declared.keyed is False else (Coded(keys, each),)
    bets = BetColumns(Batch(len(each), ""), {})
    table = adapters.digests(digest, bets, key, (Coded(messages, each),))
    bets.errors.raise_first()
    return table

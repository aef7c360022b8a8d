"""The house: commits to seeds, takes bets on them, and reveals them."""

import os
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import partial
from pathlib import Path
from sqlite3 import Cursor
from typing import Any

from pfschemes._util.text import tidy_hex
from pfschemes.errors import InputError, shown
from pfschemes.house import ledger
from pfschemes.house.database import Database
from pfschemes.house.ledger import Commitments, RevealedSeed, Rotation, TakenBet
from pfschemes.house.roller import Roller
from pfschemes.house.rules import StoredRules, refuse_unfit, written_rules
from pfschemes.house.seeds import ClientSeedGuard, new_secret
from pfschemes.house.terms import TermsReader, check_text, read_stake
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.scheme import Params, Scheme

DEFAULT_PLAYER = "default"


class House:
    """One game for many players, kept in the SQLite file at `path`.

    With a `scheme` the file is made if it is not there. Threads may share a house; each process
    opens its own.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        scheme: str | os.PathLike[str] | Scheme | None = None,
        *,
        catalogue: Catalogue | None = None,
    ) -> None:
        catalogue = catalogue or default_catalogue()
        wanted = scheme if isinstance(scheme, Scheme | None) else catalogue.get(scheme)
        if wanted:
            refuse_unfit(wanted)
            # Fail now, and not after a file has been made for a scheme that cannot commit.
            new_secret(wanted)
        named_rules = (wanted.id, written_rules(wanted)) if wanted else None
        self._database = Database(Path(path), named_rules)
        try:
            self._rules = self._stored_rules(wanted, catalogue)
        except BaseException:
            self.close()
            raise
        self._roller, self._terms = Roller(self.scheme), TermsReader(self.scheme)
        self._client_seeds = ClientSeedGuard(self.scheme)

    def __repr__(self) -> str:
        return f"<House {self._database.name}>"

    def __enter__(self) -> "House":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def scheme(self) -> Scheme:
        """The rules that the database was made with."""
        return self._rules.scheme

    def open(self, player: str = DEFAULT_PLAYER) -> Commitments:
        """The commitments to show a player. A new player gets seeds; nothing is ever reset."""
        check_text(player, "player")
        with self._database as sql:
            if current := ledger.commitments(sql, player):
                return current
            ledger.add_next_seed(sql, player, *new_secret(self.scheme))
            return self._advance(sql, player)

    def bet(
        self,
        client_seed: str,
        params: Params | None = None,
        *,
        player: str = DEFAULT_PLAYER,
        bet_id: str | None = None,
        stake: str | int | float | Decimal | None = None,
        currency: str | None = None,
        commitment: str | None = None,
    ) -> TakenBet:
        """Take a bet at the seed pair's next nonce. It is on the disk when this returns.

        A retry with the same `bet_id` gives the first bet again. With `commitment`, the bet is
        refused unless that seed is in play. A refused bet uses no nonce.
        """
        check_text(client_seed, "client seed")
        check_text(player, "player")
        for text, label in ((bet_id, "bet id"), (currency, "currency"), (commitment, "commitment")):
            if text is not None:
                check_text(text, label)
        amount = None if stake is None else read_stake(stake)
        terms = self._terms.read(params or {}, amount is not None)
        with self._database as sql:
            if bet_id and (earlier := ledger.bet_by_id(sql, player, bet_id)):
                asked = {"client_seed": client_seed, "params": terms.values, "stake": amount}
                return _retried(earlier, {**asked, "currency": currency}, commitment)
            position = ledger.position(sql, player, client_seed)
            if commitment and tidy_hex(commitment) != tidy_hex(position.commitment):
                raise InputError(f"the seed in play has the commitment {position.commitment}")
            pair = position.pair or self._new_pair(sql, position.seed, client_seed)
            last = position.last_nonce
            nonce = self.scheme.nonces.first[0] if last is None else last + 1
            secret = partial(ledger.secret, sql, position.seed)
            seeds = position.commitment, client_seed
            outcome, payout = self._roller.play(seeds, nonce, terms, amount, secret)
            bet = TakenBet(
                *(player, bet_id, *seeds, nonce, terms.copy(), outcome),
                *(amount, payout, currency, max(ledger.now(), position.active_since)),
            )
            ledger.add_bet(sql, pair, bet, terms.text)
        return bet

    def rotate(self, player: str = DEFAULT_PLAYER) -> Rotation:
        """Reveal and retire the player's seed, and put in play the one committed to as the next."""
        with self._database as sql:
            self._require(sql, player)
            now = self._advance(sql, player)
            [old] = ledger.revealed_seeds(sql, player, most=1)
        return Rotation(
            player, old.server_seed, old.commitment, old.salts, now.commitment, now.next_commitment
        )

    def revealed(self, player: str | None = None) -> list[RevealedSeed]:
        """The retired seeds of one player or of all, the oldest first."""
        with self._database.reading() as sql:
            self._require(sql, player)
            return ledger.revealed_seeds(sql, player)[::-1]

    def pending(self, player: str | None = None) -> int:
        """How many bets are on seeds still in play, which nobody can verify yet."""
        with self._database.reading() as sql:
            self._require(sql, player)
            return ledger.count_pending(sql, player)

    def export(
        self, player: str | None = None, *, pending: bool = False
    ) -> Iterator[dict[str, Any]]:
        """The bets on revealed seeds, of one player or of all, as records for `verify`.

        `pending` adds the bets on seeds still in play, without those seeds.
        """
        name = self._rules.name_for_export(self._database.path)
        with self._database.reading() as sql:
            self._require(sql, player)
            for record in ledger.history(sql, player, pending):
                yield {"scheme": name, **record}

    def _stored_rules(self, wanted: Scheme | None, catalogue: Catalogue) -> StoredRules:
        with self._database as sql:
            name, text = ledger.scheme(sql)
        rules = StoredRules(name, text, catalogue, wanted)
        if wanted and not rules.same_as(wanted):
            change = "has changed since" if wanted.id == name else f"is not {name}, for which"
            raise InputError(
                f"{wanted.id} {change} {self._database.name} was made; leave the scheme out to "
                "go on under the stored rules, or use a new database"
            )
        return rules

    def _advance(self, sql: Cursor, player: str) -> Commitments:
        ledger.advance_seeds(sql, player)
        ledger.add_next_seed(sql, player, *new_secret(self.scheme))
        current = ledger.commitments(sql, player)
        assert current is not None
        return current

    def _new_pair(self, sql: Cursor, seed: int, client_seed: str) -> int:
        stem = self._client_seeds.stem(client_seed)
        self._client_seeds.refuse_clash(client_seed, ledger.client_seeds(sql, seed, stem))
        return ledger.add_pair(sql, seed, client_seed, stem)

    @staticmethod
    def _require(sql: Cursor, player: str | None) -> None:
        if player is not None:
            check_text(player, "player")
            if ledger.commitments(sql, player) is None:
                raise ledger.unknown_player(player)


def _retried(earlier: TakenBet, asked: Mapping[str, Any], commitment: str | None) -> TakenBet:
    """The earlier bet with this id, if the request is the same."""
    changed = [name for name, value in asked.items() if getattr(earlier, name) != value]
    if commitment and tidy_hex(commitment) != tidy_hex(earlier.commitment):
        changed.append("commitment")
    if changed:
        raise InputError(
            f"the bet id {shown(earlier.bet_id)} belongs to an earlier bet that differs in its "
            + changed[0].replace("_", " ")
        )
    return earlier

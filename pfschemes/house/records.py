"""What the house tells its caller. None of it holds a seed that is still secret."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from pfschemes.batches import Outcome

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Commitments(NamedTuple):
    """What to show a player before they choose a client seed."""

    player: str
    commitment: str
    next_commitment: str


class RevealedSeed(NamedTuple):
    player: str
    commitment: str
    server_seed: str
    # Parameters that the commitment hashes with the seed, in the few schemes that have any.
    salts: Mapping[str, str]


class Rotation(NamedTuple):
    """`revealed` is the old seed; `commitment` is that of the seed which is now in play."""

    player: str
    revealed: str
    revealed_commitment: str
    salts: Mapping[str, str]
    commitment: str
    next_commitment: str


class TakenBet(NamedTuple):
    """A stored bet. Amounts are exact decimals, as text."""

    player: str
    bet_id: str | None
    commitment: str
    client_seed: str
    nonce: int
    params: Mapping[str, Any]
    outcome: Outcome
    stake: str | None
    payout: str | None
    currency: str | None
    microseconds: int

    @property
    def time(self) -> datetime:
        return _EPOCH + timedelta(microseconds=self.microseconds)

    def as_dict(self) -> dict[str, Any]:
        """The bet as a record of a history, less its scheme and server seed."""
        fields = {name: value for name, value in self._asdict().items() if value is not None}
        del fields["microseconds"]
        return {**fields, "time": self.time.isoformat(timespec="microseconds")}

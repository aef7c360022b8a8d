"""All that decides a run, and what is derived from it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from decimal import Decimal, InvalidOperation

from pfschemes import InputError
from pfschemes_lua.sandbox.limits import SCRIPT_BYTES

DEFAULT_SCHEME = "dicesim/dice-sha512"
MOST_BETS, MOST_RUNS = 10**12, 10**6
MAX_REPLAYED_BETS = 20_000_000
_LEAST_BALANCE, _MOST_BALANCE = Decimal("1e-12"), Decimal("1e15")


@dataclass(frozen=True)
class Settings:
    """`balance` is a decimal, and it and the parameters are kept as text."""

    script: str = field(repr=False)
    scheme: str
    server_seed: str = field(repr=False)
    client_seed: str
    bets: int
    balance: str
    runs: int
    params: Mapping[str, str]

    def __post_init__(self) -> None:
        for name in ("script", "scheme", "server_seed", "client_seed", "balance"):
            if not isinstance(getattr(self, name), str) or not getattr(self, name):
                raise InputError(f"the {name.replace('_', ' ')} must be text, and not empty")
        for name, most in (("bets", MOST_BETS), ("runs", MOST_RUNS)):
            if type(count := getattr(self, name)) is not int or not 1 <= count <= most:
                raise InputError(f"{name} must be a whole number from 1 to {most:,}")
        if not isinstance(self.params, Mapping) or set(map(type, self.params.values())) - {str}:
            raise InputError("the parameters must be names with text values")
        if len(self.script) > SCRIPT_BYTES:
            raise InputError("the script is longer than the limit of 1 MiB")
        try:
            in_range = _LEAST_BALANCE <= Decimal(self.balance) <= _MOST_BALANCE
        except InvalidOperation:
            in_range = False
        if not in_range or len(self.balance) > 50:
            raise InputError("the balance must be a number from 1e-12 to 1e15, such as 0.5")

    @property
    def seeds(self) -> "RunSeeds":
        return RunSeeds(self.server_seed, self.client_seed)

    @property
    def fingerprint(self) -> str:
        """Changes with any edit of the script or the settings, whatever it does to the bets."""
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class RunSeeds:
    """The seeds of one run. All come from `first` by a one-way hash, so none gives away another."""

    first: str = field(repr=False)
    client: str

    def server(self, rotations: int) -> str:
        return self.derived("seed", rotations) if rotations else self.first

    def for_run(self, run: int) -> "RunSeeds":
        """The seeds of another run of the same script. Run 0 is this one."""
        return RunSeeds(self.derived("run", run), self.client) if run else self

    def random_key(self) -> list[int]:
        """Six 32-bit numbers that seed `math.random`."""
        key = self.derived("random", json.dumps(self.client))
        return [int(key[at : at + 8], 16) for at in range(0, 48, 8)]

    def derived(self, purpose: str, which: object) -> str:
        # No HMAC keyed with the seed: that is how rolls are made, and a client seed could mimic it.
        text = f"pfschemes:{purpose}:{which}:{self.first}"
        return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()

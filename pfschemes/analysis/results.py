"""The result of analysing a scheme."""

from dataclasses import asdict, dataclass
from typing import Any

from pfschemes.analysis.evenness import Evenness

# Payout tables are rounded to a cent or so, which moves a return by up to this much.
ROUNDING = 0.002


@dataclass(frozen=True)
class Test:
    """One statistical test. It fails if `p_value` is under `level`.

    `estimate`, `interval` and `detectable` are in the `unit`: a "ratio" to what is fair, a
    "correlation", or a root-mean-square relative "deviation" of the frequencies.
    """

    name: str
    p_value: float
    level: float
    unit: str
    estimate: float
    interval: tuple[float, float]
    # The effect that a sample of this size shows four times in five. A smaller one may hide.
    detectable: float
    # How many counts it compared, how many of them fail alone, and the most extreme.
    compared: int = 1
    outliers: int = 0
    examples: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        return self.p_value < self.level

    @property
    def has_power(self) -> bool:
        """False if the sample is so small that it could miss a doubled frequency."""
        return self.detectable < (2 if self.unit == "ratio" else 0.5)


@dataclass(frozen=True)
class Return:
    """What one bet brings back on average for each unit staked, the stake included."""

    params: dict[str, Any]
    # "exact" or "simulated".
    method: str
    # None if the simulation saw too few wins.
    rtp: float | None
    win_chance: float
    # Exact: a bound on all that the counting leaves out. Simulated: a confidence interval.
    interval: tuple[float, float] | None
    rounds: int = 0
    # True only where chance cannot be the reason.
    below_advertised: bool = False


@dataclass(frozen=True)
class Bar:
    """Some neighbouring outcomes: their share by counting, in the simulation, and if fair."""

    label: str
    exact: float | None
    simulated: float | None
    fair: float | None


@dataclass(frozen=True)
class Analysis:
    """A scheme's odds at one setting. Every figure says whether it is exact or simulated."""

    scheme: str
    title: str
    params: dict[str, Any]
    # The parameters for which we chose a value, there being none given and no default.
    chosen: tuple[str, ...]
    # How many rounds were simulated, and from which seed. 0 if counting settled everything.
    rounds: int
    seed: int
    undefined: int
    false_alarm_rate: float
    # Exact findings on the values that should be equally likely.
    evenness: tuple[Evenness, ...]
    tests: tuple[Test, ...]
    # False if the scheme implies no distribution, so that a bias in it could not have shown.
    frequencies_checked: bool
    # The outcome's exact distribution: `values`, or `from` for ranges, and `probabilities`.
    distribution: dict[str, list[Any]] | None
    histogram_of: str
    histogram: tuple[Bar, ...]
    bet: Return | None
    # The same bet in the simulation, if `bet` is exact.
    simulated_bet: Return | None
    advertised_return: float | None
    varied: tuple[str, ...]
    by_setting: tuple[Return, ...]
    # The assumptions and approximations, and what could not be done.
    notes: tuple[str, ...]

    @property
    def biased(self) -> bool:
        """True if values that should be equally likely are not, or if a test fails."""
        uneven = any(found.biased for found in self.evenness)
        return uneven or any(test.failed for test in self.tests)

    @property
    def rtp(self) -> float | None:
        """The return to player as a fraction; None without a bet rule or with too few wins."""
        return self.bet.rtp if self.bet else None

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        keys = asdict(self)
        keys["evenness"] = [{**asdict(found), "biased": found.biased} for found in self.evenness]
        keys["tests"] = [{**asdict(test), "failed": test.failed} for test in self.tests]
        for row in filter(None, (keys["bet"], keys["simulated_bet"], *keys["by_setting"])):
            row["edge"] = None if row["rtp"] is None else round(1 - row["rtp"], 13)
        keys["distribution"] = keys.pop("distribution")
        method = self.bet.method if self.bet and self.rtp is not None else None
        return {
            "rounds": self.rounds,
            "biased": self.biased,
            "rtp": self.rtp,
            "rtp_method": method,
            **keys,
        }

"""The search itself: every recipe against every family of forms, dropping losers early.

The first stage is a sequential test of each recipe with each family's sieve.
Each pair keeps the log-odds that it is right rather than lucky, and is dropped once they stop
growing. So most recipes are hashed for one bet alone, while a recipe that has begun well
survives a mistyped result.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, partial
from heapq import nsmallest
from itertools import repeat
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.search.bets import UsableBets
from pfschemes.search.candidates import COMPOSED, Candidate
from pfschemes.search.games import (
    DraftForm,
    Family,
    Form,
    FormRunner,
    GameKind,
    Multipliers,
    merged_families,
    plausible_games,
)
from pfschemes.search.ranking import CONFIDENT, MOST_CONFIRMED
from pfschemes.search.recipes import RecipeGroup, Recipes
from pfschemes.search.space import SearchSpace

_SAMPLE = 400
_SIFTED = 40
_MOST_RECIPES = 6
_MOST_FORMS = 500
# A claim that is not rounded may have lost its last digits.
_NOISE = 1e-14
# The share of claims that we expect the right sieve to miss.
_MISS_RATE = 0.15
# The odds must grow at this share of the pace that a flawless fit sets.
_PACE = 0.25
_FEWEST_PASSED = 0.6


class Pass(NamedTuple):
    """One sweep of a tier, for the few likeliest games."""

    tier: int
    games: int
    # Which bet goes first, as a share of the way through them. If it is mistyped, the pass fails.
    lead: float


_PASSES = (
    *(Pass(0, 12, 0), Pass(1, 5, 0)),
    *(Pass(0, 12, 0.2), Pass(0, 4, 0.4), Pass(0, 4, 0.6), Pass(1, 3, 0.3), Pass(1, 3, 0.6)),
    Pass(2, 2, 0.1),
)


class Sweep:
    """Composes candidates for these bets. `searched` counts the schemes that it has tried."""

    def __init__(
        self, bets: UsableBets, space: SearchSpace, catalogue: Catalogue, progress: Progress
    ) -> None:
        sample = bets.sample(_SAMPLE).distinct(bets.inputs)
        self._bets = sample.take(np.flatnonzero(abs(sample.numbers) < 1e18))
        self._claims = self._bets.numbers
        self._space, self._catalogue, self._progress = space, catalogue, progress
        self.runner = FormRunner(catalogue)
        numeric = len(self._bets) > len(sample) / 2
        self.games = plausible_games(self._claims, space) if numeric else {}
        # Passes share tiers and families, which are slow to build.
        self._recipes = cache(self._build_recipes)
        self._families = cache(partial(merged_families, runner=self.runner))
        self._seen: set[str] = set()
        self.searched = 0
        self._hopeless_tier = len(space.tiers)

    def candidates(self, *, briefly: bool) -> Iterator[list[Candidate]]:
        """The best candidates of each group that has any. `briefly` stops after the first pass."""
        passes = _PASSES[:1] if briefly else _PASSES
        for done, this_pass in enumerate(passes if self.games else ()):
            if done and this_pass.tier >= self._hopeless_tier:
                continue
            recipes = self._recipes(this_pass.tier)
            # If the tier is too large for so few bets, no fit in it can be beyond chance.
            if all(
                surprise < math.log(self._tries(recipes, game) / CONFIDENT)
                for game, surprise in self.games.items()
            ):
                self._hopeless_tier = this_pass.tier
                if done:
                    continue
            forms = sum(game.size() for game in self.games)
            self.searched = max(self.searched, len(recipes) * forms)
            for group in recipes.groups:
                self._progress("searching, in passes", done, len(passes))
                if len(rows := self._survivors(group, this_pass)):
                    yield list(self._candidates(recipes, group, rows))

    def limits(self) -> Iterator[str]:
        """Why the search may have found nothing."""
        if not self.games:
            yield "only rolls and multipliers are searched for, and these results are neither"
        elif self._hopeless_tier < len(self._space.tiers):
            yield "so few bets cannot single out one scheme among so many; give more of them"
        else:
            yield "check that the seeds are exact, and that all the bets are of one game"
        if lacking := [name for name in ("client_seed", "nonce") if name not in self._bets.inputs]:
            what = " or ".join(lacking).replace("nonce", "nonce (of at most 18 digits)")
            yield f"the bets have no {what}, so no scheme that needs one was tried"

    def _build_recipes(self, tier: int) -> Recipes:
        return Recipes(self._space.tiers[tier], self._bets, self._catalogue.registry)

    def _tries(self, recipes: Recipes, game: GameKind) -> int:
        """What a fit's chance is multiplied by. Each game has an equal share of the risk."""
        return max(len(recipes), 1) * game.size() * len(self.games)

    def _survivors(self, group: RecipeGroup, this_pass: Pass) -> Array:
        """The recipes that pass a sieve, less those that an earlier pass found."""
        games = list(self.games)[: this_pass.games]
        # Large multipliers are the hardest to hit by luck, so they go first.
        order = np.argsort(-self._claims[:_SIFTED], kind="stable")
        order = order[games[0].informative(self._claims[order])]
        order = np.roll(order, -int(this_pass.lead * len(order)))
        families = [family for game in games for family in self._families(game, group.digest_bits)]
        rows = sift(group, families, self.runner, self._claims, order)[:_MOST_RECIPES].tolist()
        fresh = [row for row in rows if repr(group.keys(row)) not in self._seen]
        self._seen.update(repr(group.keys(row)) for row in fresh)
        return np.array(fresh, np.int64)

    def _candidates(self, recipes: Recipes, group: RecipeGroup, rows: Array) -> Iterator[Candidate]:
        """The forms that fit the most bets with any of these recipes."""
        table = _DigestTable(group, rows, self._claims, self.runner)
        forms: list[tuple[Form, GameKind]] = []
        for game in self.games:
            families = filter(table.passes, self._families(game, group.digest_bits))
            drafts = [draft for family in families for draft in family.drafts()]
            forms += zip(table.best_finished(drafts, game), repeat(game))
        if not forms:
            return
        matches = np.array([table.matches(form).sum(axis=0) for form, _ in forms])
        best = []
        for which, place in np.argwhere(matches == matches.max()).tolist():
            (form, game), row = forms[which], rows[place]
            rarity = group.rarity + group.templates[row].rarity + form.rarity
            best.append((rarity, {**group.keys(row), **form.keys()}, game))
        for rarity, keys, game in nsmallest(MOST_CONFIRMED, best, key=lambda found: found[0]):
            scheme = self._catalogue.define(COMPOSED, keys, validate=False)
            tries, is_multiplier = self._tries(recipes, game), isinstance(game, Multipliers)
            yield Candidate(scheme, rarity, tries, composed=keys, is_multiplier=is_multiplier)


class _DigestTable:
    """The digests of all the sampled bets (down) under a few recipes (across)."""

    def __init__(self, group: RecipeGroup, rows: Array, claims: Array, runner: FormRunner) -> None:
        self._digests = np.concatenate([group.digests(bet, rows) for bet in range(len(claims))])
        self._claims, self._runner = claims[:, None], runner

    def matches(self, form: Form) -> Array:
        return np.asarray(abs(self._outcomes(form) - self._claims) <= abs(self._claims) * _NOISE)

    def passes(self, family: Family) -> bool:
        informative = family.game.informative(self._claims)
        passed = family.game.passes(self._outcomes(family.sieve), self._claims) & informative
        return bool(passed.sum(axis=0).max() >= max(_FEWEST_PASSED * informative.sum(), 1))

    def best_finished(self, drafts: list[DraftForm], game: GameKind) -> list[Form]:
        """Finish the drafts that match the most claims, commonest first."""
        informative = game.informative(self._claims)
        scores = [(self.matches(draft.form) & informative).sum(axis=0).max() for draft in drafts]
        most = max(scores, default=0)
        best = [draft for draft, score in zip(drafts, scores, strict=True) if score == most]
        forms: list[Form] = []
        for draft in sorted(best, key=lambda draft: draft.form.rarity):
            if len(forms) < _MOST_FORMS:
                forms += draft.finish()
        return forms

    def _outcomes(self, form: Form) -> Array:
        return self._runner.outcomes(form, self._digests).reshape(len(self._claims), -1)


class _Trial:
    """One family, and the recipes that are still in the running with it."""

    def __init__(self, family: Family, rows: Array) -> None:
        self.family, self.rows = family, rows
        self.odds: Array | float = 0.0
        self.passed: Array | int = 0

    def update(self, values: Array, claim: Array) -> None:
        game = self.family.game
        hits, luck = game.passes(values, claim), game.pass_rate(float(claim))
        gain, loss = math.log((1 - _MISS_RATE) / luck), math.log(_MISS_RATE / (1 - luck))
        gain, loss = gain * (1 - _PACE), loss - gain * _PACE
        if isinstance(self.odds, float):
            kept = np.flatnonzero(hits)
            self.odds, self.passed = np.full(len(kept), gain), np.ones(len(kept), np.int64)
        else:
            odds = self.odds + np.where(hits, gain, loss)
            kept = np.flatnonzero(odds > 0)
            self.odds, self.passed = odds[kept], (self.passed + hits)[kept]
        self.rows = self.rows[kept]


def sift(
    group: RecipeGroup, families: Sequence[Family], runner: FormRunner, claims: Array, order: Array
) -> Array:
    """The group's rows that pass a sieve for most of the bets in `order`, best first."""
    count = len(group.templates)
    rows = np.arange(count)
    trials = [_Trial(family, rows) for family in families]
    for bet in order.tolist():
        digests = group.digests(bet, rows)
        places, wanted = np.zeros(count, np.int64), np.zeros(count, bool)
        places[rows] = np.arange(len(rows))
        for trial in trials:
            own = digests if len(trial.rows) == len(rows) else digests[places[trial.rows]]
            trial.update(runner.outcomes(trial.family.sieve, own), claims[bet])
            wanted[trial.rows] = True
        trials, rows = [trial for trial in trials if len(trial.rows)], np.flatnonzero(wanted)
        if not trials:
            break
    passed = np.zeros(count, np.int64)
    for trial in trials:
        passed[trial.rows] = np.maximum(passed[trial.rows], trial.passed)
    rows = np.flatnonzero(passed >= max(_FEWEST_PASSED * len(order), 1))
    return rows[np.argsort(-passed[rows], kind="stable")]

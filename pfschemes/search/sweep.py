"""The search itself: every recipe against every family of forms, dropping losers early."""

import math
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.progress import Progress
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.search.bets import Bets
from pfschemes.search.candidates import Candidate
from pfschemes.search.chance import CONFIDENT
from pfschemes.search.forms import Choices, Form, Runner
from pfschemes.search.games import Draft, Family, Game, Workshop, merged_families, plausible_games
from pfschemes.search.recipes import Panel, Recipes
from pfschemes.search.sieve import FEWEST_PASSED, sift
from pfschemes.search.space import Space


class Pass(NamedTuple):
    """One sweep of a tier, for the few likeliest games."""

    tier: int
    games: int
    # Which bet goes first, as a share of the way through them. If it is mistyped, all is lost.
    lead: float


_PASSES = (
    *(Pass(0, 12, 0), Pass(1, 5, 0)),
    *(Pass(0, 12, 0.2), Pass(0, 4, 0.4), Pass(0, 4, 0.6), Pass(1, 3, 0.3), Pass(1, 3, 0.6)),
    Pass(2, 2, 0.1),
)
_SAMPLE = 400
_SIFTED = 40
_MOST_GAMES = 12
_MOST_RECIPES = 6
_MOST_FORMS = 500
# A claim that is not rounded may have lost its last digits.
_NOISE = 1e-14


class Sweep:
    """Composes candidates for these bets. `searched` counts the schemes that it has ruled on."""

    def __init__(self, bets: Bets, space: Space, catalogue: Catalogue, progress: Progress) -> None:
        sample = bets.sample(_SAMPLE).distinct(bets.inputs)
        self._bets = sample.take(np.flatnonzero(abs(sample.numbers) < 1e18))
        self._claims = self._bets.numbers
        self._space, self._registry, self._progress = space, catalogue.registry, progress
        self.runner = Runner(catalogue)
        shop = Workshop(space, Choices(space.choices), self.runner)
        numeric = len(self._bets) > len(sample) / 2
        self.games = dict(plausible_games(self._claims, shop)[:_MOST_GAMES] if numeric else ())
        self._tiers: dict[int, Recipes] = {}
        self._families: dict[tuple[Game, int], list[Family]] = {}
        self._seen: set[str] = set()
        self.searched = 0
        self._hopeless_tier = len(space.tiers)

    def candidates(self, *, briefly: bool) -> Iterator[list[Candidate]]:
        """The best candidates of each panel that has any. `briefly` stops after the first pass."""
        passes = _PASSES[:1] if briefly else _PASSES
        for done, sweep in enumerate(passes if self.games else ()):
            if done and sweep.tier >= self._hopeless_tier:
                continue
            recipes = self._recipes(sweep.tier)
            # In a space that is large beside what the bets tell, every fit is one of chance.
            if all(
                surprise < math.log(self._tries(recipes, game) / CONFIDENT)
                for game, surprise in self.games.items()
            ):
                self._hopeless_tier = sweep.tier
                if done:
                    continue
            forms = sum(game.size() for game in self.games)
            self.searched = max(self.searched, len(recipes) * forms)
            for panel in recipes.panels:
                self._progress("searching, in passes", done, len(passes))
                if len(rows := self._survivors(panel, sweep)):
                    yield list(self._candidates(recipes, panel, rows))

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

    def _recipes(self, tier: int) -> Recipes:
        if tier not in self._tiers:
            self._tiers[tier] = Recipes(self._space.tiers[tier], self._bets, self._registry)
        return self._tiers[tier]

    def _tries(self, recipes: Recipes, game: Game) -> int:
        """What a fit's chance is multiplied by. Each game has an equal share of the risk."""
        return max(len(recipes), 1) * game.size() * len(self.games)

    def _families_of(self, games: Iterable[Game], panel: Panel) -> Iterator[Family]:
        for game in games:
            key = game, panel.digest_bits
            if key not in self._families:
                self._families[key] = merged_families(*key, self.runner)
            yield from self._families[key]

    def _survivors(self, panel: Panel, sweep: Pass) -> Array:
        """The recipes that are worth a closer look, and have not had one."""
        games = list(self.games)[: sweep.games]
        # Large multipliers are the hardest to hit by luck, so they go first.
        order = np.argsort(-self._claims[:_SIFTED], kind="stable")
        order = order[games[0].telling(self._claims[order])]
        order = np.roll(order, -int(sweep.lead * len(order)))
        families = list(self._families_of(games, panel))
        rows = sift(panel, families, self.runner, self._claims, order)[:_MOST_RECIPES].tolist()
        fresh = [row for row in rows if repr(panel.keys(row)) not in self._seen]
        self._seen.update(repr(panel.keys(row)) for row in fresh)
        return np.array(fresh, np.int64)

    def _candidates(self, recipes: Recipes, panel: Panel, rows: Array) -> Iterator[Candidate]:
        """The forms that fit the most bets with any of these recipes."""
        table = _Table(panel, rows, self._claims, self.runner)
        forms: list[tuple[Form, int]] = []
        for game in self.games:
            families = filter(table.passes, self._families_of([game], panel))
            drafts = [draft for family in families for draft in family.drafts()]
            forms += zip(table.best_finished(drafts, game), repeat(self._tries(recipes, game)))
        if not forms:
            return
        matches = np.array([table.matches(form).sum(axis=0) for form, _ in forms])
        for which, place in np.argwhere(matches == matches.max()).tolist():
            (form, tries), row = forms[which], rows[place]
            rarity = panel.rarity + panel.wirings[row].rarity + form.rarity
            yield Candidate({**panel.keys(row), **form.keys()}, rarity, tries)


class _Table:
    """The digests of all the sampled bets (down) under a few recipes (across)."""

    def __init__(self, panel: Panel, rows: Array, claims: Array, runner: Runner) -> None:
        self._digests = np.concatenate([panel.digests(bet, rows) for bet in range(len(claims))])
        self._claims, self._runner = claims[:, None], runner

    def matches(self, form: Form) -> Array:
        return np.asarray(abs(self._outcomes(form) - self._claims) <= abs(self._claims) * _NOISE)

    def passes(self, family: Family) -> bool:
        telling = family.game.telling(self._claims)
        targets = family.game.target(self._claims)
        passed = family.game.passes(self._outcomes(family.sieve), targets) & telling
        return bool(passed.sum(axis=0).max() >= max(FEWEST_PASSED * telling.sum(), 1))

    def best_finished(self, drafts: list[Draft], game: Game) -> list[Form]:
        """The finished forms of the commonest among the drafts that match the most claims."""
        telling = game.telling(self._claims)
        scores = [(self.matches(draft.form) & telling).sum(axis=0).max() for draft in drafts]
        most = max(scores, default=0)
        best = [draft for draft, score in zip(drafts, scores, strict=True) if score == most]
        forms: list[Form] = []
        for draft in sorted(best, key=lambda it: it.form.rarity):
            if len(forms) < _MOST_FORMS:
                forms += draft.finish()
        return forms

    def _outcomes(self, form: Form) -> Array:
        return self._runner.outcomes(form, self._digests).reshape(len(self._claims), -1)

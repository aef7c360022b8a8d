"""The search itself: every recipe against every family of forms, dropping losers early."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pfschemes.columns import Array
from pfschemes.progress import Progress
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.search.bets import Bets
from pfschemes.search.candidates import Candidate
from pfschemes.search.chance import CONFIDENT
from pfschemes.search.forms import Choices, Form, Runner
from pfschemes.search.games import Draft, Family, Game, Workshop, plausible_games
from pfschemes.search.recipes import Panel, Recipes
from pfschemes.search.sieve import FEWEST_PASSED, sift
from pfschemes.search.space import Space


class Effort(NamedTuple):
    """What a tier gets: how many of the likeliest games, and how many bets may lead a pass."""

    games: int
    leads: int


_EFFORTS = (Effort(12, 4), Effort(6, 3), Effort(3, 1))
_SAMPLE = 400
_SIFTED = 40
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
        self.games = dict(
            plausible_games(self._claims, shop)[: _EFFORTS[0].games] if numeric else ()
        )
        self._families: dict[tuple[Game, int], list[Family]] = {}
        self.searched = 0
        self._too_few_bets = False

    def __iter__(self) -> Iterator[list[Candidate]]:
        """The best candidates of each panel that has any, from the commonest panel on."""
        forms = sum(game.size() for game in self.games)
        for tier, (lists, effort) in enumerate(zip(self._space.tiers, _EFFORTS, strict=True)):
            if not self.games:
                return
            recipes = Recipes(lists, self._bets, self._registry)
            # In a space that is large beside what the bets tell, every fit is one of chance.
            needed = math.log(max(len(recipes) * forms, 1) / CONFIDENT)
            self._too_few_bets = min(self.games.values()) < needed
            if tier and self._too_few_bets:
                return
            self.searched = len(recipes) * forms
            task = f"searching {self.searched:,} schemes, by algorithm"
            for done, panel in enumerate(recipes.panels):
                self._progress(task, done, len(recipes.panels))
                if panel.wirings and len(rows := self._survivors(panel, effort)):
                    yield list(self._candidates(panel, rows))

    def limits(self) -> Iterator[str]:
        """Why the search may have found nothing."""
        if not self.games:
            yield "only rolls and multipliers are searched for, and these results are neither"
        elif self._too_few_bets:
            yield "so few bets cannot single out one scheme among so many; give more of them"
        else:
            yield "check that the seeds are exact, and that all the bets are of one game"
        if lacking := [name for name in ("client_seed", "nonce") if name not in self._bets.inputs]:
            yield f"the bets have no {' or '.join(lacking)}, so no scheme that needs one was tried"

    def _families_of(self, games: Iterable[Game], panel: Panel) -> Iterator[Family]:
        for game in games:
            if (game, panel.digest_bits) not in self._families:
                self._families[game, panel.digest_bits] = list(game.families(panel.digest_bits))
            yield from self._families[game, panel.digest_bits]

    def _survivors(self, panel: Panel, effort: Effort) -> Array:
        """The recipes worth a closer look. A mistyped first bet hides them, so others lead too."""
        games = list(self.games)[: effort.games]
        families = list(self._families_of(games, panel))
        # Large multipliers are the hardest to hit by luck, so they go first.
        order = np.argsort(-self._claims[:_SIFTED], kind="stable")
        order = order[games[0].telling(self._claims[order])]
        starts = {lead * len(order) // (effort.leads + 1) for lead in range(effort.leads)}
        for start in sorted(starts):
            rows = sift(panel, families, self.runner, self._claims, np.roll(order, -start))
            if len(rows):
                break
        return rows[:_MOST_RECIPES]

    def _candidates(self, panel: Panel, rows: Array) -> Iterator[Candidate]:
        """The forms that fit the most bets with any of these recipes."""
        table = _Table(panel, rows, self._claims, self.runner)
        forms: list[Form] = []
        for game in self.games:
            families = filter(table.passes, self._families_of([game], panel))
            forms += table.best_finished(
                [it for family in families for it in family.drafts()], game
            )
        if not forms:
            return
        matches = np.array([table.matches(form).sum(axis=0) for form in forms])
        for form, place in np.argwhere(matches == matches.max()).tolist():
            rarity = panel.rarity + panel.wirings[rows[place]].rarity + forms[form].rarity
            yield Candidate(
                {**panel.keys(rows[place]), **forms[form].keys()}, rarity, self.searched
            )


class _Table:
    """The digests of all the sampled bets (down) under a few recipes (across)."""

    def __init__(self, panel: Panel, rows: Array, claims: Array, runner: Runner) -> None:
        self._digests = np.concatenate([panel.digests(bet, rows) for bet in range(len(claims))])
        self._claims, self._runner = claims[:, None], runner

    def matches(self, form: Form) -> Array:
        return np.asarray(abs(self._outcomes(form) - self._claims) <= abs(self._claims) * _NOISE)

    def passes(self, family: Family) -> bool:
        telling = family.game.telling(self._claims)
        passed = family.game.passes(self._outcomes(family.sieve), self._claims) & telling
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

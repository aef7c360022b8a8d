"""What an analysis assumed, approximated or could not do, in words."""

from collections.abc import Iterator

from pfschemes.analysis.model import Distribution
from pfschemes.analysis.outline import Outline
from pfschemes.analysis.returns import Pricing
from pfschemes.schemes.scheme import Scheme


def on_outcome(outline: Outline) -> Iterator[str]:
    if outline.counted or any(outline.evenness):
        yield "Exact figures take the digest to be uniform, and count its values."
    if outline.counted:
        yield from on_approximations("the distribution", outline.counted)
    if outline.obstacle:
        yield f"The distribution is simulated, because {outline.obstacle}."
    if None in outline.evenness:
        yield "A draw is cut into too many values to count whether each gets its fair share."
    if outline.deal_presumed:
        yield "The outcomes look like a deal, so all items and pairs are taken to be meant alike."
    if outline.die_presumed:
        yield "Nearly all the outcomes are equally likely, so all are taken to be meant alike."
    if outline.cells.presumed_even:
        yield "The outcomes look like a die's, so all but the two ends are taken to be meant alike."
    if not outline.has_standard:
        yield "We cannot tell how often each outcome should come, so frequencies are not tested."


def on_approximations(figure: str, counted: Distribution) -> Iterator[str]:
    for reason, bound in counted.approximations.items():
        yield f"Counting {figure} ignores that {reason}; no chance is off by over {bound:.1e}."
    if counted.relative_error:
        yield (
            f"Counting {figure} takes each choice of a draw as uniform, "
            f"which puts no chance off by a share of over {counted.relative_error:.1e}."
        )


def on_pricing(scheme: Scheme, pricing: Pricing | None, simulated: bool) -> Iterator[str]:
    if not scheme.bet or not scheme.bet.pays:
        yield "The scheme has no payout rule, so it has no return."
    if pricing is None:
        return
    rule = pricing.rule
    if simulated and not pricing.has_one_prize:
        yield "A prize too rare to have come up would make the return higher than simulated."
    if rule.payout and not pricing.by_payout:
        yield "Returns follow the multiplier. Give a stake to apply the payout rule's rounding too."
    if pricing.by_payout and not pricing.given_stake:
        yield f"Returns are those of a stake of {pricing.stake.numerator:,}."
    for name, parameter in {**rule.settings, **rule.params}.items():
        if parameter.assumed and name in rule.names:
            yield f"The default {name} is our assumption and not the site's word."
    if rule.doubt:
        yield f"The payout rule is in doubt: {rule.doubt.reason.rstrip('.')}."

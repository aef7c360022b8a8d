"""An analysis in words and tables, as the terminal and the HTML page both show it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pfschemes._util.text import counted
from pfschemes.analysis.evenness import Evenness
from pfschemes.analysis.results import Analysis, Return, Test
from pfschemes.schemes.explain import show_outcome

_LAYOUTS = {"ratio": "{:.3f}x", "correlation": "{:+.4f}", "deviation": "{:.2%}"}


class Headline(NamedTuple):
    # "good", "bad" or "warn".
    tone: str
    title: str
    lines: list[str]


def headlines(analysis: Analysis) -> list[Headline]:
    """The answers: is it biased, and what does it return?"""
    return [_on_bias(analysis), *([_on_return(analysis, analysis.bet)] if analysis.bet else [])]


def _on_bias(analysis: Analysis) -> Headline:
    if analysis.biased:
        alike = Counter(_uneven(found) for found in analysis.evenness if found.biased)
        exact = [
            f"{text} This holds for {n} draws." if n > 1 else text for text, n in alike.items()
        ]
        more = [f"So are {len(exact) - 3} more choices."] if len(exact) > 3 else []
        failed = [_failure(test) for test in analysis.tests if test.failed]
        return Headline("bad", "Biased", [*exact[:3], *more, *failed])
    lines = []
    if analysis.evenness:
        worst = max(analysis.evenness, key=lambda found: found.highest / found.lowest)
        spread = worst.highest / worst.lowest - 1
        within = f", to within 1 part in {1 / spread:,.0f}" if spread else ""
        others = f" The other {len(analysis.evenness) - 1} choices are as even or more so."
        lines.append(
            f"Exact: the {worst.values:,} values of {worst.what} are equally likely{within}."
            + (others if len(analysis.evenness) > 1 else "")
        )
    elif analysis.distribution:
        lines.append("Exact: counting the outcomes shows no modulo or scaling bias.")
    if analysis.tests:
        passed = counted(len(analysis.tests), "test")
        lines.append(f"Simulated: {passed} passed on {counted(analysis.rounds, 'round')}.")
        if not any(test.has_power for test in analysis.tests):
            lines.append("So few rounds could miss even a gross bias. Simulate more.")
        if analysis.histogram_of == "first item":
            lines.append(
                "They cover the first item alone: not later ones, nor how items go together."
            )
    if analysis.frequencies_checked:
        return Headline("good", "No bias found", lines)
    return Headline("warn", "Could not test for bias in the frequencies", lines)


def _uneven(found: Evenness) -> str:
    start = f"Exact: of the {found.values:,} values of {found.what}, {found.odd_count:,}"
    if not found.odd_ratio:
        return f"{start} can never occur."
    named = _some(list(map(show_outcome, found.odd)), found.odd_count)
    verb = "is" if found.odd_count == 1 else "are"
    return (
        f"{start}{named} {verb} {found.odd_ratio:.4g} times as likely "
        f"as the rest. This moves a bet's chance by up to {100 * found.distance:.3g} points."
    )


def _failure(test: Test) -> str:
    measured = _LAYOUTS[test.unit].format(test.estimate)
    if test.outliers:
        which = f"{test.outliers:,} of {test.compared:,}{_some(test.examples, test.outliers)}"
        verb = "comes" if test.outliers == 1 else "come"
        measured = f"{which} {verb} {test.estimate:.2f} times as often as is fair"
    elif test.unit == "deviation":
        measured = f"typically {measured} off their fair share"
    return f"Simulated, {test.name}: {measured} (p {_p_value(test.p_value, '= ')})."


def _some(examples: Sequence[str], count: int) -> str:
    more = ", ..." if count > len(examples) else ""
    return f" ({', '.join(examples)}{more})" if examples else ""


def _on_return(analysis: Analysis, bet: Return) -> Headline:
    terms = describe(bet.params)
    if bet.rtp is None or bet.interval is None:
        line = f"{terms or 'The bet'} won too seldom in {bet.rounds:,} rounds. Simulate more."
        return Headline("warn", "Return unknown", [line])
    how = "Exact" if bet.method == "exact" else f"Simulated, {_range(bet)}"
    heading = f"{how}, for {terms}" if terms else how
    lines = [
        f"{heading}: the house keeps {1 - bet.rtp:.3%}, "
        f"and {100 * bet.win_chance:.6g}% of bets are paid something."
    ]
    if (check := analysis.simulated_bet) and check.rtp is not None:
        lines.append(f"Simulated on {check.rounds:,} rounds: {check.rtp:.2%}, {_range(check)}.")
    rows = [
        row for row in (bet, *analysis.by_setting) if row.method == "exact" or row.below_advertised
    ]
    worst = min(rows, key=lambda row: row.rtp or 0, default=bet)
    if worst.rtp is not None and worst.rtp < bet.rtp - 0.001:
        lines.append(
            f"Lowest in the table: {worst.rtp:.3%} for {describe(worst.params)}, "
            f"where the house keeps {1 - worst.rtp:.2%}."
        )
    short = any(row.below_advertised for row in rows)
    if analysis.advertised_return is not None:
        verdict = " This bet returns less." if bet.below_advertised else " Some bets return less."
        lines.append(f"Advertised: {analysis.advertised_return:.2%}.{verdict if short else ''}")
    digits = 3 if bet.method == "exact" else 2
    return Headline("bad" if short else "", f"Return to player {bet.rtp:.{digits}%}", lines)


def describe(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={_setting(value)}" for name, value in params.items())


def _setting(value: Any) -> str:
    if isinstance(value, list) and len(value) > 3:
        return f"[{value[0]}, {value[1]}, ...] ({len(value)} items)"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _range(bet: Return) -> str:
    return "{:.2%} to {:.2%}".format(*bet.interval) if bet.interval else "too few wins"


def _p_value(p: float, equals: str = "") -> str:
    return "< 1e-300" if p < 1e-300 else f"{equals}{p:.2g}"


def chosen_note(analysis: Analysis) -> str | None:
    chosen = " and ".join(analysis.chosen)
    return f"Chosen for you: {chosen}. Set other values with -p." if chosen else None


def return_rows(analysis: Analysis) -> Iterator[list[str]]:
    """The table of returns, header first."""
    yield [*analysis.varied, "paid", "return", "house keeps", "method", "advertised"]
    advertised = analysis.advertised_return
    for bet in analysis.by_setting:
        figures = ["", ""] if bet.rtp is None else [f"{bet.rtp:.3%}", f"{1 - bet.rtp:.3%}"]
        shortfall = ", not met" if bet.below_advertised else ""
        yield [
            *(_setting(bet.params[name]) for name in analysis.varied),
            f"{100 * bet.win_chance:.4g}%",
            *figures,
            "exact" if bet.method == "exact" else f"simulated, {_range(bet)}",
            "" if advertised is None else f"{advertised:.2%}{shortfall}",
        ]


def significance_rows(analysis: Analysis) -> Iterator[list[str]]:
    """The table of tests, header first."""
    yield ["test", "result", "p", "measured", "interval", "could miss under"]
    for test in analysis.tests:
        show = _LAYOUTS[test.unit].format
        yield [
            f"{test.name} ({test.compared:,})" if test.compared > 1 else test.name,
            "FAILS" if test.failed else "passes",
            _p_value(test.p_value),
            show(test.estimate),
            " to ".join(map(show, test.interval)),
            show(test.detectable),
        ]


def significance_note(analysis: Analysis) -> str:
    return (
        f"A test fails at p under {analysis.tests[0].level:.2g}, so a fair scheme fails any "
        f"of them at most once in {1 / analysis.false_alarm_rate:,.0f} runs. Where many counts are "
        "compared, the most extreme is shown. The last column is the effect that this sample "
        "would show four times in five."
    )


def without_empty_columns(rows: Iterator[list[str]]) -> list[list[str]]:
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*columns, strict=True)]


def simulation_title(analysis: Analysis) -> str:
    undefined = f"; {analysis.undefined:,} had no outcome" if analysis.undefined else ""
    return f"Tests on {analysis.rounds:,} simulated rounds (seed {analysis.seed}{undefined})"


def histogram_title(analysis: Analysis) -> str:
    method = "simulated" if analysis.histogram[0].exact is None else "exact"
    return f"Share of each {analysis.histogram_of} ({method})"


def shares(analysis: Analysis) -> list[float]:
    return [(bar.simulated or 0) if bar.exact is None else bar.exact for bar in analysis.histogram]

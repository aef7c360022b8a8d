"""Runs as people read them: tables and a chart on the terminal, or a chart as SVG."""

from decimal import Decimal
from typing import Any

import numpy as np

from pfschemes import Series, echo, echo_table, line_chart
from pfschemes_lua.results import Run

_ENDINGS = {
    "bets": "all bets placed",
    "stop": "the script called stop()",
    "ruin": "ruin: the next stake exceeded the balance",
}
_CHART_COLUMNS, _CHART_ROWS = 64, 8


def _amount(value: float, sign: str = "") -> str:
    """To eight places, as coins are counted, or to three digits if it is smaller than that."""
    rounded = f"{value:.3g}" if abs(value) < 1e-6 else repr(round(value, 8))
    return format(Decimal(rounded).normalize(), f"{sign if value else ''},f")


def _bets(count: int) -> str:
    return "1 bet" if count == 1 else f"{count:,} bets"


def show_run(run: Run) -> None:
    summary, settings = run.summary, run.settings
    echo(f"{_bets(summary['bets'])} on {settings.scheme}; {_ENDINGS[summary['ended']]}", bold=True)
    predicted = f"{_amount(summary['expected_loss'])} ({_amount(summary['house_edge'] * 100)}%"
    streaks = f"{summary['longest_win_streak']:,} won, {summary['longest_loss_streak']:,} lost"
    rows = [
        ("profit", _amount(summary["profit"], "+")),
        ("balance", f"{_amount(summary['balance'])}, from {_amount(float(settings.balance))}"),
        ("wagered", _amount(summary["wagered"])),
        ("expected loss", f"{predicted} of the amount wagered)"),
        ("largest drawdown", _amount(summary["max_drawdown"])),
        ("largest stake", _amount(summary["largest_stake"])),
        ("wins, losses", f"{summary['wins']:,}, {summary['losses']:,}"),
        ("longest streaks", streaks),
        ("server seeds", f"{summary['seeds']:,}"),
    ]
    if summary["stand_ins"]:
        calls = ", ".join(f"{name} ({count:,})" for name, count in summary["stand_ins"].items())
        rows.append(("stand-ins called", f"{calls}; none touched a file or money"))
    echo_table(rows, indent=2)
    if summary["bets"]:
        echo()
        echo_table(_text_chart(run), indent=2, right=[0])
    if "runs" in summary:
        echo()
        _show_many(summary["runs"])


def _show_many(runs: dict[str, Any]) -> None:
    echo(f"{runs['count']:,} runs: the one above, and others on derived seeds", bold=True)
    low, high = runs["chance_of_ruin_95"]
    rows = [
        ("chance of ruin", f"{runs['chance_of_ruin']:.1%} (95% interval {low:.1%} to {high:.1%})"),
        ("ended in profit", f"{runs['in_profit'] / runs['count']:.1%}"),
    ]
    for which in ("mean", "median", "worst", "best"):
        rows.append((f"{which} profit", _amount(runs[f"{which}_profit"], "+")))
    echo_table([*rows, ("mean expected loss", _amount(runs["mean_expected_loss"]))], indent=2)


def _text_chart(run: Run) -> list[tuple[str, str]]:
    """Each column covers the range of the balance over its share of the bets."""
    bets, balances = run.curve
    low, high = balances.min(), balances.max()
    levels = np.rint((balances - low) / (high - low or 1) * (_CHART_ROWS - 1))
    edges = np.linspace(0, bets[-1], _CHART_COLUMNS + 1)
    starts = np.searchsorted(bets, edges[:-1], "right") - 1
    stops = np.searchsorted(bets, edges[1:], "right")
    columns = [levels[start:stop] for start, stop in zip(starts, stops, strict=True)]
    labels = {0: _amount(float(low)), _CHART_ROWS - 1: _amount(float(high))}
    rows = []
    for row in reversed(range(_CHART_ROWS if high > low else 1)):
        marks = ("*" if column.min() <= row <= column.max() else " " for column in columns)
        rows.append((labels.get(row, ""), "|" + "".join(marks)))
    return [*rows, ("", "0" + _bets(int(bets[-1])).rjust(_CHART_COLUMNS))]


def balance_chart(run: Run) -> str:
    """The balance over the first run, as an SVG image."""
    bets, balances = run.curve
    opening = Series("starting balance", bets[[0, -1]], balances[[0, 0]], dashed=True)
    return str(line_chart([Series("balance", bets, balances), opening], "bet", "balance"))


def show_ranking(ranking: list[tuple[str, Run]]) -> None:
    rows = [("rank", "profit", "from", "wagered", "bets", "scheme", "file")]
    for rank, (file, run) in enumerate(ranking, 1):
        summary, settings = run.summary, run.settings
        terms = " ".join([settings.scheme, *map("=".join, settings.params.items())])
        profit, opening = _amount(summary["profit"], "+"), _amount(float(settings.balance))
        wagered, bets = _amount(summary["wagered"]), f"{summary['bets']:,}"
        rows.append((str(rank), profit, opening, wagered, bets, terms, file))
    echo_table(rows, right=range(5))
    echo("These runs reproduce. That cannot show that their seeds were not cherry-picked.")

"""The audit as one self-contained page, with the working that a player can show a casino."""

from typing import Any

import numpy as np
from markupsafe import Markup

from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.policy import FAILED
from pfschemes.audit.profit import ProfitCurve, profit_curves
from pfschemes.audit.recompute import explain_row
from pfschemes.audit.report import Report
from pfschemes.histories.history import History
from pfschemes.reports import audit_wording
from pfschemes.reports.charts import Series, line_chart
from pfschemes.reports.page import render_page
from pfschemes.schemes.spec import GRADES

# Beyond these, a page would be too long to read or send; the JSON report has every finding.
MOST_WORKED = 25
MOST_LISTED = 500
MOST_PAIRS = 200
_TONES = {"verified": "good", FAILED: "bad"}


def report_html(report: Report) -> str:
    """The page. Its `<main>` may be put into another page that has `STYLESHEET`."""
    history = report.history
    pairs = [pair for pair, _ in zip(report.seed_pairs(), range(MOST_PAIRS + 1), strict=False)]
    return render_page(
        "audit.html",
        report=report,
        wording=audit_wording,
        tones=_TONES,
        grades=GRADES,
        groups=[(group, _findings(history, group)) for group in report.groups],
        charts=[(curve.currency, _chart(curve)) for curve in profit_curves(report)],
        files=[(source.name, source.size, source.sha256()) for source in history.sources],
        pairs=pairs[:MOST_PAIRS],
        more_pairs=len(pairs) > MOST_PAIRS,
    )


def _findings(history: History, group: FindingGroup) -> list[tuple[Any, list[tuple[str, str]]]]:
    findings = zip(group.findings(history, MOST_LISTED), group.rows.tolist(), strict=False)
    return [
        (finding, _working(history, row, finding.nonce) if number < MOST_WORKED else [])
        for number, (finding, row) in enumerate(findings)
    ]


def _working(history: History, row: int, nonce: int | None) -> list[tuple[str, str]]:
    """A bet from its seeds to its result, if it has what that takes."""
    explanation = explain_row(history, row, nonce)
    if explanation is None:
        return []
    pair = history.pairs[row]
    scheme = history.schemes[pair.scheme]
    if nonce is None and "nonce" in scheme.inputs:
        return []
    rule = scheme.bet if history.payouts.places[row] >= 0 else None
    choices = rule.params if rule else {}
    inputs = {
        "server seed": f'"{pair.server_seed}"',
        "client seed": f'"{pair.client_seed}"' if pair.client_seed else None,
        "nonce": nonce,
        **{name: param.default for name, param in choices.items()},
        **dict(history.terms[row]),
        "target": None if np.isnan(history.targets[row]) else f"{history.targets[row]:.15g}",
        "stated commitment": pair.commitment or None,
    }
    lines = [(name, str(value)) for name, value in inputs.items() if value is not None]
    formulas = (
        {"wins if": rule.wins, "multiplier": rule.multiplier, "payout": rule.payout} if rule else {}
    )
    return [
        *lines,
        *explanation.lines(),
        *((name, formula.text) for name, formula in formulas.items() if formula),
    ]


def _chart(curve: ProfitCurve) -> Markup:
    bets = np.arange(len(curve.profit))
    series = [
        Series("profit", bets, curve.profit),
        Series("range of 19 in 20 honest histories", bets, curve.low, curve.high),
        Series("expected", bets, curve.expected, dashed=True),
    ]
    return line_chart(series, "bets", f"profit ({curve.currency})" if curve.currency else "profit")

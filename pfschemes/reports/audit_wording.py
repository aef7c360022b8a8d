"""The sentences that the terminal summary and the HTML report share."""

from pfschemes._util.text import counted
from pfschemes.audit.policy import FAILED, SUSPICIOUS, UNCHECKED
from pfschemes.audit.report import Counts, Report, Verdict

HEADINGS = {
    FAILED: "Failed: the record contradicts the scheme",
    SUSPICIOUS: "Suspicious: each has an innocent reading too",
    UNCHECKED: "Could not check",
}
NOT_PROVED = (
    "that each commitment was shown before the bets were made",
    "that the history is complete after each seed's last bet",
    "that the game's odds are fair (see: pfschemes analyze)",
    "that the site pays out withdrawals",
)


def headline(report: Report) -> str:
    """The verdict's reason, in a sentence or two."""
    score = f"{report.outcomes.matched:,} of {counted(report.bets, 'result')} matched"
    failures = [group for group in report.groups if group.level == FAILED]
    if report.verdict is Verdict.VERIFIED:
        text = f"{score}, on seeds that the site had committed to."
    elif failures and all(group.diagnosis for group in failures):
        text = (
            "The records do not match as given, but an innocent explanation may fit. "
            "Try it before accusing anyone."
        )
    elif failures:
        kinds = ", ".join(dict.fromkeys(group.kind for group in failures))
        text = f"The records contradict the scheme ({kinds}). {score}."
    else:
        text = f"Nothing failed, but not everything was proved. {score}."
    if unchecked := report.payouts.unchecked:
        text += (
            f" {counted(unchecked, 'payout')} {'was' if unchecked == 1 else 'were'} not checked."
        )
    return text


def tallies(report: Report) -> list[tuple[str, str]]:
    """What was checked, as labelled lines."""
    lines = [("Outcomes", _counts(report.outcomes))]
    chains = [result for result in report.schemes if result.anchored is not None]
    if sum(report.commitments) or not chains:
        lines.append(("Commitments", _counts(report.commitments)))
    if chains:
        anchored, links = (
            sum(result.anchored or 0 for result in chains),
            sum(result.links or 0 for result in chains),
        )
        linked = f"{counted(links, 'link')} between rows held"
        rounds = counted(sum(sum(result.outcomes) for result in chains), "round")
        lines.append(
            (
                "Chains",
                f"{anchored:,} of {rounds} traced to an anchor; {linked}",
            )
        )
    lines.append(
        ("Payouts", _counts(report.payouts) if sum(report.payouts) else "none in the records")
    )
    if any(report.shortfall.values()):
        lines.append(
            (
                "Shortfall",
                ", ".join(
                    f"{amount:f} {name}".strip() for name, amount in report.shortfall.items()
                ),
            )
        )
    labels = {"unlucky-seeds": "Luck", "skipped-wins": "Missing bets"}
    quiet = (test for test in report.statistics if test.p_value >= test.threshold)
    return lines + [(labels[test.kind], f"{test.site}: {test.message}") for test in quiet]


def _counts(counts: Counts) -> str:
    words = zip(counts, ("matched", "mismatched", "not checked"), strict=True)
    return ", ".join(f"{count:,} {word}" for count, word in words if count) or "none"

"""One bet record, and what `verify` makes of it."""

import pfschemes

SERVER, CLIENT = "5d" * 32, "player"


def record(scheme_id, params=None, *, where=lambda outcome: True, server=SERVER):
    """An honest record, of the first bet whose outcome passes `where`."""
    scheme, params = pfschemes.get_scheme(scheme_id), params or {}
    for attempt in range(2000):
        seed = server if "nonce" in scheme.inputs else f"{attempt:064x}"
        outcome = scheme.roll(seed, CLIENT, attempt, params)
        if where(outcome):
            inputs = {"server_seed": seed, "client_seed": CLIENT, "nonce": attempt}
            return {
                "scheme": scheme_id,
                **{name: inputs[name] for name in scheme.inputs},
                "commitment": scheme.commit(seed, params),
                "params": params,
                "outcome": outcome,
            }
    raise AssertionError("no bet has such an outcome")


def judged(bet):
    """The verdict, or for an incomplete one the kinds of its findings."""
    report = pfschemes.verify([bet])
    if report.verdict is pfschemes.Verdict.INCOMPLETE:
        return " ".join(sorted({finding.kind for finding in report.findings}))
    return report.as_dict()["verdict"]

"""Dice with `hmac.new` and nothing else: what a player would write instead of using pfschemes.

python dice.py recompute FILE                  prints how many rolls of a history differ
python dice.py range|print SERVER CLIENT N     rolls N nonces into a list, or to standard output
"""

import hmac
import sys


def roll(server_seed, client_seed, nonce):
    digest = hmac.new(server_seed.encode(), f"{client_seed}:{nonce}:0".encode(), "sha256").digest()
    return (int.from_bytes(digest[:4]) * 10001 >> 32) / 100


def records(path):
    if path.endswith(".xlsx"):
        from python_calamine import CalamineWorkbook

        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        header, *rows = sheet.to_python()
        return (dict(zip(header, row, strict=True)) for row in rows)
    lines = open(path, newline="")  # noqa: PTH123, SIM115 - a bare script
    if path.endswith(".jsonl"):
        import json

        return map(json.loads, lines)
    import csv

    return csv.DictReader(lines)


def main(job, *arguments):
    if job == "recompute":
        print(
            sum(
                roll(bet["server_seed"], bet["client_seed"], int(bet["nonce"]))
                != float(bet["outcome"])
                for bet in records(*arguments)
            )
        )
        return
    server_seed, client_seed, count = arguments
    if job == "range":
        print([roll(server_seed, client_seed, nonce) for nonce in range(int(count))][-1])
        return
    for nonce in range(int(count)):
        sys.stdout.write(f"nonce {nonce}: {roll(server_seed, client_seed, nonce):.2f}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])

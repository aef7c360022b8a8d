"""Making, reading and checking checkpoints, and recomputing the games between them."""

import json
import shlex
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest

import pfschemes
from chains import reference
from pfschemes.chains.checkpoints import (
    Checkpoints,
    check_checkpoints,
    read_checkpoints,
    write_checkpoints,
)
from support import ROOT, code_blocks

HASHES = reference.chain_from(reference.stray("checkpoints"), 12_345)
RULE = "sha256 {server_seed}"


def own_scheme(folder, extends="bustabit/crash-v2", **chain):
    path = folder / "mine.yaml"
    chain = {"algorithm": "sha256", "anchors": [{"hash": HASHES[0], "game": 0}], **chain}
    path.write_text(json.dumps({"title": "Mine", "extends": extends, "chain": chain}))
    return path


def every(spacing):
    hashes = [bytes.fromhex(game_hash) for game_hash in [*HASHES[:-1:spacing], HASHES[-1]]]
    return Checkpoints(RULE, hashes, len(HASHES) - 1, spacing)


def test_every_shipped_file_belongs_to_an_anchor_and_its_links_hold():
    schemes, _ = pfschemes.default_catalogue().load()
    chains = {
        c.anchor.hash: c for scheme in schemes if scheme.chain for c in pfschemes.chains_of(scheme)
    }
    assert {path.stem for path in (ROOT / "schemes" / "_checkpoints").iterdir()} == set(chains)
    for chain in chains.values():
        assert chain.checkpoints.links
        # Fifty million links take half a minute without the fast extra.
        if find_spec("numba") or chain.checkpoints.links < 500_000:
            check_checkpoints(chain.link, chain.checkpoints)


def test_the_manuals_command_regenerates_a_shipped_file(cli, tmp_path):
    arguments = shlex.split(code_blocks("docs/chains.md", "sh")[0])[1:-1]
    made = Path(cli(*arguments, tmp_path, "--json").json["checkpoints"])
    assert made.read_text() == (ROOT / "schemes" / "_checkpoints" / made.name).read_text()


@pytest.mark.parametrize("links", [1, 5_000, 12_345])
def test_saved_checkpoints_shorten_walks(cli, tmp_path, links):
    scheme = own_scheme(tmp_path)
    path = cli("chain", scheme, HASHES[links], "--save-checkpoints", tmp_path, "--json")
    lines = Path(path.json["checkpoints"]).read_text().splitlines()
    assert lines[6:] == [*HASHES[:links:5_000], HASHES[links]]
    assert pfschemes.locate(scheme, HASHES[links], max_steps=1).steps == links
    assert cli("chain", scheme, "--check-checkpoints").code == 0


def test_saving_never_shortens_a_file(cli, tmp_path):
    path = write_checkpoints(every(100), tmp_path)
    result = cli("chain", own_scheme(tmp_path), HASHES[70], "--save-checkpoints", tmp_path)
    assert (result.code, read_checkpoints(path)) == (2, every(100))


def test_checkpoints_of_another_link_are_not_used(tmp_path):
    write_checkpoints(every(100), tmp_path)
    scheme = own_scheme(tmp_path, of="{server_seed|unhex}")
    assert pfschemes.locate(scheme, HASHES[200], max_steps=500) is None


@pytest.mark.parametrize("index", [1, 60, -1])
def test_a_wrong_checkpoint_is_found(cli, tmp_path, index):
    hashes = every(100).hashes
    hashes[index] = bytes(32)
    write_checkpoints(replace(every(100), hashes=hashes), tmp_path)
    result = cli("chain", own_scheme(tmp_path), "--check-checkpoints")
    assert result.code == 1
    assert f"hash at {every(100).steps(index % len(hashes)):,} steps" in result.out
    assert cli("chain", own_scheme(tmp_path), "--summary").code == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (HASHES[100], HASHES[101], "damaged"),
        (HASHES[100] + "\n", "", "damaged"),
        ("spacing 100", "spacing many", "damaged"),
        ("version 1", "version 2", "newer format"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(cli, tmp_path, old, new, cause):
    path = write_checkpoints(every(100), tmp_path)
    path.write_text(path.read_text().replace(old, new))
    result = cli("chain", own_scheme(tmp_path), HASHES[150])
    assert result.code == 2
    assert cause in result.err


def test_version_1_opens_however_an_editor_saved_it(tmp_path):
    sample = Path(__file__).with_name("version-1.txt")
    resaved = tmp_path / "resaved.txt"
    resaved.write_text(sample.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_checkpoints(sample) == read_checkpoints(resaved) == every(5_000)


@pytest.mark.parametrize(("first", "last"), [(1, 99_999), (101, 9_000), (150, 160), (77, 12_301)])
def test_recomputing_gives_each_game_of_the_era_once(tmp_path, first, last):
    write_checkpoints(every(100), tmp_path)
    scheme = pfschemes.get_scheme(own_scheme(tmp_path, first_game=first, last_game=last))
    found = [
        game
        for steps, hashes, outcomes in pfschemes.recompute(pfschemes.chains_of(scheme)[0])
        for game in zip(steps.tolist(), hashes.tolist(), outcomes, strict=True)
    ]
    outcome = reference.OUTCOMES["bustabit/crash-v2"]
    games = list(enumerate(HASHES))[first : last + 1]
    assert sorted(found) == [(steps, game_hash, outcome(game_hash)) for steps, game_hash in games]


def summary_of(cli, folder, name, *options):
    write_checkpoints(every(100), folder)
    return cli("chain", own_scheme(folder, name), "--summary", "--json", *options).json["chains"][0]


def test_multipliers_are_counted_by_band(cli, tmp_path):
    summary = summary_of(cli, tmp_path, "bustabit/crash-v1")
    results = list(map(reference.OUTCOMES["bustabit/crash-v1"], HASHES[1:]))
    bands = Counter(bisect_right([1.01, 2, 10, 100, 1_000, 10_000], result) for result in results)
    assert list(summary["counts"].values()) == [bands[band] for band in range(7)]
    assert summary["highest"]["game"] == 1 + results.index(max(results))


def test_other_results_are_counted_by_value(cli, tmp_path):
    rolls = Counter(str(reference.double(game_hash)) for game_hash in HASHES[1:])
    assert summary_of(cli, tmp_path, "blaze/double")["counts"] == rolls
    animals = Counter(f"[{', '.join(reference.zoo(game_hash))}]" for game_hash in HASHES[1:])
    salt = "--client-seed", reference.STAKE_SALT
    assert summary_of(cli, tmp_path, "stake/zoo", *salt)["counts"] == animals

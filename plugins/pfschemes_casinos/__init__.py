"""The catalogue's schemes that need Python, with the parts that they name."""

from pathlib import Path

from pfschemes import Commitment, Digest, Filter, MessageBuilder, OutcomeMapping, Register, hookimpl


@hookimpl
def pfschemes_scheme_folders(register: Register[Path | str]) -> None:
    register("casinos", Path(__file__).with_name("schemes"))


@hookimpl
def pfschemes_commitments(register: Register[Commitment]) -> None:
    from pfschemes_casinos import bustadice

    register("bustadice", bustadice.commitment)


@hookimpl
def pfschemes_messages(register: Register[MessageBuilder]) -> None:
    from pfschemes_casinos import bustadice

    register("bustadice", bustadice.message)


@hookimpl
def pfschemes_filters(register: Register[Filter]) -> None:
    from pfschemes_casinos import bustadice, dice999

    register("bustadice_game_seed", bustadice.game_seed)
    register("int32", dice999.int32)


@hookimpl
def pfschemes_digests(register: Register[Digest]) -> None:
    from pfschemes_casinos import dice999, vx

    register("bls-hmac-sha256", vx.digest)
    register("repeated-sha512", dice999.repeated_sha512)


@hookimpl
def pfschemes_mappings(register: Register[OutcomeMapping]) -> None:
    from pfschemes_casinos import bcgame, rogervila

    register("bcgame-baccarat", bcgame.baccarat)
    register("bcgame-keno", bcgame.keno)
    register("bcgame-mines", bcgame.mines)
    register("bcgame-video-poker", bcgame.video_poker)
    register("rogervila-crash", rogervila.crash)

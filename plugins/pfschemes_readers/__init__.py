"""Readers for the layouts of particular sites and tools, each known by its content."""

from pfschemes import Reader, Register, hookimpl


@hookimpl
def pfschemes_readers(register: Register[Reader]) -> None:
    from pfschemes_readers import dicebot, duel, stake

    register("stake-archive", stake.read)
    register("duel-capture", duel.read)
    register("dicebot", dicebot.read)

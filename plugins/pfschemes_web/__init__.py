"""A verifier in the browser, for players who would rather not use a terminal."""

from pfschemes import Register, hookimpl


@hookimpl
def pfschemes_commands(register: Register) -> None:
    register("serve", "pfschemes_web.command:serve")

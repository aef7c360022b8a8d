"""A verifier in the browser, for players who would rather not use a terminal."""

from typing import Any

from pfschemes import Register, hookimpl


@hookimpl
def pfschemes_commands(register: Register[Any]) -> None:
    register("serve", "pfschemes_web.server:serve")

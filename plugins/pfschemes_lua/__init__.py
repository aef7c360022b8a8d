"""Runs DiceBot's Lua strategies on a seed pair, and replays the runs.

The public names are listed in `__init__.pyi`, and each is imported on first use.
"""

from typing import Any

import lazy_loader

from pfschemes import Register, hookimpl

# With no `__dir__`, since the search for hooks would then import every name.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def pfschemes_commands(register: Register[Any]) -> None:
    register("simulate", "pfschemes_lua.commands:simulate")
    register("replay", "pfschemes_lua.commands:replay")

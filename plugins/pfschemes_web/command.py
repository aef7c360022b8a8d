"""`pfschemes serve`."""

from importlib.util import find_spec

import click

from pfschemes import MissingExtraError, echo
from pfschemes_web.limits import Limits

_USUAL = Limits()


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free one.",
)
@click.option(
    "--max-upload",
    "megabytes",
    type=click.IntRange(1),
    default=_USUAL.megabytes,
    show_default=True,
    metavar="MB",
    help="The most that one audit's files may hold together.",
)
@click.option(
    "--max-steps",
    "steps",
    type=click.IntRange(0),
    default=_USUAL.steps,
    show_default=True,
    metavar="N",
    help="The longest walk along a hash chain, beyond what checkpoints spare.",
)
def serve(port: int, megabytes: int, steps: int) -> None:
    """Serve a verifier to the browser on this computer.

    It listens on 127.0.0.1 alone, loads nothing from the network and keeps nothing.
    """
    if not (find_spec("flask") and find_spec("waitress")):
        raise MissingExtraError("the web page", "web")
    from pfschemes_web.server import Server

    server = Server(port, Limits(megabytes, steps))
    echo(f"Open {server.url} in your browser. Press Ctrl+C to stop.")
    server.run()

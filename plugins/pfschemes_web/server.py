"""`pfschemes serve`, which serves the page to this computer alone."""

import logging
import os
from importlib.util import find_spec
from typing import Any

import click

from pfschemes import MissingExtraError, PfschemesError, echo

_LOOPBACK = "127.0.0.1"
_ALL_IN_MEMORY = 2**62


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
    default=256,
    show_default=True,
    metavar="MB",
    help="The most that one audit's files may hold together.",
)
@click.option(
    "--max-steps",
    "steps",
    type=click.IntRange(0),
    default=2_000_000,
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
    server = listen(port, megabytes, steps)
    echo(f"Open http://{_LOOPBACK}:{server.effective_port}/ in your browser. Press Ctrl+C to stop.")
    server.run()


def listen(port: int, megabytes: int, steps: int) -> Any:
    """A Waitress server, which listens from the moment it is made and keeps no log of requests."""
    # These need the web extra, which listing the commands does not.
    from waitress.server import create_server

    from pfschemes_web.app import create_app

    # A browser's few requests at once are not worth a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = create_app(megabytes, steps)
    try:
        return create_server(
            app,
            host=_LOOPBACK,
            port=port,
            max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
            # Past these sizes, Waitress would put uploads and reports in temporary files.
            inbuf_overflow=_ALL_IN_MEMORY,
            outbuf_overflow=_ALL_IN_MEMORY,
        )
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise PfschemesError(
            f"cannot listen on port {port}: {reason}; choose another with --port"
        ) from None

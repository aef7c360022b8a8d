"""Serves the page to this computer alone."""

import logging
import os

from waitress.server import create_server

from pfschemes import PfschemesError
from pfschemes_web.app import create_app
from pfschemes_web.limits import Limits

_LOOPBACK = "127.0.0.1"
_ALL_IN_MEMORY = 2**62


class Server:
    """Listens from the moment it is made. It keeps no log of requests."""

    def __init__(self, port: int, limits: Limits) -> None:
        # A browser's few requests at once are not worth a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        try:
            self._server = create_server(
                create_app(limits),
                host=_LOOPBACK,
                port=port,
                max_request_body_size=limits.upload_bytes,
                # Past these sizes, Waitress would put uploads and reports in temporary files.
                inbuf_overflow=_ALL_IN_MEMORY,
                outbuf_overflow=_ALL_IN_MEMORY,
            )
        except OSError as error:
            reason = os.strerror(error.errno or 0).lower()
            raise PfschemesError(
                f"cannot listen on port {port}: {reason}; choose another with --port"
            ) from None
        self.url = f"http://{_LOOPBACK}:{self._server.effective_port}/"  # type: ignore[union-attr]

    def run(self) -> None:
        """Answer requests until the user interrupts."""
        self._server.run()

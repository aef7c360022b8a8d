"""Keeps other sites away from the page, and the user's seeds and files away from disks and logs."""

import io
import traceback
from typing import IO, Any

import flask
from werkzeug.exceptions import Forbidden

MAX_FILES = 1_000
MAX_FIELD_BYTES = 1_000_000
_OWN_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    # Charts have style attributes. Nothing that a style could fetch is allowed.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under no-referrer, browsers would send our own forms with "Origin: null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _InMemoryRequest(flask.Request):
    def _get_file_stream(self, *facts: Any, **more: Any) -> IO[bytes]:
        return io.BytesIO()


class GuardedFlask(flask.Flask):
    request_class = _InMemoryRequest

    def __init__(self, import_name: str, upload_bytes: int) -> None:
        super().__init__(import_name)
        self.config.update(
            # Whatever FLASK_DEBUG says, an error must not reach the server's own log.
            PROPAGATE_EXCEPTIONS=False,
            MAX_CONTENT_LENGTH=upload_bytes,
            MAX_FORM_MEMORY_SIZE=MAX_FIELD_BYTES,
            MAX_FORM_PARTS=MAX_FILES,
        )
        self.before_request(_refuse_strangers)
        self.after_request(_add_headers)

    def log_exception(self, exc_info: Any) -> None:
        """Log where it failed, but not the message, which may quote a seed."""
        kind, _, frames = exc_info
        self.logger.error("%s at\n%s", kind.__name__, "".join(traceback.format_tb(frames)))


def _refuse_strangers() -> None:
    """Any site can make a browser send requests here, or point a name of its own at 127.0.0.1."""
    headers, port = flask.request.headers, flask.request.environ["SERVER_PORT"]
    host = headers.get("Host", "").lower()
    name, _, named_port = host.partition(":")
    if name not in _OWN_NAMES or (named_port or "80") != str(port):
        raise Forbidden(f"This page answers only at http://127.0.0.1:{port}/.")
    if headers.get("Origin", f"http://{host}") != f"http://{host}":
        raise Forbidden("This page takes no requests from other sites.")


def _add_headers(response: flask.Response) -> flask.Response:
    response.headers.update(_HEADERS)
    return response

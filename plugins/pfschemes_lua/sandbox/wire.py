"""Messages between the two processes: a line of JSON, then any doubles as raw bytes."""

import json
from typing import IO, Any


def send(pipe: IO[bytes], message: list[Any], doubles: bytes = b"") -> None:
    pipe.write(json.dumps([len(doubles), *message]).encode() + b"\n" + doubles)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[list[Any], bytes]:
    """Raises `EOFError` if the other process has gone."""
    line = pipe.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    size, *message = json.loads(line.decode())
    doubles = pipe.read(size)
    if len(doubles) < size:
        raise EOFError
    return message, doubles

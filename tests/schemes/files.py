"""Scheme files for tests, and the dice roll that they describe, by hand."""

import hashlib
import hmac

SERVER, CLIENT = "a-server-seed", "a-client-seed"
COMMITMENT = hashlib.sha256(SERVER.encode()).hexdigest()
DICE = {
    "title": "Dice",
    "commitment": '{algorithm: sha256, of: "{server_seed}"}',
    "message": '"{client_seed}:{nonce}"',
    "digest": '{algorithm: hmac-sha256, key: "{server_seed}"}',
    "outcome": "floor(fraction() * 10001) / 100",
}


def digest(nonce, server=SERVER, client=CLIENT):
    return hmac.digest(server.encode(), f"{client}:{nonce}".encode(), "sha256")


def dice(nonce, server=SERVER, client=CLIENT):
    return int.from_bytes(digest(nonce, server, client)[:4]) * 10001 // 2**32 / 100


def vector(nonce=1, server=SERVER, client=CLIENT, **more):
    fields = {"server_seed": server, "client_seed": client, "nonce": nonce}
    fields |= {"outcome": dice(nonce, server, client), **more}
    return "\n  - {" + ", ".join(f"{name}: {value}" for name, value in fields.items()) + "}"


def write(path, base=DICE, **keys):
    """A file with a line for each key, in order. None leaves a key out."""
    lines = [f"{key}: {value}\n" for key, value in {**base, **keys}.items() if value is not None]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(lines), encoding="utf-8")
    return path

"""A plugin written for pfschemes 0.1. Later releases must still run it: do not edit."""

import hashlib

import click

from pfschemes import Record, Records, UndefinedOutcomeError, echo, get_scheme, hookimpl


def commitment(bet):
    return hashlib.md5(bet.server_seed.encode()).hexdigest().upper()


def message(bet, cursor):
    return f"{bet.client_seed}/{bet.nonce}/{cursor}".encode()


def digest(key, message):
    return hashlib.sha1(key + message).digest()


def mapping(stream, bet):
    if bet.nonce == 13:
        raise UndefinedOutcomeError("there is no bet 13")
    return [stream.bits(170) % bet.params["sides"], stream.digest(2)[0], bet.constants["mark"]]


def read(source):
    if not source.head.startswith("FIRST"):
        return None
    _, seed, hashed, outcome = source.text().split(";")
    fields = {"scheme": "first/python", "commitment": hashed, "client_seed": "c", "nonce": "0"}
    return Records([Record({**fields, "outcome": outcome}, 1)], seeds=[seed])


@click.command()
def command():
    echo(get_scheme("first/named").roll("s", "c", 0))


SETTINGS = {"params": {"sides": {"type": "integer", "default": 6}}, "constants": {"mark": 9}}


@hookimpl
def pfschemes_commitments(register):
    register("first", commitment)


@hookimpl
def pfschemes_messages(register):
    register("first", message)


@hookimpl
def pfschemes_digests(register):
    register("first", digest)


@hookimpl
def pfschemes_mappings(register):
    register("first", mapping)


@hookimpl
def pfschemes_functions(register):
    register("low_bits", lambda value, *, count: value & (2**count - 1))


@hookimpl
def pfschemes_filters(register):
    register("twice", lambda value: f"{value}{value}")


@hookimpl
def pfschemes_schemes(register):
    keyed = {"algorithm": digest, "key": "{server_seed}"}
    functions = {"commitment": commitment, "message": message, "digest": keyed, "outcome": mapping}
    register("first/python", {**SETTINGS, **functions})
    named = dict.fromkeys(["commitment", "message", "outcome"], {"plugin": "first"})  # noqa: RUF024
    register("first/named", {**SETTINGS, **named, "digest": {**keyed, "algorithm": "first"}})
    formula = {"message": "{client_seed|twice}{nonce}", "outcome": "low_bits(bits(8), count=3)"}
    register("first/formula", {**formula, "digest": {**keyed, "algorithm": "first"}})


@hookimpl
def pfschemes_readers(register):
    register("first", read)


@hookimpl
def pfschemes_commands(register):
    register("first", command)

"""SHA-256 and SHA-512 of many messages side by side, compiled with Numba. See docs/speed.md."""

from pfschemes import BatchDigest, Register, hookimpl


@hookimpl
def pfschemes_batch_digests(register: Register[BatchDigest]) -> None:
    from pfschemes_fast.digests import FastDigests

    register("fast", FastDigests())

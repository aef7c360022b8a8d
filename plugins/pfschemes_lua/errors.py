"""The errors of a run."""

from pfschemes import PfschemesError


class ScriptError(PfschemesError):
    """A script is not valid, raised an error, ran past a limit, or made a bet that is refused."""

    # True if it ran out of time or its process died, which might not happen on another machine.
    depends_on_machine = False


class RefusedBetError(Exception):
    """The scheme's rule cannot settle a bet. It reaches users as a `ScriptError`."""

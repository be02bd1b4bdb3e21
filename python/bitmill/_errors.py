"""The error of the commands."""


class CommandError(Exception):
    """A failure whose message is all that the user needs."""

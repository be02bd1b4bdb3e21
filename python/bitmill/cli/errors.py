"""The errors of the commands."""


class CommandError(Exception):
    """A failure whose message is all that the user needs."""


class NotAModelError(CommandError):
    """What was passed as a model is none."""

"""The environment variables with which an operator controls the plug-ins."""

import importlib
import logging
import os
import re
from collections.abc import Collection

from bitmill._arguments import read_format


def is_on() -> bool:
    value = os.environ.get("BITMILL_PLUGIN", "")
    if value not in ("", "0", "1"):
        raise ValueError(f"BITMILL_PLUGIN is {value!r}; set it to 1 or 0")
    return value == "1"


def rounding_format() -> str | None:
    """For the weights that the checkpoint leaves dense."""
    if not (format := os.environ.get("BITMILL_QUANTIZE")):
        return None
    try:
        return read_format(format).name
    except ValueError as error:
        raise ValueError(f"BITMILL_QUANTIZE: {error}") from None


def wanted_activations() -> str | None:
    """For the layers whose checkpoint asks for none."""
    if (kind := os.environ.get("BITMILL_ACTIVATIONS", "")) not in ("", "fp8", "int8"):
        raise ValueError(f"BITMILL_ACTIVATIONS is {kind!r}; set it to fp8 or int8, or leave it out")
    return kind or None


def skipped_layers() -> re.Pattern[str] | None:
    if not (pattern := os.environ.get("BITMILL_SKIP")):
        return None
    try:
        return re.compile(pattern)
    except re.error as error:
        raise ValueError(f"BITMILL_SKIP is {pattern!r} ({error}); set it to a regular expression") from None


def is_wanted(engine: str, tested: Collection[str]) -> bool:
    """Checks every variable before a model loads. An adapter relies on its engine's insides, which releases change."""
    if not is_on():
        return False
    rounding_format()
    wanted_activations()
    skipped_layers()
    version = importlib.import_module(engine).__version__
    if version.partition("+")[0] in tested:
        return True
    logging.getLogger(f"{engine}.bitmill").warning(
        "bitmill is off, and %s runs its own kernels: it is version %s, and this bitmill was tested with %s; install "
        "that version, or a later bitmill",
        engine,
        version,
        " or ".join(tested),
    )
    return False

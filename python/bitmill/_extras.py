"""Checks the packages of an optional part, so that a missing or old one gets an error that names the fix."""

import importlib
import re


def require(extra: str, **least_versions: tuple[int, int]) -> None:
    """`extra` names both the subpackage and the extra that installs what it needs."""
    fix = f"run: pip install 'bitmill[{extra}]'"
    for name, least in least_versions.items():
        try:
            version = importlib.import_module(name).__version__
        except ModuleNotFoundError as error:
            if error.name != name:  # it is there, and broken
                raise
            raise ModuleNotFoundError(f"bitmill.{extra} needs {name}; {fix}", name=name) from None
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < least:
            needed = f"{least[0]}.{least[1]}"
            raise ImportError(f"{name} {version} is too old for bitmill.{extra}, which needs {needed}; {fix}")

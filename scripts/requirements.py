"""Prints, one a line, what pyproject.toml needs to build and run, and for the extras named as arguments."""

import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())
extras = [line for extra in sys.argv[1:] for line in settings["project"]["optional-dependencies"][extra]]
print(*settings["build-system"]["requires"], *settings["project"]["dependencies"], *extras, sep="\n")

"""Imported first, so that a missing or old package gets an error that names the mend."""

import importlib
import re

# With an older torch, transformers imports and then has no models.
_LEAST = {"torch": (2, 5), "transformers": (5, 17)}
_MEND = "run: pip install 'bitmill[hf]'"

for name, least in _LEAST.items():
    try:
        version = importlib.import_module(name).__version__
    except ModuleNotFoundError as error:
        if error.name != name:  # it is there, and broken
            raise
        raise ModuleNotFoundError(f"bitmill.hf needs {name}; {_MEND}", name=name) from None
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < least:
        raise ImportError(f"{name} {version} is too old for bitmill.hf, which needs {least[0]}.{least[1]}; {_MEND}")

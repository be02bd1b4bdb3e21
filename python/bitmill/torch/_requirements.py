"""Imported first, so that a missing or old torch gets an error that names the mend."""

import re

_LEAST_TORCH = (2, 4)
_MEND = "run: pip install 'bitmill[torch]'"

try:
    import torch
except ModuleNotFoundError as error:
    if error.name != "torch":  # it is there, and broken
        raise
    raise ModuleNotFoundError(f"bitmill.torch needs torch; {_MEND}", name="torch") from None

if tuple(map(int, re.findall(r"\d+", torch.__version__)[:2])) < _LEAST_TORCH:
    raise ImportError(f"torch {torch.__version__} is too old for bitmill.torch; {_MEND}")

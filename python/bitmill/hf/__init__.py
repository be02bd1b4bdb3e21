"""transformers models whose linear layers run on bitmill."""

# ruff: noqa: E402
from bitmill._extras import require

require("hf", torch=(2, 5), transformers=(5, 17))  # with an older torch, transformers imports and then has no models

from bitmill.hf.loading import from_pretrained
from bitmill.hf.report import Report

__all__ = ["Report", "from_pretrained"]

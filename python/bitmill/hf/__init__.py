"""transformers models whose linear layers run on bitmill."""

from bitmill.hf import _requirements  # noqa: F401
from bitmill.hf.loading import from_pretrained
from bitmill.hf.report import Report

__all__ = ["Report", "from_pretrained"]

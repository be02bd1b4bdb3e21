"""Imported first, before any module that needs torch."""

from bitmill._extras import require

require("torch", torch=(2, 4))

"""Imported first, before any module that needs torch or transformers."""

from bitmill._extras import require

require("hf", torch=(2, 5), transformers=(5, 17))  # with an older torch, transformers imports and then has no models

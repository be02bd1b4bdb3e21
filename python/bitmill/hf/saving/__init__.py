"""save_pretrained for a model on bitmill."""

from bitmill.hf.saving.method import enable_saving

__all__ = ["enable_saving"]

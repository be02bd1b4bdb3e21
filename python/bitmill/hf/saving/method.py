"""Puts bitmill's save_pretrained in the place of a model's own."""

import weakref
from typing import Any

import transformers

from bitmill.hf.saving.checkpoint import save_pretrained


class _Saver:
    """A method of one model.

    A bound method among the model's attributes would be a cycle, and `del model` would free no memory. So this holds
    the model's attributes and not the model, and leaves them when the model goes.
    """

    def __init__(self, model: Any) -> None:
        self._kind, self._attributes = type(model), (attributes := vars(model))
        self._reference = weakref.ref(model, lambda _: attributes.pop("save_pretrained", None))

    def _model(self) -> Any:
        model = self._reference()
        if model is None:  # as in from_pretrained(...).save_pretrained(...)
            model = object.__new__(self._kind)
            model.__dict__ = self._attributes
        return model

    def __call__(self, *arguments: Any, **options: Any) -> None:
        save_pretrained(self._model(), *arguments, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Saver, (self._model(),)


def enable_saving(model: Any) -> None:
    """For the model and the models within it. transformers' push_to_hub goes through save_pretrained."""
    for module in model.modules():
        if isinstance(module, transformers.PreTrainedModel):
            module.save_pretrained = _Saver(module)

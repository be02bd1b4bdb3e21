"""The names, and for dense tensors the shapes, that transformers' own save gives a model's parameters."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from torch import Tensor
from transformers.conversion_mapping import get_model_conversion_mapping
from transformers.core_model_loading import (
    MergeModulelist,
    PrefixChange,
    WeightConverter,
    rename_source_key,
    revert_weight_conversion,
)

from bitmill.hf.experts import ORIGINAL_ROLES
from bitmill.hf.sources import by_kind

_BLOCK = re.compile(r".*?\.\d+\.|")  # the start of a name, up to its first number


class Names:
    """Undoes what transformers does to a checkpoint as it loads.

    Args:
        skeleton: The dense model on the meta device.
        quantized: Its weights that are saved as quantized layers, and so cannot be joined, split or transposed.
        original: Whether to undo more than is needed for the checkpoint to load.
        stacked: Whether dense experts stay in their stacks.
    """

    def __init__(self, skeleton: Any, quantized: Collection[str], original: bool, stacked: bool) -> None:
        self._skeleton = skeleton
        self._forward = by_kind(get_model_conversion_mapping(skeleton))
        transforms = get_model_conversion_mapping(skeleton, add_legacy=False)
        transforms = [each for each in transforms if not isinstance(each, PrefixChange)]
        if not original:
            # Loading applies a converter to any tensor of a matching name, even to one that it has already changed.
            converters, keys = by_kind(transforms)[1], skeleton.state_dict()
            transforms = [each for each in converters if _matches_any(each, keys)]
        self._renamings, self._converters = by_kind([each.reverse_transform() for each in reversed(transforms)])

        def is_kept(transform: Any) -> bool:
            if not isinstance(transform, WeightConverter):
                return True
            if stacked and any(isinstance(step, MergeModulelist) for step in transform.operations):
                return False
            return not _matches_any(transform.reverse_transform(), quantized)

        skeleton._weight_conversions = list(filter(is_kept, transforms))

    def module(self, name: str) -> str:
        key, _ = rename_source_key(f"{name}.weight", self._renamings, [])
        return str(key).removesuffix(".weight")

    def layer(self, name: str) -> str:
        """A name under which a quantized layer comes back to its place, unchanged."""
        for saved in (self.module(name), name):
            if all(self._loaded_as(f"{saved}.{suffix}") == f"{name}.{suffix}" for suffix in ("weight", "weight_scale")):
                return saved
        if self._loaded_as(f"{name}.weight") is not None:  # transformers keeps a name that is already the model's
            return name
        raise ValueError(f"{name} is quantized, and transformers rearranges its weight as it loads; leave it dense")

    def block(self, name: str) -> str:
        """Of experts."""
        key, _ = rename_source_key(f"{name}.down_proj", self._renamings, [])
        block, _, role = str(key).rpartition(".")
        return block if role == "down_proj" else name  # some rename each stack, and say nothing of single experts

    def expert_roles(self, block: str) -> Mapping[str, str]:
        """The roles that the original checkpoints call something else."""
        key, _ = rename_source_key(f"{block}.down_proj", [], self._converters)
        return ORIGINAL_ROLES if key.endswith(".w2.weight") else {}

    def is_stacked_on_loading(self, expert: str) -> bool:
        return self._loaded_as(f"{expert}.weight") is None

    def _loaded_as(self, name: str) -> str | None:
        """None if more than its name changes."""
        key, converted = rename_source_key(name, *self._forward)
        return None if converted else str(key)

    def dense(self, tensors: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """A block of the model at a time, since converting copies."""
        blocks: dict[str, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            blocks.setdefault(_BLOCK.findall(key)[0], {})[key] = tensor
        for block in blocks.values():
            yield from revert_weight_conversion(self._skeleton, block).items()


def _matches_any(transform: Any, keys: Collection[str]) -> bool:
    return any(transform.rename_source_key(key)[1] is not None for key in keys)

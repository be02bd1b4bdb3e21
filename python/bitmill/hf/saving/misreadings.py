"""Checkpoints that are right, and that another program is known to load as a different model without an error."""

from collections.abc import Iterator, Sequence

from bitmill.checkpoints.writers.layout import Layer
from bitmill.hf.report import listed
from bitmill.hf.saving.contents import Contents

_JOINED_BY_VLLM = {"k_proj": "q_proj", "v_proj": "q_proj", "up_proj": "gate_proj", "w3": "w1"}


def _unequal_global_scales(layers: Sequence[Layer]) -> Iterator[tuple[str, str]]:
    by_name = {layer.name: layer for layer in layers if layer.format == "nvfp4"}
    for name, layer in by_name.items():
        parent, _, role = name.rpartition(".")
        if (first := by_name.get(f"{parent}.{_JOINED_BY_VLLM.get(role)}")) is not None:
            a, b = (each.read()[:1].unpack() for each in (first, layer))
            if (a.global_scale, a.global_divisor) != (b.global_scale, b.global_divisor):
                yield first.name, name


def misreadings(contents: Contents) -> Iterator[str]:
    """For a checkpoint that stores experts one by one."""
    layers = contents.layers
    if pair := next(_unequal_global_scales(layers), None):
        yield (
            f"vLLM will misread this checkpoint: it gives {' and '.join(pair)} one NVFP4 global scale, and theirs "
            "differ. For vLLM choose another format, or quantize with llm-compressor"
        )
    if contents.unstackable:
        yield (
            f"transformers will misread this checkpoint: it cannot load {listed(contents.unstackable)} from quantized "
            "experts. Load it with bitmill.hf, or leave the experts dense"
        )
    elif any(layer.expert is not None and layer.format == "nvfp4" for layer in layers):
        yield (
            "transformers will misread this checkpoint: it drops the global scales of NVFP4 experts. Load it with "
            "bitmill.hf, or choose another format"
        )

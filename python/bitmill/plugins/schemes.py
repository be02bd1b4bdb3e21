"""Decides whether bitmill takes a layer, from the checkpoint's settings and the GPU."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch

from bitmill.checkpoints import CheckpointError
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.labels import method_name
from bitmill.checkpoints.methods import readers
from bitmill.checkpoints.schemes import Scheme
from bitmill.info import find_gpu
from bitmill.plugins.switches import skipped_layers, wanted_activations

HOPPER = 90
_FIRST_WITH_FP8, _FIRST_WITH_FP4 = 89, 100  # the capabilities from which tensor cores have these types


class Declined(Exception):
    """A layer is left to the engine. The text says why, and ends up in the log."""


def read_scheme(settings: Mapping[str, Any], name: str) -> Scheme:
    """`settings` is a checkpoint's quantization_config, which the engine's own rules have narrowed to one layer.

    The readers of `bitmill.load` check it, so a setting that they do not know leaves the layer to the engine.
    """
    section = Setting("the checkpoint", "quantization_config", dict(settings))
    try:
        read = readers(Setting(section.file, "", {}))[method_name(section["quant_method"])]
        scheme = read(Settings(section)).expected(name)
    except CheckpointError as error:
        raise Declined(str(error).partition("; ")[0]) from error
    if scheme is None:
        raise Declined("bitmill and the engine disagree on whether it is quantized")
    return scheme


def check_layer(name: str, scheme: Scheme | None, dtype: torch.dtype, device: torch.device) -> Scheme | None:
    """The scheme, with 8-bit activations only where they gain. None stands for dense weights."""
    if (skipped := skipped_layers()) and skipped.search(name):
        raise Declined("BITMILL_SKIP names it")
    capability = _capability(dtype, device)
    if (wanted := wanted_activations()) and capability != 0 and not _has_tensor_cores(wanted, capability):
        raise ValueError(f"BITMILL_ACTIVATIONS is {wanted}, which gains nothing on this GPU; leave it out")
    if scheme is None or scheme.asked is None:
        return scheme
    if scheme.activations and _has_tensor_cores(scheme.activations, capability):
        return scheme
    is_integer = scheme.codes.startswith("int")
    is_lacking = (is_integer or scheme.codes == "fp8") and scheme.activations and capability == _FIRST_WITH_FP8
    if is_lacking or capability >= _FIRST_WITH_FP4 or (is_integer and not scheme.activations):
        raise Declined(f"bitmill has no kernels for {scheme.asked} activations on this device")
    return replace(scheme, asked=None)


def _has_tensor_cores(activations: str, capability: int) -> bool:
    """Those that bitmill multiplies a packed weight on."""
    return 0 < capability <= HOPPER if activations == "int8" else capability == HOPPER


def experts_can_quantize() -> bool:
    """Only Hopper has grouped kernels on 8-bit tensor cores."""
    return not torch.cuda.is_available() or torch.cuda.get_device_capability() == divmod(HOPPER, 10)


def _capability(dtype: torch.dtype, device: torch.device) -> int:
    if device.type == "cpu":
        return 0
    if device.type != "cuda" or torch.version.hip:
        raise Declined("bitmill runs on NVIDIA GPUs and on CPUs")
    if dtype not in (torch.float16, torch.bfloat16):
        raise Declined(f"on a GPU, bitmill takes no activations of {dtype}")
    try:
        gpu = find_gpu(f"cuda:{torch.cuda.current_device()}")
    except RuntimeError as error:
        raise Declined(str(error)) from error
    return 0 if gpu is None else gpu.capability


def check_rounding(name: str) -> None:
    if name.endswith((".gate", "_gate", ".router", ".router.proj")):
        raise Declined("routers are not rounded")

"""The reader of each quant_method, and the names of the methods that have none."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from bitmill.checkpoints.autoround import AutoRound
from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.compressed import CompressedTensors
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.experts import Mxfp4
from bitmill.checkpoints.folder import Folder
from bitmill.checkpoints.fp8 import Fp8
from bitmill.checkpoints.fp8_variants import Fbgemm, Mistral, W4AFp8
from bitmill.checkpoints.gptq import Awq, Gptq
from bitmill.checkpoints.labels import find_quantization, method_name
from bitmill.checkpoints.modelopt import ModelOpt
from bitmill.checkpoints.quark import Quark
from bitmill.checkpoints.schemes import Method
from bitmill.checkpoints.tensor_file import Stored

_ADVICE = "use the model's dense weights, which bitmill can quantize, or a release in GPTQ, AWQ, FP8 or NVFP4"
_UNSUPPORTED = {
    **{name.lower(): name for name in ("bitsandbytes", "MLX", "GGUF", "HQQ", "EXL2", "EXL3", "AQLM", "torchao")},
    **{name.lower(): name for name in ("quanto", "EETQ", "HIGGS", "VPTQ", "SpQR", "BitNet", "SINQ", "QQQ")},
}
# The tensors that give a format away, whatever the settings say. HQQ and quanto often come with no settings at all.
_SIGNS = {
    "bitsandbytes": r"weight\.(absmax|quant_state\.bitsandbytes__\w+)|SCB",
    "HQQ": r"W_q",
    "EXL2": r"q_weight|q_invperm",
    "EXL3": r"trellis",
    "quanto": r"weight\._data(\._data)?",
    "torchao": r"_weight_qdata",
    "TensorRT-LLM": r"weights_scaling_factor",
}
_SIGN = re.compile(rf"\.({'|'.join(_SIGNS.values())}|scales|codebooks)$")


def readers(config: Setting) -> dict[str, Callable[[Settings], Method]]:
    return {
        "gptq": Gptq,
        "awq": Awq,
        "auto-round": AutoRound,
        "compressed-tensors": CompressedTensors,
        "modelopt": ModelOpt,
        "quark": Quark,
        "fp8": partial(Fp8, config=config),
        "mxfp8": partial(Fp8, config=config, microscaled=True),
        "fbgemm-fp8": Fbgemm,
        "w4afp8": W4AFp8,
        "mxfp4": Mxfp4,
    }


def find_method(folder: Folder, config: Setting) -> tuple[Setting, Method] | None:
    """The setting that names the method, and the reader of its layers."""
    if (found := find_quantization(folder, config)) is None:
        return None
    label, settings = found
    name, known = method_name(label), readers(config)
    if name in _UNSUPPORTED:
        said = str(settings.sections[0]["quant_method"])
        if not settings.sections[0]["quant_method"]:
            said += f", and the settings are those of {_UNSUPPORTED[name]}"
        raise CheckpointError(f"{label.file}: {said}, which is not supported; {_ADVICE}")
    if (reader := (known | {"mistral": Mistral}).get(name)) is None:
        raise label.unsupported(f"one of {', '.join(known).replace('-fp8', '_fp8')}")
    return label, reader(settings)


def _format_of(name: str, tensors: Mapping[str, Stored]) -> str | None:
    if (match := _SIGN.search(name)) is None:
        return None
    module, suffix = name[: match.start()], match[1]
    if suffix == "scales":
        weight = tensors.get(f"{module}.weight")
        return "MLX" if weight and weight.dtype in ("uint32", "int32") else None
    if suffix == "codebooks":
        return "AQLM" if f"{module}.codes" in tensors and f"{module}.scales" in tensors else None
    is_plain = suffix in ("W_q", "q_weight") and not tensors[name].dtype.startswith(("int", "uint"))
    return None if is_plain else next(format for format, sign in _SIGNS.items() if re.fullmatch(sign, suffix))


def refuse_other_formats(tensors: Mapping[str, Stored]) -> None:
    for name, tensor in tensors.items():
        if format := _format_of(name, tensors):
            raise tensor.fault(f"is part of a layer in the format of {format}, which is not supported; {_ADVICE}")

"""What each producer is asked to write, and the call that makes it do so."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    producer: str
    scheme: str
    format: str | None  # that bitmill must give it; None if it is refused
    options: dict = field(default_factory=dict)
    activations: str | None = None
    act_order: bool = False
    kept: bool = False  # its corner is among the files that the ordinary tests read
    rounds_once: bool = True  # the producer's value is then the exact one, rounded to the producer's type
    rotated: bool = False  # its weights are in another basis than the source's
    other_formats: dict = field(default_factory=dict)  # by the last part of a layer's name; None leaves it dense
    refusal: str = ""  # a pattern for the cause that the error must name

    @property
    def name(self):
        return f"{self.producer}-{self.scheme}"

    def format_of(self, layer):
        return self.other_formats.get(layer.rpartition(".")[2], self.format)


@dataclass(frozen=True)
class Producer:
    writer: str  # the module with its `write`
    packages: tuple[str, ...]
    extra_path: str = ""  # under the environment's prefix


PRODUCERS = {
    "ct": Producer("with_llmcompressor", ("llmcompressor", "compressed-tensors")),
    # Later versions do not write `weight_g_idx`.
    "ct-old": Producer("with_llmcompressor", ("llmcompressor", "compressed-tensors"), "act-order"),
    # Later versions write no `sparsity_config`, and let codes of 3, 5 and 6 bits straddle words.
    "ct-2025": Producer("with_llmcompressor", ("llmcompressor", "compressed-tensors"), "2025"),
    "modelopt": Producer("with_modelopt", ("nvidia-modelopt",)),
    "gptqmodel": Producer("with_gptqmodel", ("gptqmodel",)),
    # Later versions store other offsets in 3-bit zero points.
    "gptqmodel-6": Producer("with_gptqmodel", ("gptqmodel",), "gptqmodel-6"),
    "auto-round": Producer("with_auto_round", ("auto-round",)),
    "autoawq": Producer("with_autoawq", ("autoawq",)),
    "quark": Producer("with_quark", ("amd-quark",)),
    "transformers": Producer("with_transformers", ("transformers",)),
    "ort": Producer("with_onnxruntime", ("onnxruntime", "onnx")),
}


def _integers(bits, group, symmetric=True, **more):
    strategy = {"strategy": "group", "group_size": group} if group else {"strategy": "channel"}
    return {"weights": {"type": "int", "num_bits": bits, "symmetric": symmetric, **strategy, **more}}


def _gptq(bits, group, sym, **more):
    return {"bits": bits, "group_size": group, "sym": sym, "desc_act": False, **more}


def _rounded(scheme, format="auto_round", **more):
    return {"scheme": scheme, "format": format, **more}


def _rotated(modifier, *rotations):
    return {**_integers(4, 32), "transform": (modifier, list(rotations))}


_MIXED_BITS = {"q_proj": {"bits": 8}, "down_proj": {"bits": 2, "group_size": 64}, "o_proj": {"bits": 16}}
_MIXED_FORMATS = {"q_proj": "int8-g32", "down_proj": "int4-g64", "o_proj": None}
_DENSE_ATTENTION = dict.fromkeys(["q_proj", "k_proj", "v_proj", "o_proj"])
_FP8_CACHE = {"type": "float", "num_bits": 8, "strategy": "tensor"}
_FP8_TOKENS = {"type": "float", "num_bits": 8, "strategy": "token", "dynamic": True}
_DYNAMIC_BITS = {"+:.*q_proj": {"bits": 8}, ".*down_proj": {"bits": 2, "group_size": 64}, "-:.*o_proj": {}}
_IN_WEIGHTS = {"algorithm": "spinquant", "online_r1_rotation": False, "rotation_size": 32}
_ROTATION = "rotat|transform|hadamard"

# The block has K = 576, which groups of 128 do not divide, and K = 1536.
CASES = [
    Case("ct", "w4", "int4-g64", _integers(4, 64)),
    Case("ct", "w4-asym", "int4-g16-zeros", _integers(4, 16, False), kept=True),
    Case("ct", "w2", "int4-g32", _integers(2, 32)),
    Case("ct", "w8-channel", "int8-channel", _integers(8, None)),
    Case("ct", "w8-asym", "int8-g32-zeros", _integers(8, 32, False)),
    Case("ct", "w4-gptq", "int4-g64", _integers(4, 64, actorder="weight")),
    Case("ct", "w8a8", "int8-channel", {"preset": "W8A8"}),
    Case("ct", "fp8", "fp8-tensor", {"preset": "FP8"}, "fp8"),
    Case("ct", "fp8-dynamic", "fp8-channel", {"preset": "FP8_DYNAMIC"}, "fp8-token", kept=True),
    Case("ct", "fp8-block", "fp8-block", {"preset": "FP8_BLOCK"}, "fp8-g128"),
    Case("ct", "nvfp4", "nvfp4", {"preset": "NVFP4"}, kept=True),
    Case("ct", "nvfp4-a16", "nvfp4", {"preset": "NVFP4A16"}),
    Case("ct", "mxfp4", "mxfp4", {"preset": "MXFP4A16"}, kept=True),
    Case("ct", "w3", "int4-g32", _integers(3, 32)),
    Case("ct", "w3-asym", "int4-g16-zeros", _integers(3, 16, False), kept=True),
    Case("ct", "w5-asym", "int8-g32-zeros", _integers(5, 32, False)),
    Case("ct", "w6", "int8-g32", _integers(6, 32)),
    Case("ct", "w7-channel", "int8-channel", _integers(7, None)),
    Case("ct", "w4-fp8", "int4-g32", {**_integers(4, 32), "input_activations": _FP8_TOKENS}),
    Case("ct", "fp8-kv", "fp8-tensor", {"preset": "FP8", "kv_cache_scheme": _FP8_CACHE}, "fp8"),
    Case("ct", "mxfp8", "fp8-g32", {"preset": "MXFP8"}, kept=True),
    Case("ct", "mxfp8-a16", "fp8-g32", {"preset": "MXFP8A16"}),
    Case("ct", "mxfp6", "fp8-g32", {"preset": "MXFP6A16"}),
    Case("ct", "spinquant", "int4-g32", _rotated("SpinQuant", "R1", "R2"), rotated=True, kept=True),
    Case("ct", "spinquant-r3", None, _rotated("SpinQuant", "R1", "R3"), refusal=_ROTATION),
    Case("ct", "spinquant-r4", None, _rotated("SpinQuant", "R1", "R2", "R4"), refusal=_ROTATION),
    Case("ct", "quip", None, _rotated("QuIP", "v"), refusal=_ROTATION, kept=True),
    Case("ct", "quip-outputs", None, _rotated("QuIP", "u"), refusal=_ROTATION),
    Case("ct-2025", "w3-asym", "int4-g16-zeros", _integers(3, 16, False), kept=True),
    Case("ct-2025", "w5", "int8-g32", _integers(5, 32)),
    Case("ct-2025", "w6-asym", "int8-g32-zeros", _integers(6, 32, False)),
    Case(
        "ct-2025",
        "sparse-dense",
        "fp8-channel",
        {"preset": "FP8_DYNAMIC", "sparse_format": "dense"},
        "fp8-token",
        kept=True,
    ),
    Case("ct-2025", "marlin-24", None, {**_integers(4, None), "sparse_format": "dense"}, refusal="marlin"),
    Case("ct-2025", "sparse-bitmask", None, {"preset": "FP8_DYNAMIC", "sparse_format": "bitmask"}, refusal="spars"),
    Case("ct-old", "act-order", "int4-g16", _integers(4, 16, actorder="group"), act_order=True, kept=True),
    Case("ct-old", "act-order-asym", "int4-g64-zeros", _integers(4, 64, False, actorder="group"), act_order=True),
    Case("modelopt", "fp8", "fp8-tensor", {"preset": "FP8_DEFAULT_CFG"}, "fp8", kept=True),
    Case("modelopt", "fp8-channel", "fp8-channel", {"preset": "FP8_PER_CHANNEL_PER_TOKEN_CFG"}, "fp8-token"),
    Case("modelopt", "fp8-block", "fp8-block", {"preset": "FP8_2D_BLOCKWISE_WEIGHT_ONLY_CFG"}),
    Case("modelopt", "nvfp4", "nvfp4", {"preset": "NVFP4_DEFAULT_CFG"}, kept=True),
    Case("modelopt", "nvfp4-a16", "nvfp4", {"preset": "W4A16_NVFP4_CFG"}),
    Case("modelopt", "fp8-kv", "fp8-tensor", {"preset": "FP8_DEFAULT_CFG", "cache": "FP8_KV_CFG"}, "fp8"),
    Case("modelopt", "nvfp4-fp8", "nvfp4", {"preset": "W4A8_NVFP4_FP8_CFG"}),
    Case("modelopt", "mxfp8", "fp8-g32", {"preset": "MXFP8_DEFAULT_CFG"}),
    Case("modelopt", "mxfp4", "mxfp4", {"preset": "MXFP4_DEFAULT_CFG"}, kept=True),
    Case("modelopt", "mxfp4-fp8", "mxfp4", {"preset": "W4A8_MXFP4_FP8_CFG"}),
    Case("modelopt", "mxfp4-a16", "mxfp4", {"preset": "MXFP4_MLP_WEIGHT_ONLY_CFG"}, other_formats=_DENSE_ATTENTION),
    Case("modelopt", "w8a16", "int8-channel", {"preset": "INT8_WEIGHT_ONLY_CFG"}, kept=True),
    Case("modelopt", "int4-awq", None, {"preset": "INT4_AWQ_CFG", "group": 32}, refusal="AWQ|pre_quant_scale"),
    Case("modelopt", "smoothquant", None, {"preset": "INT8_SMOOTHQUANT_CFG"}, refusal="W8A8_SQ|pre_quant_scale"),
    Case("gptqmodel", "w4", "int4-g128", _gptq(4, 128, True)),
    Case("gptqmodel", "w4-channel", "int4-channel", _gptq(4, -1, True, act_group_aware=False)),
    Case("gptqmodel", "act-order", "int4-g16-zeros", _gptq(4, 16, False, desc_act=True), act_order=True, kept=True),
    Case("gptqmodel", "act-order-w8", "int8-g128", _gptq(8, 128, True, desc_act=True), act_order=True),
    Case("gptqmodel", "w2", "int4-g16-zeros", _gptq(2, 16, False), kept=True),  # has zero points of 0
    Case("gptqmodel", "v2-w4", "int4-g64-zeros", _gptq(4, 64, False, format="gptq_v2")),
    Case("gptqmodel", "v2-w8", "int8-g32-zeros", _gptq(8, 32, False, format="gptq_v2"), kept=True),
    Case("gptqmodel", "w3", "int4-g32", _gptq(3, 32, True)),
    Case("gptqmodel", "w3-asym", "int4-g16-zeros", _gptq(3, 16, False), kept=True),
    Case("gptqmodel", "v2-w3", "int4-g32-zeros", _gptq(3, 32, False, format="gptq_v2")),
    Case("gptqmodel", "planar-w3", "int4-g32-zeros", _gptq(3, 32, False, format="gptq_p")),
    Case("gptqmodel", "w5", "int8-g32-zeros", _gptq(5, 32, False), kept=True),
    Case("gptqmodel", "w6", "int8-g32", _gptq(6, 32, True)),
    Case("gptqmodel", "w7", "int8-g32-zeros", _gptq(7, 32, False)),
    Case("gptqmodel", "mixed", "int4-g32", _gptq(4, 32, True, dynamic=_DYNAMIC_BITS), other_formats=_MIXED_FORMATS),
    Case("gptqmodel", "static-groups", "int4-g32", _gptq(4, 32, True, desc_act=True, static_groups=True)),
    Case("gptqmodel", "fp8-tensor", "fp8-tensor", {"weight_scale_method": "tensor"}, rounds_once=False, kept=True),
    Case("gptqmodel", "fp8-row", "fp8-channel", {"weight_scale_method": "row"}, rounds_once=False),
    Case(
        "gptqmodel",
        "fp8-block",
        "fp8-g64",
        {"weight_scale_method": "block", "weight_block_size": [32, 64]},
        rounds_once=False,
    ),
    Case("gptqmodel", "rotation", None, _gptq(4, 32, True, rotation="hadamard"), refusal=_ROTATION),
    Case("gptqmodel-6", "w3", "int4-g32", _gptq(3, 32, True)),
    Case("gptqmodel-6", "w3-asym", "int4-g16-zeros", _gptq(3, 16, False), kept=True),
    Case("auto-round", "gptq", "int4-g32", {"group_size": 32, "sym": True, "format": "auto_gptq"}, kept=True),
    Case("auto-round", "awq", "int4-g32-zeros", {"group_size": 32, "sym": False, "format": "auto_awq"}),
    Case("auto-round", "w4", "int4-g128", _rounded("W4A16")),
    Case("auto-round", "w2", "int4-g32", _rounded("W2A16G32")),
    Case("auto-round", "w3", "int4-g32", _rounded("W3A16G32")),
    Case("auto-round", "w5-awq", "int8-g32-zeros", _rounded("W5A16G32", "auto_round:auto_awq", sym=False)),
    Case("auto-round", "w6-asym", "int8-g32-zeros", _rounded("W6A16G32", sym=False)),
    Case("auto-round", "w8", "int8-g32", _rounded("W8A16G32")),
    Case("auto-round", "w4-asym", "int4-g32-zeros", _rounded("W4A16G32", sym=False), kept=True),  # in AWQ's packing
    Case("auto-round", "w2-asym", "int4-g32-zeros", _rounded("W2A16G32", sym=False)),
    Case("auto-round", "w3-asym", "int4-g32-zeros", _rounded("W3A16G32", sym=False), kept=True),
    Case("auto-round", "w5-asym", "int8-g32-zeros", _rounded("W5A16G32", sym=False)),
    Case("auto-round", "w4-gptqmodel", "int4-g32-zeros", _rounded("W4A16G32", "auto_round:gptqmodel", sym=False)),
    Case("auto-round", "w4-sym-awq", "int4-g32", _rounded("W4A16G32", "auto_round:auto_awq")),
    Case(
        "auto-round",
        "mixed",
        "int4-g32",
        _rounded("W4A16G32", layer_config=_MIXED_BITS),
        other_formats=_MIXED_FORMATS,
        kept=True,
    ),
    Case(
        "auto-round",
        "mixed-gptq",
        "int4-g32",
        _rounded("W4A16G32", "auto_gptq", layer_config=_MIXED_BITS),
        other_formats=_MIXED_FORMATS,
    ),
    Case("auto-round", "mxfp8", "fp8-g32", _rounded("MXFP8")),
    Case("auto-round", "mxfp4", "mxfp4", _rounded("MXFP4")),
    Case("auto-round", "nvfp4", "nvfp4", _rounded("NVFP4"), kept=True),
    Case("auto-round", "fp8-a16", "fp8-tensor", _rounded("FPW8A16")),
    Case("auto-round", "fp8-static", "fp8-channel", _rounded("FP8_STATIC"), "fp8"),
    Case("auto-round", "fp8-block", "fp8-block", _rounded("FP8_BLOCK"), "fp8-g128"),
    Case("auto-round", "as-fp8", "fp8-block", _rounded("FP8_BLOCK", "fp8"), "fp8-g128"),
    Case("auto-round", "as-ct-w4", "int4-g32", _rounded("W4A16G32", "llm_compressor")),
    Case("auto-round", "as-ct-mxfp8", "fp8-g32", _rounded("MXFP8", "llm_compressor")),
    Case("auto-round", "as-ct-nvfp4", "nvfp4", _rounded("NVFP4", "llm_compressor")),
    Case("auto-round", "as-ct-fp8", "fp8-channel", _rounded("FP8_STATIC", "llm_compressor"), "fp8"),
    Case("auto-round", "as-mlx", None, _rounded("W4A16G32", "mlx"), refusal="MLX"),
    Case("auto-round", "spinquant", "int4-g32", _rounded("W4A16G32", rotation_config=_IN_WEIGHTS), rotated=True),
    # This one leaves AutoRound patched to rotate, so only refused cases may follow it.
    Case("auto-round", "hadamard", None, _rounded("MXFP4", rotation_config="hadamard"), refusal=_ROTATION, kept=True),
    Case(
        "auto-round",
        "quarot",
        None,
        _rounded("W4A16G32", rotation_config=_IN_WEIGHTS | {"online_r1_rotation": True}),
        refusal=_ROTATION + "|spinquant",
    ),
    Case("autoawq", "w4", "int4-g32-zeros", {"q_group_size": 32}, kept=True),
    Case("quark", "fp8", "fp8-tensor", {"scheme": "fp8"}, "fp8"),
    Case("quark", "fp8-kv", "fp8-tensor", {"scheme": "fp8", "kv_cache_scheme": "fp8"}, "fp8"),
    Case("quark", "fp8-channel", "fp8-channel", {"scheme": "ptpc_fp8"}, "fp8-token", kept=True),
    Case("quark", "as-fp8", "fp8-tensor", {"scheme": "fp8", "label": "fp8"}, "fp8"),
    Case("quark", "mxfp4", "mxfp4", {"scheme": "mxfp4"}, kept=True),
    Case("quark", "mxfp4-a16", "mxfp4", {"scheme": "mxfp4_weight_only"}),
    Case("quark", "mxfp6", None, {"scheme": "mxfp6_e2m3"}, refusal="fp6"),
    Case("quark", "rotation", "mxfp4", {"scheme": "mxfp4", "algorithm": "rotation", "r2": True}, rotated=True),
    Case(
        "quark",
        "rotation-r4",
        None,
        {"scheme": "mxfp4", "algorithm": "rotation", "r4": True},
        refusal=_ROTATION,
        kept=True,
    ),
    Case("transformers", "fp8", "fp8-g32", {"weight_block_size": (32, 32)}),
    Case("transformers", "fp8-ue8m0", "fp8-g32", {"weight_block_size": (32, 32), "scale_fmt": "ue8m0"}),
    Case("transformers", "mxfp8", "fp8-g32", {"weight_block_size": (1, 32), "scale_fmt": "ue8m0"}, kept=True),
    Case("transformers", "fbgemm", "fp8-channel", {"fbgemm": True}, kept=True),
    Case("ort", "w4", "int4-g128", {"block_size": 128, "is_symmetric": True}),
    Case("ort", "w4-asym", "int4-g16-zeros", {"block_size": 16, "external": True}, kept=True),
    Case("ort", "w4-odd-blocks", "int4-g64-zeros", {"block_size": 64}),
    Case("ort", "w4-fp16", "int4-g32", {"block_size": 32, "is_symmetric": True, "dtype": "float16"}, kept=True),
    Case("ort", "w2", "int4-g64-zeros", {"block_size": 64, "bits": 2}, kept=True),
    Case("ort", "w8", "int8-g128-zeros", {"block_size": 128, "bits": 8}),
    Case("ort", "hqq", "int4-g32-zeros", {"block_size": 32, "algorithm": "HQQ"}, rounds_once=False),
    Case("ort", "rtn", "int4-g32", {"block_size": 32, "is_symmetric": True, "algorithm": "RTN"}),
    Case("ort", "k-quant", "int4-g32-zeros", {"block_size": 32, "algorithm": "KQuant"}),
]


def checkpoint_path(case, out):
    return out / case.name / "model.onnx" if case.producer == "ort" else out / case.name


def produce(cases, source, out):
    """Writes cases of one producer, in a process of its own: the packages patch transformers and each other."""
    (producer,) = {PRODUCERS[case.producer] for case in cases}
    environment = dict(os.environ)
    if producer.extra_path:
        environment["PYTHONPATH"] = str(Path(sys.prefix, producer.extra_path))
    command = [sys.executable, HERE / "write.py", source, out, *(case.name for case in cases)]
    subprocess.run(command, cwd=out, env=environment, check=True, timeout=3600)

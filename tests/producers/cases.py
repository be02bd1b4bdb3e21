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
    format: str  # that bitmill must give it
    options: dict = field(default_factory=dict)
    activations: str | None = None
    act_order: bool = False
    kept: bool = False  # its corner is among the files that the ordinary tests read
    rounds_once: bool = True  # the producer's value is then the exact one, rounded to the producer's type

    @property
    def name(self):
        return f"{self.producer}-{self.scheme}"


@dataclass(frozen=True)
class Producer:
    writer: str  # the module with its `write`
    packages: tuple[str, ...]
    extra_path: str = ""  # under the environment's prefix


PRODUCERS = {
    "ct": Producer("with_llmcompressor", ("llmcompressor", "compressed-tensors")),
    # Later versions do not write `weight_g_idx`.
    "ct-old": Producer("with_llmcompressor", ("llmcompressor", "compressed-tensors"), "act-order"),
    "modelopt": Producer("with_modelopt", ("nvidia-modelopt",)),
    "gptqmodel": Producer("with_gptqmodel", ("gptqmodel",)),
    "auto-round": Producer("with_auto_round", ("auto-round",)),
    "autoawq": Producer("with_autoawq", ("autoawq",)),
    "ort": Producer("with_onnxruntime", ("onnxruntime", "onnx")),
}


def _integers(bits, group, symmetric=True, **more):
    strategy = {"strategy": "group", "group_size": group} if group else {"strategy": "channel"}
    return {"weights": {"type": "int", "num_bits": bits, "symmetric": symmetric, **strategy, **more}}


def _gptq(bits, group, sym, **more):
    return {"bits": bits, "group_size": group, "sym": sym, "desc_act": False, **more}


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
    Case("ct-old", "act-order", "int4-g16", _integers(4, 16, actorder="group"), act_order=True, kept=True),
    Case("ct-old", "act-order-asym", "int4-g64-zeros", _integers(4, 64, False, actorder="group"), act_order=True),
    Case("modelopt", "fp8", "fp8-tensor", {"preset": "FP8_DEFAULT_CFG"}, "fp8", kept=True),
    Case("modelopt", "fp8-channel", "fp8-channel", {"preset": "FP8_PER_CHANNEL_PER_TOKEN_CFG"}, "fp8-token"),
    Case("modelopt", "fp8-block", "fp8-block", {"preset": "FP8_2D_BLOCKWISE_WEIGHT_ONLY_CFG"}),
    Case("modelopt", "nvfp4", "nvfp4", {"preset": "NVFP4_DEFAULT_CFG"}, kept=True),
    Case("modelopt", "nvfp4-a16", "nvfp4", {"preset": "W4A16_NVFP4_CFG"}),
    Case("gptqmodel", "w4", "int4-g128", _gptq(4, 128, True)),
    Case("gptqmodel", "w4-channel", "int4-channel", _gptq(4, -1, True, act_group_aware=False)),
    Case("gptqmodel", "act-order", "int4-g16-zeros", _gptq(4, 16, False, desc_act=True), act_order=True, kept=True),
    Case("gptqmodel", "act-order-w8", "int8-g128", _gptq(8, 128, True, desc_act=True), act_order=True),
    Case("gptqmodel", "w2", "int4-g16-zeros", _gptq(2, 16, False), kept=True),  # has zero points of 0
    Case("gptqmodel", "v2-w4", "int4-g64-zeros", _gptq(4, 64, False, format="gptq_v2")),
    Case("gptqmodel", "v2-w8", "int8-g32-zeros", _gptq(8, 32, False, format="gptq_v2"), kept=True),
    Case("auto-round", "gptq", "int4-g32", {"group_size": 32, "sym": True, "format": "auto_gptq"}, kept=True),
    Case("auto-round", "awq", "int4-g32-zeros", {"group_size": 32, "sym": False, "format": "auto_awq"}),
    Case("autoawq", "w4", "int4-g32-zeros", {"q_group_size": 32}, kept=True),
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
    subprocess.run(command, cwd=out, env=environment, check=True)

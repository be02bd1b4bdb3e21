"""Writers of small checkpoints in NumPy. Each also works out the layer's values, with none of bitmill's code."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

import bitmill
from bitmill.checkpoints.source import HubOptions, locate
from hub_support import FakeHub as FakeHub

E4M3, E8M0, BF16 = ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e8m0fnu, ml_dtypes.bfloat16
INDEX = "model.safetensors.index.json"
NAME = "model.layers.0.mlp.up_proj"
E2M1 = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])


@dataclass(frozen=True)
class Layer:
    tensors: dict  # by suffix
    values: np.ndarray  # float64 [N, K]

    def changed(self, **tensors):
        """None removes a tensor."""
        return replace(self, tensors={k: v for k, v in (self.tensors | tensors).items() if v is not None})

    def named(self, name=NAME):
        return {f"{name}.{suffix}": tensor for suffix, tensor in self.tensors.items()}


def cdiv(a, b):
    return -(-a // b)


def words(fields, bits, axis, filling="stream"):
    """Packs along an axis, lowest field first, padding with zeros.

    Fields that do not divide a word straddle two, unless `filling` is "padded" (whole ones only) or "planar".
    """
    fields = np.moveaxis(np.asarray(fields, np.int64), axis, 0)
    index, bit = np.indices((len(fields), bits))
    place = index * bits + bit  # of each bit, counted from the start of the first word
    if filling == "padded":
        place = index // (32 // bits) * 32 + index % (32 // bits) * bits + bit
    count = place.max() // 32 + 1
    if filling == "planar" and 32 % bits:
        width = np.repeat([4, 2, 1], [bits & 4, bits & 2, bits & 1])
        below = np.repeat([0, bits & 4, bits & 6], [bits & 4, bits & 2, bits & 1])
        place = (index // 32 * bits + below) * 32 + index % 32 * width + bit - below
        count = cdiv(len(fields), 32) * bits
    stream = np.zeros((*fields.shape[1:], count * 32), np.uint8)
    stream[..., place] = np.moveaxis(fields.astype(np.uint8), 0, -1)[..., None] >> bit.astype(np.uint8) & 1
    return np.moveaxis(np.packbits(stream, -1, bitorder="little").view(np.int32), -1, axis)


def int32(values):
    return np.array(values, np.uint32).view(np.int32)


def e4m3_values(codes):
    codes = codes.view(np.uint8).astype(int)
    exponent, mantissa = codes >> 3 & 15, codes & 7
    size = np.where(exponent == 0, mantissa * 2.0**-9, (8 + mantissa) * 2.0 ** (exponent - 10))
    return np.where(codes & 128, -size, size)


def _scales(rng, shape, dtype):
    return (rng.uniform(0.002, 0.02, shape) * rng.choice([-1, 1], shape)).astype(dtype)


def _integers(rng, n, k, bits, group, symmetric, shuffled, dtype, least_zero=0):
    """Codes [N, K], zeros and scales [N, B], g_idx and the values."""
    g_idx = np.arange(k) // (group if group > 0 else k)
    shape = n, g_idx[-1] + 1
    g_idx = rng.permutation(g_idx) if shuffled else g_idx
    codes, scales = rng.integers(0, 2**bits, (n, k)), _scales(rng, shape, dtype)
    zeros = np.full(shape, 2 ** (bits - 1)) if symmetric else rng.integers(least_zero, 2**bits, shape)
    values = (codes - zeros[:, g_idx]) * scales.astype(float)[:, g_idx]
    return codes, zeros, scales, g_idx.astype(np.int32), values


def gptq(rng, n=48, k=96, bits=4, group=32, symmetric=False, shuffled=False, writer="v1", dtype=np.float16):
    """Of the writers, "v1" avoids the zero point 0, and the others do not.

    "autogptq" overwrites the fields after it, "masking" leaves them alone, and "gptqmodel" (before 7.0) borrows from
    them. "v2" and "planar" store zero points as they are.
    """
    codes, zeros, scales, g_idx, values = _integers(rng, n, k, bits, group, symmetric, shuffled, dtype, writer == "v1")
    fields = (zeros.T - (writer in ("v1", "masking", "autogptq"))) % 2**bits
    if writer == "autogptq":
        by_word = fields.reshape(-1, 32 // bits)
        fields = np.where((by_word == 2**bits - 1).cumsum(1) > 0, 2**bits - 1, by_word).reshape(fields.shape)
    qzeros = words(fields, bits, 1, writer)
    if writer == "gptqmodel" and bits == 3:
        qzeros = qzeros - np.tile(int32([0o4444444444, 0o22222222222, 0o11111111111]), n // 32)
    elif writer == "gptqmodel":
        qzeros = qzeros - words([1] * (32 // bits), bits, 0)
    qweight = words(codes.T, bits, 0, writer)
    return Layer({"qweight": qweight, "qzeros": qzeros, "scales": scales.T, "g_idx": g_idx}, values)


def gptq_config(**settings):
    return {"quant_method": "gptq", "bits": 4, "group_size": 32, "sym": False} | settings


def awq(rng, n=48, k=96, group=32, symmetric=False, bits=4):
    codes, zeros, scales, _, values = _integers(rng, n, k, bits, group, symmetric, False, np.float16)
    order = (np.arange(0, n, 8)[:, None] + [0, 2, 4, 6, 1, 3, 5, 7]).ravel()
    qweight, qzeros = (words(fields[order].T, bits, 1) for fields in (codes, zeros))
    return Layer({"qweight": qweight, "qzeros": qzeros, "scales": scales.T}, values)


def awq_config(**settings):
    return {"quant_method": "awq", "bits": 4, "group_size": 32, "zero_point": True, "version": "gemm"} | settings


def compressed_integers(
    rng,
    n=45,
    k=96,
    bits=4,
    group=32,
    symmetric=True,
    shuffled=False,
    packed=True,
    old_zeros=False,
    dtype=BF16,
    filling="stream",
):
    codes, zeros, scales, g_idx, values = _integers(rng, n, k, bits, group, symmetric, shuffled, dtype)
    tensors = {"weight_scale": scales} | ({"weight_g_idx": g_idx} if shuffled else {})
    if packed:
        tensors |= {"weight_packed": words(codes, bits, 1, filling), "weight_shape": np.array([n, k])}
    else:
        tensors["weight"] = (codes - 2 ** (bits - 1)).astype(np.int8)
    if old_zeros or not (packed or symmetric):
        tensors["weight_zero_point"] = (zeros - 2 ** (bits - 1)).astype(np.int8)
    elif not symmetric:
        tensors["weight_zero_point"] = words(zeros, bits, 0, filling)
    return Layer(tensors, values)


def compressed_group(targets=("Linear",), inputs=None, format=None, **weights):
    usual = {"type": "int", "num_bits": 4, "symmetric": True, "strategy": "group", "group_size": 32, "actorder": None}
    return {"targets": list(targets), "weights": usual | weights, "input_activations": inputs, "format": format}


def compressed_config(format="pack-quantized", *groups, **weights):
    named = {f"group_{index}": group for index, group in enumerate(groups or [compressed_group(**weights)])}
    common = {"ignore": ["lm_head"], "sparsity_config": {}, "transform_config": {}, "kv_cache_scheme": None}
    return {"quant_method": "compressed-tensors", "format": format, "config_groups": named} | common


def fp8(rng, n=45, k=70, block=None, suffix="weight_scale", dtype=np.float32, shape=None):
    """`block` is the rows and columns that share a scale, by default all. `shape` is how the scales are stored."""
    rows, cols = block or (n, k)
    codes = rng.choice(np.setdiff1d(np.arange(256), [0x7F, 0xFF]), (n, k)).astype(np.uint8).view(E4M3)
    table = cdiv(n, rows), cdiv(k, cols)
    if dtype in (E8M0, np.uint8):
        exponents = rng.integers(110, 135, table)
        scales, exact = exponents.astype(np.uint8).view(dtype), 2.0 ** (exponents - 127)
    else:
        scales = _scales(rng, table, np.float32).astype(dtype)
        exact = scales.astype(float)
    values = e4m3_values(codes) * exact[np.arange(n) // rows][:, np.arange(k) // cols]
    return Layer({"weight": codes, suffix: scales.reshape(table if shape is None else shape)}, values)


def fp8_config(**settings):
    return {"quant_method": "fp8", "weight_block_size": [128, 128], "activation_scheme": "dynamic"} | settings


def _fp4(rng, n, k):
    codes = rng.integers(0, 16, (n, k))
    return (codes[:, ::2] + 16 * codes[:, 1::2]).astype(np.uint8), E2M1[codes]


def nvfp4(rng, n=45, k=80, producer="modelopt", factor=None):
    pairs, values = _fp4(rng, n, k)
    scales = rng.integers(0, 0x7F, (n, cdiv(k, 16))).astype(np.uint8).view(E4M3)
    values = values * e4m3_values(scales)[:, np.arange(k) // 16]
    if producer == "modelopt":
        factor = np.array(factor or 3.7e-4, np.float32)
        return Layer({"weight": pairs, "weight_scale": scales, "weight_scale_2": factor}, values * float(factor))
    factor = np.array([factor or 2703.3], np.float32)
    tensors = {"weight_packed": pairs, "weight_scale": scales, "weight_global_scale": factor}
    return Layer(tensors, values / float(factor[0]))


def modelopt_config(algorithm, **settings):
    """For hf_quant_config.json."""
    quantization = {"quant_algo": algorithm, "group_size": 16, "exclude_modules": ["lm_head"]} | settings
    return {"producer": {"name": "modelopt", "version": "0.33.0"}, "quantization": quantization}


def mxfp4(rng, n=45, k=96):
    pairs, values = _fp4(rng, n, k)
    exponents = rng.integers(115, 130, (n, k // 32))
    values = values * 2.0 ** (exponents - 127)[:, np.arange(k) // 32]
    return Layer({"weight_packed": pairs, "weight_scale": exponents.astype(np.uint8)}, values)


def write(folder, tensors, quantization=None, *, shards=1, config=None, **side_files):
    """Neighbouring tensors go to different shards. A keyword such as quant_config names a .json file."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    tensors = tensors.named() if isinstance(tensors, Layer) else tensors
    files = [f"model-{index + 1:05}-of-{shards:05}.safetensors" for index in range(shards)]
    homes = {name: files[index % shards] if shards > 1 else "model.safetensors" for index, name in enumerate(tensors)}
    for file in set(homes.values()):
        save_file({name: np.array(tensors[name], order="C") for name in homes if homes[name] == file}, folder / file)
    if shards > 1:
        (folder / INDEX).write_text(json.dumps({"metadata": {}, "weight_map": homes}))
    config = (config or {}) | ({"quantization_config": quantization} if quantization else {})
    for name, content in ({"config": config} | side_files).items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


def open_base(source):
    """As bitmill.hf and the commands open a model, whatever adapter lies beside it."""
    return locate(source, HubOptions()).read()


def assert_layer(checkpoint, values, name=NAME, format=None):
    """Every value is the nearest float32, and the description is the weight's."""
    weight, info = checkpoint[name], checkpoint.layers[name]
    np.testing.assert_array_equal(weight.dequantize(), np.asarray(values, np.float32), strict=True)
    for field in ("format", "shape", "scale_dtype", "zero_dtype"):
        assert getattr(info, field) == getattr(weight, field)
    assert (weight.device, weight.format) == ("cpu", format or info.format)


def assert_refused(source, *parts, on_reading=False):
    """Loading, or else only reading the layer, fails with a message that has all the parts in order."""
    checkpoint = bitmill.load(source) if on_reading else None
    with pytest.raises(bitmill.CheckpointError, match=".*".join(map(re.escape, parts))):
        checkpoint[NAME] if on_reading else bitmill.load(source)

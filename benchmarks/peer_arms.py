"""What every library under comparison provides, and the arms of bitmill and of torch."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import torch

import bitmill

Kind = Literal["bitmill", "weight-only", "w8a8", "dense"]

BITMILL = "bitmill"
BITMILL_SERIAL = "bitmill, no dep. launch"
FP8_MAX = 448.0
FP8_BLOCK = 128


@dataclass(frozen=True)
class Product:
    """An arm's product with one x."""

    call: Callable[[Any], torch.Tensor]  # takes a copy of the packed weight; rows of y past M are padding
    x: torch.Tensor  # the values that it really multiplies


@dataclass(frozen=True)
class Packed:
    """One weight in a library's own layout."""

    values: torch.Tensor  # what it holds, as float32 [N, K]
    nbytes: int
    copy: Callable[[], Any]
    bind: Callable[[torch.Tensor, bool], Product]  # takes x and the arm's switch


@dataclass(frozen=True)
class Library:
    """A way to pack a bf16 weight, and the arms that share the result."""

    kind: Kind
    pack: Callable[[torch.Tensor], Packed]
    arms: dict[str, bool]  # each arm's name, and the setting of the library's one switch


def packed_tensors(
    values: torch.Tensor, tensors: dict[str, torch.Tensor], bind: Callable[[torch.Tensor, bool], Product]
) -> Packed:
    """A weight whose copies are dictionaries of tensors."""
    nbytes = sum(tensor.nbytes for tensor in tensors.values())
    return Packed(values, nbytes, lambda: {name: tensor.clone() for name, tensor in tensors.items()}, bind)


def pack_bitmill(weight_format: str, dense: torch.Tensor) -> Packed:
    on_host = bitmill.quantize(dense.cpu(), weight_format)

    def bind(x: torch.Tensor, dependent_launch: bool) -> Product:
        scratch = bitmill.workspace_bytes(on_host.to(x.device), len(x))
        workspace = x.new_empty(scratch, dtype=torch.uint8) if scratch else None
        return Product(partial(bitmill.matmul, x, workspace=workspace, dependent_launch=dependent_launch), x)

    values = on_host.dequantize().to(dense.device)
    return Packed(values, on_host.nbytes, partial(on_host.to, dense.device), bind)


def pack_dense(dense: torch.Tensor) -> Packed:
    def bind(x: torch.Tensor, _switch: bool) -> Product:
        return Product(lambda w: torch.nn.functional.linear(x, w["weight"]), x)

    return packed_tensors(dense.float(), {"weight": dense}, bind)


def pack_torch_int4(group: int, dense: torch.Tensor) -> Packed:
    n, k = dense.shape
    groups = dense.float().view(n, k // group, group)
    scales = (groups.abs().amax(2, keepdim=True) / 7.5).bfloat16()
    codes = (groups / scales).round().clamp(-8, 7)
    unsigned = (codes + 8).to(torch.uint8).view(n, k)
    inner_k_tiles = math.gcd(k // 16, 8)  # the most that divide K give the widest loads
    tensors = {
        "codes": torch._convert_weight_to_int4pack(unsigned[:, ::2] << 4 | unsigned[:, 1::2], inner_k_tiles),
        "scales_and_zeros": torch.cat([scales, torch.zeros_like(scales)], 2).transpose(0, 1).contiguous(),
    }

    def bind(x: torch.Tensor, _switch: bool) -> Product:
        return Product(lambda w: torch._weight_int4pack_mm(x, w["codes"], group, w["scales_and_zeros"]), x)

    return packed_tensors((codes * scales).view(n, k), tensors, bind)


def round_to_fp8(matrix: torch.Tensor, rows: int, cols: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Codes, a scale for each block of `rows` by `cols`, and the values that they stand for."""
    blocks = matrix.float().view(matrix.shape[0] // rows, rows, matrix.shape[1] // cols, cols)
    scales = blocks.abs().amax((1, 3), keepdim=True).clamp_min(1e-12) / FP8_MAX
    codes = (blocks / scales).to(torch.float8_e4m3fn)
    return codes.view(matrix.shape), scales[:, 0, :, 0].contiguous(), (codes.float() * scales).view(matrix.shape)


def pack_torch_fp8(weight_format: str, dense: torch.Tensor) -> Packed:
    """W8A8. Quantizing and padding x stay outside the timed call, which favours this peer."""
    by_row = weight_format == "fp8-channel"
    cols = dense.shape[1] if by_row else FP8_BLOCK
    codes, scales, values = round_to_fp8(dense, FP8_BLOCK if weight_format == "fp8-block" else 1, cols)
    scales = scales.t().contiguous() if weight_format == "fp8-g128" else scales.t()  # the strides that cuBLASLt takes

    def bind(x: torch.Tensor, fast: bool) -> Product:
        padded = x if by_row else torch.nn.functional.pad(x, (0, 0, 0, -len(x) % 4))  # block scales need 4 | M
        x_codes, x_scales, x_values = round_to_fp8(padded, 1, cols)
        if not by_row:
            x_scales = x_scales.t().contiguous().t()
        multiply = partial(torch._scaled_mm, out_dtype=torch.bfloat16, use_fast_accum=fast)
        return Product(lambda w: multiply(x_codes, w["codes"].t(), x_scales, w["scales"]), x_values[: len(x)])

    return packed_tensors(values, {"codes": codes, "scales": scales}, bind)


def bitmill_library(weight_format: str) -> Library:
    return Library("bitmill", partial(pack_bitmill, weight_format), {BITMILL: True, BITMILL_SERIAL: False})


def torch_libraries(weight_format: str) -> list[Library]:
    libraries = [Library("dense", pack_dense, {"torch bf16": False})]
    if weight_format in ("int4-g32", "int4-g128"):
        group = int(weight_format.removeprefix("int4-g"))
        libraries.append(Library("weight-only", partial(pack_torch_int4, group), {"torch int4pack": False}))
    if weight_format.startswith("fp8-"):
        arms = {"torch W8A8": False}
        if weight_format == "fp8-channel":  # cuBLASLt has no fast accumulation with block scales
            arms["torch W8A8, fast accum."] = True
        libraries.append(Library("w8a8", partial(pack_torch_fp8, weight_format), arms))
    return libraries

"""What every library under comparison provides, and the arms of bitmill and of torch."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

import bitmill
from peer_results import BITMILL, BITMILL_SERIAL, W4A8, Kind, Shape, accumulates_fast, is_w8a8, weight_format_of

FP8_MAX = 448.0
FP8_BLOCK = 128
SCALE_ALIGNMENT = 4  # tokens: the peers need each column of x's block scales to start on 16 bytes


@dataclass(frozen=True)
class Product:
    """An arm's product with one x."""

    call: Callable[[Any], torch.Tensor]  # takes a copy of the weight's parts; rows of y past M are padding
    x: torch.Tensor  # the values that it really multiplies
    fast_accumulation: bool = False


@dataclass(frozen=True)
class Packed:
    """One weight in a library's own layout."""

    values: torch.Tensor  # what it holds, as float32 [N, K]
    parts: dict[str, Any]  # tensors, or bitmill's weight
    bind: Callable[[torch.Tensor, bool], Product]  # takes x and the arm's switch

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.parts.values())


@dataclass(frozen=True)
class Library:
    """A way to pack a bf16 weight, and the arms that share the result."""

    kind: Kind
    pack: Callable[[torch.Tensor], Packed]
    arms: dict[str, bool]  # each arm's name, and the setting of the library's one switch


def random_weight(shape: Shape) -> torch.Tensor:
    """The same for every format, and in every process."""
    torch.manual_seed(0)
    return (0.02 * torch.randn(shape, device="cuda")).bfloat16()


def pack_bitmill(name: str, dense: torch.Tensor) -> Packed:
    """W4A8's time includes quantizing x, which the peers' times leave out."""
    weight = bitmill.quantize(dense, weight_format_of(name))
    options: dict[str, Any] = {"activations": "fp8" if name == W4A8 else None}

    def bind(x: torch.Tensor, dependent_launch: bool) -> Product:
        scratch = bitmill.workspace_bytes(weight, len(x), **options)
        workspace = x.new_empty(scratch, dtype=torch.uint8) if scratch else None
        multiply = partial(bitmill.matmul, x, workspace=workspace, dependent_launch=dependent_launch, **options)
        if name != W4A8:
            return Product(lambda w: multiply(**w), x)
        codes, scales = bitmill.quantize_activations(x)
        return Product(lambda w: multiply(**w), codes.float() * scales)

    return Packed(weight.dequantize(), {"w": weight}, bind)


def pack_dense(dense: torch.Tensor) -> Packed:
    def bind(x: torch.Tensor, _switch: bool) -> Product:
        return Product(lambda w: torch.nn.functional.linear(x, w["weight"]), x)

    return Packed(dense.float(), {"weight": dense}, bind)


def int4_weight(group: int, dense: torch.Tensor) -> tuple[dict[str, torch.Tensor], torch.Tensor]:
    """The operands of the kernel that torchao and gpt-fast use, and their values as [N, K]."""
    n, k = dense.shape
    groups = dense.float().view(n, k // group, group)
    scales = (groups.abs().amax(2, keepdim=True) / 7.5).bfloat16()
    codes = (groups / scales).round().clamp(-8, 7)
    unsigned = (codes + 8).to(torch.uint8).view(n, k)
    if dense.is_cuda:
        inner_k_tiles = math.gcd(k // 16, 8)  # the most that divide K give the widest loads
        packed = torch._convert_weight_to_int4pack(unsigned[:, ::2] << 4 | unsigned[:, 1::2], inner_k_tiles)
    else:
        packed = torch._convert_weight_to_int4pack_for_cpu(unsigned.int(), 1)
    scales_and_zeros = torch.cat([scales, torch.zeros_like(scales)], 2).transpose(0, 1).contiguous()
    return {"codes": packed, "scales_and_zeros": scales_and_zeros}, (codes * scales).view(n, k)


def pack_torch_int4(group: int, dense: torch.Tensor) -> Packed:
    tensors, values = int4_weight(group, dense)

    def bind(x: torch.Tensor, _switch: bool) -> Product:
        return Product(lambda w: torch._weight_int4pack_mm(x, w["codes"], group, w["scales_and_zeros"]), x)

    return Packed(values, tensors, bind)


def round_to_fp8(matrix: torch.Tensor, rows: int, cols: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Codes, a scale for each block of `rows` by `cols`, and the values that they stand for."""
    blocks = matrix.float().view(matrix.shape[0] // rows, rows, matrix.shape[1] // cols, cols)
    scales = blocks.abs().amax((1, 3), keepdim=True).clamp_min(1e-12) / FP8_MAX
    codes = (blocks / scales).to(torch.float8_e4m3fn)
    return codes.view(matrix.shape), scales[:, 0, :, 0].contiguous(), (codes.float() * scales).view(matrix.shape)


def token_major(scales: torch.Tensor) -> torch.Tensor:
    """Block scales [M, groups] as contiguous [groups, M], with M padded to the alignment."""
    padded = scales.new_ones(scales.shape[1], len(scales) + -len(scales) % SCALE_ALIGNMENT)
    padded[:, : len(scales)] = scales.t()
    return padded


def fp8_weight(weight_format: str, dense: torch.Tensor) -> tuple[dict[str, torch.Tensor], torch.Tensor]:
    """The right operand of a scaled product, with the strides that cuBLASLt takes, and its values as [N, K]."""
    cols = dense.shape[1] if weight_format == "fp8-channel" else FP8_BLOCK
    codes, scales, values = round_to_fp8(dense, FP8_BLOCK if weight_format == "fp8-block" else 1, cols)
    scales = scales.t().contiguous() if weight_format == "fp8-g128" else scales.t()
    return {"codes": codes.t(), "scales": scales}, values


def fp8_tokens(weight_format: str, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The left operand's codes, scales and values. Block scales are column-major, as servers make them."""
    if weight_format == "fp8-channel":
        return round_to_fp8(x, 1, x.shape[1])
    codes, scales, values = round_to_fp8(x, 1, FP8_BLOCK)
    return codes, scales.t().contiguous().t(), values


def pack_bitmill_fp8(name: str, dense: torch.Tensor) -> Packed:
    tensors, values = fp8_weight(weight_format_of(name), dense)

    def bind(x: torch.Tensor, dependent_launch: bool) -> Product:
        codes, scales, x_values = fp8_tokens(weight_format_of(name), x)
        fast = accumulates_fast(name)
        multiply = partial(bitmill.scaled_mm, fast_accumulation=fast, dependent_launch=dependent_launch)
        return Product(lambda w: multiply(codes, w["codes"], scales, w["scales"], torch.bfloat16), x_values, fast)

    return Packed(values, tensors, bind)


def pack_torch_fp8(weight_format: str, dense: torch.Tensor) -> Packed:
    """W8A8. Quantizing and padding x stay outside the timed call, which favours this peer."""
    tensors, values = fp8_weight(weight_format, dense)

    def bind(x: torch.Tensor, fast: bool) -> Product:
        padding = 0 if weight_format == "fp8-channel" else -len(x) % SCALE_ALIGNMENT
        codes, scales, x_values = fp8_tokens(weight_format, torch.nn.functional.pad(x, (0, 0, 0, padding)))
        multiply = partial(torch._scaled_mm, out_dtype=torch.bfloat16, use_fast_accum=fast)
        return Product(lambda w: multiply(codes, w["codes"], scales, w["scales"]), x_values[: len(x)], fast)

    return Packed(values, tensors, bind)


def bitmill_library(name: str) -> Library:
    pack = pack_bitmill_fp8 if is_w8a8(name) else pack_bitmill
    return Library("bitmill", partial(pack, name), {BITMILL: True, BITMILL_SERIAL: False})


def torch_libraries(name: str) -> list[Library]:
    libraries = [Library("dense", pack_dense, {"torch bf16": False})]
    if name in ("int4-g32", "int4-g128"):
        group = int(name.removeprefix("int4-g"))
        libraries.append(Library("weight-only", partial(pack_torch_int4, group), {"torch int4pack": False}))
    if name.startswith("fp8-"):
        arms = {"torch W8A8": False}
        if name == "fp8-channel":  # cuBLASLt has no fast accumulation with block scales
            arms["torch W8A8, fast accum."] = True
        libraries.append(Library("w8a8", partial(pack_torch_fp8, name), arms))
    if is_w8a8(name):
        pack = partial(pack_torch_fp8, weight_format_of(name))
        libraries.append(Library("w8a8", pack, {"torch _scaled_mm": accumulates_fast(name)}))
    return libraries

"""vLLM's dense arms. It is imported only on use, so a missing or broken installation fails only these arms."""

import os
from functools import partial
from importlib import import_module
from typing import Any

import torch

import bitmill
from peer_arms import Library, Packed, Product, fp8_tokens, fp8_weight, round_to_fp8
from peer_results import W4A8, W8A8_BLOCKS, W8A8_ROWS_FAST, accumulates_fast, peer_kind, weight_format_of

GROUP = 128
# vLLM stays on loopback, and reports to nobody.
OFFLINE = {"VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"} | dict.fromkeys(
    ("VLLM_NO_USAGE_STATS", "DO_NOT_TRACK", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"), "1"
)
DEFAULTS = {
    "VLLM_LOGGING_LEVEL": "WARNING",
    "VLLM_LOGGING_STREAM": "ext://sys.stderr",
    "VLLM_USE_DEEP_GEMM_E8M0": "0",  # it would round the weights again, to scales that only Blackwell needs
    "HUMMING_MAX_PARALLEL_BUILD_WORKERS": "6",  # in each of many processes
}


def vllm(module: str) -> Any:
    """Every import of vLLM goes through here, since it reads its environment as it loads."""
    os.environ.update({**DEFAULTS, **os.environ, **OFFLINE})
    return import_module(f"vllm.{module}")


def checkpoint_tensors(weight: bitmill.Weight, device: torch.device) -> dict[str, torch.Tensor]:
    """The same codes and scales, with the names and layouts of a checkpoint."""
    parts = weight.unpack()
    codes, scales = (torch.from_numpy(each.view("uint8")).to(device) for each in (parts.codes, parts.scales))
    if weight.format == "mxfp4":
        return {"weight": codes, "weight_scale": scales}
    scales = scales.view(getattr(torch, parts.scales.dtype.name))
    if weight.format == "fp8-block":
        return {"weight": codes.view(torch.float8_e4m3fn), "weight_scale_inv": scales}
    if parts.global_scale is not None:
        divisor = torch.tensor(1 / parts.global_scale[0], device=device)
        return {"weight_packed": codes, "weight_scale": scales, "weight_global_scale": divisor}
    tensors = {"weight_packed": codes.view(torch.int32), "weight_scale": scales}
    if parts.zeros is not None:  # eight rows share a word
        pairs = (parts.zeros[::2] | parts.zeros[1::2] << 4).T.copy()
        tensors["weight_zero_point"] = torch.from_numpy(pairs).view(torch.int32).t().contiguous().to(device)
    return tensors


def pack_marlin(name: str, dense: torch.Tensor) -> Packed:
    ops, utils = vllm("_custom_ops"), vllm("model_executor.layers.quantization.utils.marlin_utils")
    weight, (n, k), types = bitmill.quantize(dense, name), dense.shape, vllm("scalar_type").scalar_types
    stored = checkpoint_tensors(weight, dense.device)
    codes = ops.gptq_marlin_repack(stored["weight_packed"].view(torch.int32).t().contiguous(), k, n, 4)
    scales = stored["weight_scale"].t().contiguous().bfloat16()
    parts = {"b_q_weight": codes, "b_scales": utils.marlin_permute_scales(scales, k, n, k // len(scales))}
    fixed = {"c": None, "b_bias": None, "b_zeros": None, "global_scale": None, "b_q_type": types.uint4b8}
    if name == "nvfp4":
        fp4 = vllm("model_executor.layers.quantization.utils.marlin_utils_fp4")
        parts["b_scales"], factor = fp4.nvfp4_marlin_process_scales(parts["b_scales"], a_dtype=dense.dtype)
        overall = fp4.nvfp4_marlin_process_global_scale(1 / stored["weight_global_scale"], dense.dtype)
        fixed |= {"global_scale": overall / factor, "b_q_type": types.float4_e2m1f}
    locks = utils.marlin_make_workspace_new(dense.device, utils.MARLIN_MAX_BLOCKS_PER_SM)

    def bind(x: torch.Tensor, _switch: bool) -> Product:
        sizes = {"size_m": len(x), "size_n": n, "size_k": k}
        return Product(lambda w: ops.marlin_gemm(x, **w, **fixed, **sizes, workspace=locks, use_fp32_reduce=True), x)

    return Packed(weight.dequantize(), parts, bind)


def pack_machete(name: str, dense: torch.Tensor) -> Packed:
    ops, int4 = vllm("_custom_ops"), vllm("scalar_type").scalar_types.uint4b8
    weight = bitmill.quantize(dense, name)
    stored = checkpoint_tensors(weight, dense.device)
    codes = ops.machete_prepack_B(stored["weight_packed"].t(), dense.dtype, int4, dense.dtype)

    def bind(x: torch.Tensor, _switch: bool) -> Product:
        return Product(lambda w: ops.machete_mm(x, **w, b_type=int4, b_group_size=GROUP), x)

    return Packed(weight.dequantize(), {"b_q": codes, "b_group_scales": stored["weight_scale"].t().contiguous()}, bind)


def pack_cutlass(name: str, dense: torch.Tensor) -> Packed:
    multiply = vllm("_custom_ops").cutlass_scaled_mm
    tensors, values = fp8_weight(weight_format_of(name), dense)

    def bind(x: torch.Tensor, _switch: bool) -> Product:
        codes, scales, x_values = fp8_tokens(weight_format_of(name), x)
        return Product(lambda w: multiply(codes, w["codes"], scales, w["scales"], x.dtype), x_values, fast)

    fast = accumulates_fast(name)
    return Packed(values, tensors, bind)


def pack_cutlass_w4a8(name: str, dense: torch.Tensor) -> Packed:
    """Its scales are E4M3 under one for each row, and it rounds each code times its scale to E4M3 too."""
    ops, e4m3, (n, k) = vllm("_custom_ops"), torch.float8_e4m3fn, dense.shape
    stored = checkpoint_tensors(bitmill.quantize(dense, weight_format_of(name)), dense.device)
    scales, rows, _ = round_to_fp8(stored["weight_scale"], 1, k // GROUP)
    scales, rows = (scales.float() / 8).to(e4m3), rows * 8  # so that -8 times a scale still fits
    pairs = stored["weight_packed"].view(torch.uint8)
    codes = torch.stack([pairs & 15, pairs >> 4], 2).view(n, -1, GROUP).float() - 8
    parts = {
        "b_q": ops.cutlass_encode_and_reorder_int4b((pairs ^ 0x88).view(torch.int32).t()),
        "b_group_scales": ops.cutlass_pack_scale_fp8(scales.t().contiguous()),
        "b_channel_scales": rows,
    }

    def bind(x: torch.Tensor, _switch: bool) -> Product:
        a, a_scales, x_values = round_to_fp8(x, 1, k)
        return Product(
            lambda w: ops.cutlass_w4a8_mm(a, **w, b_group_size=GROUP, a_token_scales=a_scales), x_values, True
        )

    return Packed((codes * scales.float()[..., None]).to(e4m3).float().view(n, k) * rows, parts, bind)


# With row scales, CUTLASS always accumulates fast.
ARMS = {
    "Marlin": (pack_marlin, ("int4-g128", "nvfp4")),
    "Machete": (pack_machete, ("int4-g128",)),
    "CUTLASS": (pack_cutlass, (W8A8_ROWS_FAST, W8A8_BLOCKS)),
    "W4A8": (pack_cutlass_w4a8, (W4A8,)),
}


def vllm_libraries(name: str) -> list[Library]:
    packs = {f"vLLM {arm}": pack for arm, (pack, formats) in ARMS.items() if name in formats}
    return [Library(peer_kind(name), partial(pack, name), {arm: False}) for arm, pack in packs.items()]

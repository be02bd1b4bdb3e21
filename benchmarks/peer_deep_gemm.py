"""DeepGEMM's arms. It is imported only on use, so a missing or broken installation fails only these arms."""

import torch

from peer_arms import FP8_BLOCK, Library, Packed, Product, round_to_fp8, token_major
from peer_results import W8A8_BLOCKS, Shape

ARMS = {"DeepGEMM": False, "DeepGEMM, dep. launch": True}

Operand = tuple[torch.Tensor, torch.Tensor]  # codes and scales


def multiply(x: Operand, w: Operand, dependent_launch: bool) -> torch.Tensor:
    """x's scales must have the strides of its tensor map, or every call would start by transposing them."""
    import deep_gemm

    y = x[0].new_empty((len(x[0]), len(w[0])), dtype=torch.bfloat16)
    deep_gemm.set_pdl(dependent_launch)
    deep_gemm.fp8_gemm_nt(x, w, y, compiled_dims="nk")  # upstream's default: kernels that know N and K
    return y


def pack_deep_gemm(dense: torch.Tensor) -> Packed:
    import deep_gemm  # noqa: F401 (if it is missing, the library fails once and not at every M)

    codes, scales, values = round_to_fp8(dense, FP8_BLOCK, FP8_BLOCK)

    def bind(x: torch.Tensor, dependent_launch: bool) -> Product:
        x_codes, x_scales, x_values = round_to_fp8(x, 1, FP8_BLOCK)
        operand = x_codes, token_major(x_scales).t()[: len(x)]
        return Product(lambda w: multiply(operand, (w["codes"], w["scales"]), dependent_launch), x_values)

    return Packed(values, {"codes": codes, "scales": scales}, bind)


def deep_gemm_libraries(name: str) -> list[Library]:
    return [Library("w8a8", pack_deep_gemm, ARMS)] if name == W8A8_BLOCKS else []


def compile_kernel(shape: Shape, m: int) -> None:
    """Fills DeepGEMM's cache, for which it has to run. It compiles one kernel at a time, so use many processes."""
    n, k = shape
    x, w = (torch.empty(rows, k, dtype=torch.float8_e4m3fn, device="cuda") for rows in (m, n))
    x_scales = token_major(torch.empty(m, k // FP8_BLOCK, device="cuda")).t()[:m]
    multiply((x, x_scales), (w, torch.empty(n // FP8_BLOCK, k // FP8_BLOCK, device="cuda")), False)
    torch.cuda.synchronize()

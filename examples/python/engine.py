"""bitmill as a serving engine's quantization methods, in the shape that vLLM and SGLang give them.

The engine owns the loader: it makes each rank's tensors on its device, and copies that rank's slice of the checkpoint
into them. A method then turns them into a weight, and multiplies. This program plays both ranks of a tensor-parallel
MLP with GPTQ weights going up and FP8 ones coming down, compiles it, captures it if there is a GPU, and checks it.
"""

import argparse
import sys
from collections.abc import Callable

import torch
from torch import Tensor

import bitmill
import bitmill.torch

HIDDEN, INNER, GROUP, RANKS = 512, 1280, 128, 2
DTYPE = torch.bfloat16


class GptqMethod:
    """Weight-only 4-bit GPTQ. Its tensors are [K, N], with eight codes or zero points in a word."""

    def create_weights(self, layer: torch.nn.Module, k: int, n: int, device: str) -> None:
        layer.register_buffer("qweight", torch.empty(k // 8, n, dtype=torch.int32, device=device))
        layer.register_buffer("qzeros", torch.empty(k // GROUP, n // 8, dtype=torch.int32, device=device))
        layer.register_buffer("scales", torch.empty(k // GROUP, n, dtype=torch.float16, device=device))
        layer.register_buffer("g_idx", torch.empty(k, dtype=torch.int32, device=device))

    def process_weights_after_loading(self, layer: torch.nn.Module) -> None:
        tensors = layer.qweight, layer.scales, layer.qzeros, layer.g_idx
        weight = bitmill.Weight.from_tensors("gptq", *tensors, bits=4, group_size=GROUP, symmetric=True)
        layer.packed = bitmill.torch.PackedWeight(weight)
        del layer.qweight, layer.scales, layer.qzeros, layer.g_idx

    def apply(self, layer: torch.nn.Module, x: Tensor, bias: Tensor | None = None) -> Tensor:
        return bitmill.torch.matmul(x, layer.packed, bias)


class Fp8Method:
    """W8A8 with a scale for each 128 x 128 block. `scaled_mm` reads the tensors as they are."""

    def create_weights(self, layer: torch.nn.Module, k: int, n: int, device: str) -> None:
        layer.register_buffer("weight", torch.empty(n, k, dtype=torch.float8_e4m3fn, device=device))
        layer.register_buffer("weight_scale_inv", torch.empty(n // 128, k // 128, device=device))

    def process_weights_after_loading(self, layer: torch.nn.Module) -> None:
        layer.weight, layer.weight_scale_inv = layer.weight.t(), layer.weight_scale_inv.t()

    def apply(self, layer: torch.nn.Module, x: Tensor, bias: Tensor | None = None) -> Tensor:
        codes, scales = bitmill.torch.quantize_activations(x, group=128)
        return bitmill.torch.scaled_mm(codes, layer.weight, scales, layer.weight_scale_inv, x.dtype, bias)


class Layer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, method: GptqMethod | Fp8Method, k: int, n: int, device: str, shard: dict[str, Tensor]) -> None:
        super().__init__()
        self.method = method
        method.create_weights(self, k, n, device)
        self.load_state_dict(shard)
        method.process_weights_after_loading(self)

    def forward(self, x: Tensor) -> Tensor:
        return self.method.apply(self, x)


class RankMlp(torch.nn.Module):  # type: ignore[misc]
    """One rank's share: gate and up are cut along N and fused, and down is cut along K."""

    def __init__(self, checkpoint: dict[str, dict[str, Tensor]], rank: int, device: str) -> None:
        super().__init__()
        gate, up, down = (checkpoint[name] for name in ("gate_proj", "up_proj", "down_proj"))

        def mine(tensor: Tensor) -> Tensor:
            return tensor.chunk(RANKS, dim=1)[rank]

        fused = {name: torch.cat((mine(gate[name]), mine(up[name])), 1) for name in ("qweight", "qzeros", "scales")}
        self.gate_up = Layer(GptqMethod(), HIDDEN, 2 * INNER // RANKS, device, fused | {"g_idx": gate["g_idx"]})
        self.down = Layer(Fp8Method(), INNER // RANKS, HIDDEN, device, {name: mine(down[name]) for name in down})

    def forward(self, x: Tensor) -> Tensor:
        gate, up = self.gate_up(x).chunk(2, -1)
        return self.down(torch.nn.functional.silu(gate) * up)


def random_checkpoint() -> tuple[dict[str, dict[str, Tensor]], Callable[[Tensor], Tensor]]:
    """The stored tensors, and the MLP that they stand for in float32."""
    checkpoint, dense = {}, []
    g_idx = (torch.randperm(HIDDEN) // GROUP).int()  # act-order; layers with the same input share it
    for name in ("gate_proj", "up_proj"):
        codes, scales = torch.randint(16, (HIDDEN, INNER)), ((1 + torch.rand(HIDDEN // GROUP, INNER)) / 150).half()
        words = (codes.view(-1, 8, INNER) << 4 * torch.arange(8)[:, None]).sum(1).int()
        zeros = torch.full((HIDDEN // GROUP, INNER // 8), 0x77777777, dtype=torch.int32)
        checkpoint[name] = {"qweight": words, "qzeros": zeros, "scales": scales, "g_idx": g_idx}
        dense.append((codes - 8) * scales[g_idx].float())
    codes = torch.randn(HIDDEN, INNER).to(torch.float8_e4m3fn)
    scales = (1 + torch.rand(HIDDEN // 128, INNER // 128)) / 50
    checkpoint["down_proj"] = {"weight": codes, "weight_scale_inv": scales}
    down = codes.float() * torch.kron(scales, torch.ones(128, 128))
    return checkpoint, lambda x: (torch.nn.functional.silu(x @ dense[0]) * (x @ dense[1])) @ down.t()


def captured(step: Callable[[Tensor], Tensor], example: Tensor) -> Callable[[Tensor], Tensor]:
    """`step` as a CUDA graph, for inputs shaped as `example`."""
    x, graph = torch.zeros_like(example), torch.cuda.CUDAGraph()
    step(x)  # compiles, which must not happen under capture
    with torch.cuda.graph(graph):
        y = step(x)

    def replay(values: Tensor) -> Tensor:
        x.copy_(values)
        graph.replay()
        return y

    return replay


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cuda" if torch.cuda.is_available() else "cpu")
    device = parser.parse_args().device
    torch.manual_seed(0)
    checkpoint, reference = random_checkpoint()
    # Both ranks' layers have the same shapes and formats, so they share one compiled graph.
    ranks = [torch.compile(RankMlp(checkpoint, rank, device), fullgraph=True, dynamic=True) for rank in range(RANKS)]

    def step(x: Tensor) -> Tensor:
        return sum(rank(x) for rank in ranks)  # an all-reduce, in an engine

    errors = []
    with torch.inference_mode():
        for m in (1, 7, 300):
            x = torch.randn(m, HIDDEN).to(device, DTYPE)
            expected = reference(x.cpu().float())
            runs = {"compiled": step} | ({"captured": captured(step, x)} if device == "cuda" else {})
            for name, run in runs.items():
                error = float((run(x).cpu().float() - expected).norm() / expected.norm())
                print(f"M={m:<4} {name} on {device}: {error:.1%} from float32")
                errors.append(error)
    return 0 if all(error < 0.05 for error in errors) else 1  # FP8 activations account for about 3%


if __name__ == "__main__":
    sys.exit(main())

"""Times `bitmill.moe` as an engine runs it: in a CUDA graph, on cold experts, each call behind a kernel of torch's.

That kernel's time is measured apart and taken off. Needs torch.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import rms_norm, silu

import bitmill
from peer_results import positive
from replay import Replay, default_device, device_name, distance, interleaved_seconds

EPSILON = 1e-6
ROUTINGS = {
    "even": "from ids to y",
    "skewed": "the same, where a tenth of the experts get half of the pairs",
    "router": "from x to y, with a norm, a bf16 router and a residual",
}


@dataclass(frozen=True)
class Model:
    count: int
    top_k: int
    hidden: int
    inner: int


MODELS = {
    "qwen3-30b-a3b": Model(128, 8, 2048, 768),
    "gpt-oss-20b": Model(32, 4, 2880, 2880),
    "deepseek-v3-tp8": Model(256, 8, 7168, 256),
    "mixtral-tp2": Model(8, 2, 4096, 7168),
    "qwen3-next": Model(512, 10, 2048, 512),
    "tiny": Model(6, 2, 256, 128),
}
USUAL = "qwen3-30b-a3b:int4-g128 gpt-oss-20b:mxfp4 deepseek-v3-tp8:int4-g128 qwen3-30b-a3b:fp8-block"


class Block:
    """Its experts are copies of one, so that any routing has the result of that one."""

    def __init__(self, model: Model, format: str, device: str) -> None:
        shapes = (model.inner, model.hidden), (model.inner, model.hidden), (model.hidden, model.inner)
        gate, up, down = (bitmill.quantize(0.02 * torch.randn(shape), format) for shape in shapes)
        both = bitmill.gated(gate, up).weight
        self.experts = bitmill.Experts.from_joined(
            [both] * model.count, [down] * model.count, interleaved=True, device=device
        )
        self._values = [each.dequantize().to(device) for each in (gate, up, down)]
        self.model, self.gamma = model, torch.ones(model.hidden, device=device).bfloat16()

    def expected(self, x: Tensor, routes: bool) -> Tensor:
        gate, up, down = self._values
        inputs = rms_norm(x.float(), x.shape[1:], eps=EPSILON) if routes else x.float()
        return (silu(inputs @ gate.T) * (inputs @ up.T)) @ down.T + (x if routes else 0)


def draws(model: Model, m: int, calls: int, is_skewed: bool) -> list[Tensor]:
    """Each call's ids. They are renamed in turn, so that a call gets the experts that were read longest ago."""
    odds, first, found = torch.ones(m, model.count), 0, []
    odds[:, : -(-model.count // 10)] = 9 if is_skewed else 1
    for _ in range(calls):
        used, ranks = torch.multinomial(odds, model.top_k).unique(return_inverse=True)
        found.append(((first + ranks) % model.count).int())
        first += len(used)
    return found


def calls_of(block: Block, x: Tensor, routing: str, count: int, activations: Any) -> list[Callable[[], Tensor]]:
    model, moe = block.model, partial(bitmill.moe, x, block.experts, activations=activations)
    if routing != "router":
        weights = torch.full((len(x), model.top_k), 1 / model.top_k, device=x.device)
        return [partial(moe, ids.to(x.device), weights) for ids in draws(model, len(x), count, routing == "skewed")]
    # Each call has a router of its own, and so other experts. Some of those are still in the L2 by chance.
    matrices = (0.02 * torch.randn(model.count, model.hidden).bfloat16() for _ in range(count))
    routers = [bitmill.Router(each, model.top_k, renormalize=True, device=x.device) for each in matrices]
    return [partial(moe, router=router, norm=(block.gamma, EPSILON), residual=x) for router in routers]


def microseconds(block: Block, m: int, routings: list[str], activations: Any, rounds: int) -> list[float]:
    device, count = block.gamma.device, 24 if m <= 16 else 8 if m <= 256 else 4
    x, counter = torch.randn(m, block.model.hidden, device=device).bfloat16(), torch.zeros(1, device=device)

    def chain(calls: list[Callable[[], Tensor]]) -> Tensor:
        for call in calls:
            counter.add_(1)
            y = call()
        return y

    replays = [Replay(partial(chain, [lambda: x] * count), device.type)]
    for routing in routings:
        replays.append(Replay(partial(chain, calls_of(block, x, routing, count, activations)), device.type))
        # FP8 rounds x and the activation's result to four bits.
        if not (apart := distance(replays[-1](), block.expected(x, routing == "router"))) < (
            0.1 if activations else 0.02
        ):
            raise SystemExit(f"with {m} tokens and {routing} routing, the result is {apart:.1%} off")
    other, *times = map(median, interleaved_seconds(replays, rounds, device.type))
    return [1e6 * (seconds - other) / count for seconds in times]


def case(text: str) -> tuple[str, str, str | None]:
    model, format, *activations = text.split(":")
    if model not in MODELS:
        raise argparse.ArgumentTypeError(f"there is no model {model!r}; pass one of {', '.join(MODELS)}")
    return model, format, activations[0] if activations else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=case, metavar="MODEL:FORMAT[:ACTIVATIONS]", help=f"default: {USUAL}")
    parser.add_argument("--device", choices=("cpu", "cuda"), default=default_device())
    parser.add_argument("-m", type=positive, nargs="+", default=[1, 4, 16, 64, 256, 1024, 4096])
    described = "; ".join(f"{name}: {words}" for name, words in ROUTINGS.items())
    parser.add_argument("--routings", nargs="+", choices=ROUTINGS, default=["even"], help=described)
    parser.add_argument("--rounds", type=positive, default=7)
    options = parser.parse_args()
    torch.manual_seed(0)
    print(f"{device_name(options.device)}: microseconds a call")
    print(f"{'tokens':44}" + "".join(f"{m:9}" for m in options.m))
    for model, format, activations in options.cases or map(case, USUAL.split()):
        block = Block(MODELS[model], format, options.device)
        columns = [microseconds(block, m, options.routings, activations, options.rounds) for m in options.m]
        for routing, *times in zip(options.routings, *columns, strict=True):
            name = " ".join(filter(None, (model, format, activations, routing)))
            print(f"{name:44}" + "".join(f"{us:9.1f}" for us in times), flush=True)


if __name__ == "__main__":
    main()

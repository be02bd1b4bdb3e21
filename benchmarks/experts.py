"""Times `bitmill.moe` as an engine runs it: in a CUDA graph, on cold experts, each call behind a kernel of torch's.

That kernel's time is measured apart and taken off. Needs torch, and for --vllm also vLLM and a GPU.
"""

import argparse
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import Any

import torch
from torch import Tensor

import bitmill
from expert_block import EPSILON, MODELS, Block, Model
from expert_report import Times, ratio_rows, time_rows
from peer_results import BITMILL, positive, reason_of
from peer_vllm_experts import BACK_ENDS, Peer, takes
from replay import Replay, default_device, device_name, distance, interleaved_seconds
from turns import in_turns

ROUTINGS = {
    "even": "from ids to y",
    "skewed": "the same, where a tenth of the experts get half of the pairs",
    "router": "from x to y, with a norm, a bf16 router and a residual",
}
USUAL = "qwen3-30b-a3b:int4-g128 gpt-oss-20b:mxfp4 deepseek-v3-tp8:int4-g128 qwen3-30b-a3b:fp8-block"

Case = tuple[str, str, Any]  # model, format and activations
Calls = list[Callable[[], Tensor]]


def draws(model: Model, m: int, calls: int, is_skewed: bool) -> list[Tensor]:
    """Each call's ids. They are renamed in turn, so that a call gets the experts that were read longest ago."""
    odds, first, found = torch.ones(m, model.count), 0, []
    odds[:, : -(-model.count // 10)] = 9 if is_skewed else 1
    for _ in range(calls):
        used, ranks = torch.multinomial(odds, model.top_k).unique(return_inverse=True)
        found.append(((first + ranks) % model.count).int())
        first += len(used)
    return found


def routed_calls(block: Block, x: Tensor, count: int, activations: Any) -> Calls:
    """Each call has a router of its own, and so other experts. Some of those are still in the L2 by chance."""
    model, moe = block.model, partial(bitmill.moe, x, block.experts, activations=activations)
    matrices = (0.02 * torch.randn(model.count, model.hidden).bfloat16() for _ in range(count))
    rule: dict[str, Any] = {"renormalize": True, "device": x.device}
    if model.groups > 1:
        bias = 0.01 * torch.randn(model.count)
        rule |= {"scoring": "sigmoid", "choice_bias": bias, "groups": model.groups, "top_groups": model.groups // 2}
    routers = [bitmill.Router(each, model.top_k, **rule) for each in matrices]
    return [partial(moe, router=router, norm=(block.gamma, EPSILON), residual=x) for router in routers]


class Trial:
    """One case, on bitmill and some of vLLM's back ends. Making it compiles their kernels, and calling it times all."""

    def __init__(self, case: Case, back_ends: Sequence[str], options: argparse.Namespace) -> None:
        torch.manual_seed(0)
        model, format, self.activations = case
        self.block, self.options, self.times = Block(MODELS[model], format, options.device), options, Times()
        self.peers: dict[str, Peer] = {}
        for back_end in back_ends:
            with self.noting_failure(back_end):
                self.peers[back_end] = Peer(back_end, self.block, options.m, bool(self.activations))
        self.arms = {m: self.arms_for(m) for m in sorted(options.m, reverse=True)}

    @contextmanager
    def noting_failure(self, arm: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if arm == BITMILL:
                raise
            traceback.print_exc()
            self.times.notes.append(f"{arm} failed: {reason_of(error)}")

    def arms_for(self, m: int) -> tuple[Tensor, dict[tuple[str, str], Calls]]:
        """x, and each arm's calls for each routing. Every kernel is loaded once it returns."""
        torch.cuda.empty_cache()  # many processes share the memory
        torch.manual_seed(m)  # every process gets the same ids
        block, model, device = self.block, self.block.model, self.options.device
        x, count = torch.randn(m, model.hidden, device=device).bfloat16(), 24 if m <= 16 else 8 if m <= 256 else 4
        weights = torch.full((m, model.top_k), 1 / model.top_k, device=device)
        moe, arms = partial(bitmill.moe, x, block.experts, activations=self.activations), {}
        for routing in self.options.routings:
            if routing == "router":
                arms[BITMILL, routing] = routed_calls(block, x, count, self.activations)
                continue
            drawn = [ids.to(device) for ids in draws(model, m, count, routing == "skewed")]
            arms[BITMILL, routing] = [partial(moe, ids, weights) for ids in drawn]
            for back_end, peer in self.peers.items():
                if takes(back_end, model, block.format, m):
                    with self.noting_failure(back_end):
                        calls = peer.calls(x, drawn, weights)
                        calls[0]()
                        arms[back_end, routing] = calls
        self.check(BITMILL, routing, x, arms[BITMILL, routing][0]())
        torch.cuda.empty_cache()
        return x, arms

    def check(self, arm: str, routing: str, x: Tensor, y: Tensor) -> None:
        # FP8 rounds x and the activation's result to four bits. Some of vLLM's back ends always use it.
        rounds_x = self.activations if arm == BITMILL else self.block.format == "fp8-block"
        if not (apart := distance(y, self.block.expected(x, routing == "router"))) < (0.1 if rounds_x else 0.02):
            complaint = f"with {len(x)} tokens and {routing} routing, {arm}'s result is {apart:.1%} off"
            if arm == BITMILL:
                raise SystemExit(complaint)
            self.times.wrong.add((arm, routing, len(x)))
            self.times.notes.append(complaint)

    def measure(self, x: Tensor, arms: dict[tuple[str, str], Calls]) -> None:
        device, counter = self.options.device, torch.zeros(1, device=x.device)

        def chain(calls: Calls) -> Tensor:
            for call in calls:
                counter.add_(1)
                y = call()
            return y

        count, replays = len(arms[BITMILL, self.options.routings[0]]), {}
        for (arm, routing), calls in arms.items():
            with self.noting_failure(arm):
                replay = Replay(partial(chain, calls), device)
                self.check(arm, routing, x, replay())
                replays[arm, routing, len(x)] = replay
        runs = [Replay(partial(chain, [lambda: x] * count), device), *replays.values()]
        other, *times = map(median, interleaved_seconds(runs, self.options.rounds, device))
        self.times.microseconds |= {cell: 1e6 * (t - other) / count for cell, t in zip(replays, times, strict=True)}

    def __call__(self) -> Times:
        for m in self.options.m:
            self.measure(*self.arms[m])
        torch.cuda.empty_cache()
        return self.times


def shares_of(case: Case, options: argparse.Namespace) -> list[list[str]]:
    """The back ends of each process. Those that compile get one each, and Marlin, which does not, joins the first."""
    wanted = [each for each in BACK_ENDS if each in (options.vllm or BACK_ENDS)]
    usable = [each for each in wanted if takes(each, MODELS[case[0]], case[1], max(options.m))]
    together = 2 if "marlin" in usable else 1
    return [usable[:together], *([each] for each in usable[together:])]


def name_of(case: Case) -> str:
    return " ".join(filter(None, case))


def beside_vllm(cases: Sequence[Case], options: argparse.Namespace) -> None:
    jobs = [(case, share) for case in cases for share in shares_of(case, options)]
    ended: dict[Case, list[Times]] = {case: [] for case in cases}
    for index, times in in_turns([partial(Trial, *job, options) for job in jobs], options.patience):
        case, share = jobs[index]
        if isinstance(times, str):
            times = Times(notes=[f"{' and '.join([BITMILL, *share])} have no times: {times}"])
        ended[case].append(times)
        print(*time_rows(name_of(case), times, options.routings, options.m), sep="\n", flush=True)
        if len(ended[case]) == len(shares_of(case, options)):
            print(*ratio_rows(name_of(case), ended[case], options.routings, options.m), "", sep="\n", flush=True)


def case(text: str) -> Case:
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
    parser.add_argument("--vllm", nargs="*", choices=BACK_ENDS, help="also time these back ends of vLLM (default: all)")
    parser.add_argument("--patience", type=positive, default=60, help="seconds that --vllm waits for a process (60)")
    options = parser.parse_args()
    cases = list(dict.fromkeys(options.cases or map(case, USUAL.split())))
    print(f"{device_name(options.device)}: microseconds a call")
    print(f"{'tokens':52}" + "".join(f"{m:9}" for m in options.m), flush=True)
    if options.vllm is not None:
        beside_vllm(cases, options)
        return
    for each in cases:
        print(*time_rows(name_of(each), Trial(each, [], options)(), options.routings, options.m), sep="\n", flush=True)


if __name__ == "__main__":
    main()

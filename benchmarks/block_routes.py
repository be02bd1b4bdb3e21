"""Picks a table's decoding routes again, by the time of a whole fused block. Needs a GPU and torch.

The tuner times a product behind itself. In a model it follows one of another shape, whose blocks leave the SMs in
another pattern, and of schedules that tie alone some then lose several microseconds.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

import bitmill
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.plans import plan_for, schedule_text
from bitmill.timing import Arm
from fusion import Block, cold_blocks, fused
from replay import Replay, distance, interleaved_medians
from subjects import medians_us

M_RANGES = (1, 1), (2, 2), (3, 4), (5, 8), (9, 12), (13, 16)
CANDIDATES = 32  # of the cost model's best
MOST_SLOWER_ALONE = 1.12
LEAST_GAIN = 1.01  # of the block, in both passes
MOST_APART = 0.02  # a wrong product is off by far more
ROUNDS = 5


def weights_of(block: Block) -> list[bitmill.Weight]:
    return [block.gated.weight, block.down, block.qkv, block.o]  # the longest first


def times_alone(w: bitmill.Weight, m: int, schedules: list[str], rounds: int, chain_us: float = 0) -> list[float]:
    return medians_us(w, [Arm(m=m, schedule=schedule, chain_us=chain_us) for schedule in schedules], rounds)


def rivals(w: bitmill.Weight, m: int) -> list[str]:
    """The schedules that nearly tie with the route in force, which comes first."""
    plan = plan_for(w, m)
    schedules = [schedule_text(each) for each in (plan, *plan.runners_up[:CANDIDATES])]
    times = times_alone(w, m, schedules, rounds=3, chain_us=200)
    return [schedule for schedule, us in zip(schedules, times, strict=True) if us <= MOST_SLOWER_ALONE * times[0]]


def captured(blocks: list[Block], x: torch.Tensor, schedules: list[str]) -> Replay:
    """Every block takes the same x, as generated ones would blow each other's roundings up."""
    shapes = (w.shape for w in weights_of(blocks[0]))
    bitmill.set_overrides(";".join(f"n={n},k={k}:{text}" for (n, k), text in zip(shapes, schedules, strict=True)))
    try:
        return Replay(lambda: [fused(block, x) for block in blocks][-1], "cuda")
    finally:
        bitmill.set_overrides(None)


def beats(challenger: Replay, holder: Replay) -> bool:
    """A second pass, as the least of many readings is partly luck."""
    if not (apart := distance(challenger(), holder())) < MOST_APART:
        raise SystemExit(f"two schedules give results that are {apart:.1%} apart")
    challenger_time, holder_time = interleaved_medians([challenger.seconds, holder.seconds], 2 * ROUNDS + 1)
    return LEAST_GAIN * challenger_time < holder_time


def better_together(blocks: list[Block], m: int) -> Iterator[tuple[bitmill.Weight, str]]:
    """Changes one product's schedule at a time, and gives those that changed."""
    x = torch.randn(m, blocks[0].qkv.shape[1], device="cuda").bfloat16()
    weights = weights_of(blocks[0])
    choices = [rivals(w, m) for w in weights]
    best = [schedules[0] for schedules in choices]
    for index, schedules in enumerate(choices):
        trials = [[*best[:index], schedule, *best[index + 1 :]] for schedule in schedules]
        replays = [captured(blocks, x, trial) for trial in trials]
        times = interleaved_medians([replay.seconds for replay in replays], ROUNDS)
        winner = times.index(min(times))
        if LEAST_GAIN * times[winner] < times[0] and beats(replays[winner], replays[0]):
            best = trials[winner]
            yield weights[index], best[index]


def entry(w: bitmill.Weight, ms: tuple[int, int], schedule: str) -> dict[str, Any]:
    """Its evidence is from the product alone, beside the cost model's choice."""
    default = schedule_text(plan_for(w, ms[1], schedule="tile=0"))
    us, default_us = times_alone(w, ms[1], [schedule, default], ROUNDS)
    evidence = {"m": ms[1], "us": us, "default_us": default_us, "margin": default_us / us - 1, "samples": ROUNDS}
    gpu = torch.cuda.get_device_properties()
    problem = {"operation": "matmul", "format": w.format, "n": w.shape[0], "k": w.shape[1]}
    route = {"m": ms, "schedule": schedule, "evidence": [evidence]}
    return {"gpu": gpu.name, "sms": gpu.multi_processor_count, **problem, "routes": [route]}


def as_table(problems: list[dict[str, Any]]) -> bitmill.RoutingTable:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "routes.json")
        path.write_text(json.dumps({"bitmill_routes": 1, "problems": problems}))
        return bitmill.RoutingTable.load(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="from shipped_table.py or `bitmill tune`; it is rewritten")
    parser.add_argument("--model", default=DEFAULT_PRESET, choices=PRESETS)
    parser.add_argument("--formats", nargs="+", default=["int4-g128", "nvfp4", "fp8-channel", "fp8-block"])
    options = parser.parse_args()
    table = bitmill.RoutingTable.load(options.table)
    bitmill.set_table(table)
    for format in options.formats:
        blocks = cold_blocks(PRESETS[options.model], format, "cuda")
        for ms in M_RANGES:
            table.merge(as_table([entry(w, ms, schedule) for w, schedule in better_together(blocks, ms[1])]))
        table.save(options.table)
        print(f"{format} is done", flush=True)


if __name__ == "__main__":
    main()

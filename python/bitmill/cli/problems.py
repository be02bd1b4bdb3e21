"""A model's products as the planner and the tuner take them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bitmill.cli.terminal import warn
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import Layer, Place, Workload, describe_left_out, mixture_of, name_of
from bitmill.cli.workload.model import Model
from bitmill.cli.workload.selection import Selection, select
from bitmill.tuning import Problem

Block = Sequence[tuple[Layer, Place | None]]  # or one layer that is in none


def _gathers(block: Block) -> bool:
    return any(layer.storage.gathered_k for layer, _ in block)


def select_and_warn(model: Model, selection: Selection) -> Workload:
    workload = select(model, selection)
    if workload.left_out:
        warn(f"left out: {describe_left_out(workload.left_out)}")
    for warning in workload.warnings:
        warn(warning)
    return workload


def problem_of(layer: Layer, call: Call, dtype: str | None, place: Place | None = None) -> Problem:
    """A gathered weight runs the kernels and routes of a plain one with its stored columns."""
    storage = layer.storage
    types: dict[str, Any] = {"scale_dtype": storage.scale_dtype, "zero_dtype": storage.zero_dtype}
    fusions = place.options() if place else {}
    return Problem(
        layer.n, storage.gathered_k or layer.k, storage.format, dtype=dtype, **vars(call), **types, **fusions
    )


def problems_of(block: Block, call: Call, dtype: str | None) -> list[Problem]:
    problems = [problem_of(layer, call, dtype, place) for layer, place in block]
    if not (experts := mixture_of(block, call)):
        return problems
    up, down = problems
    return [
        replace(up, operation="experts-up", experts=experts),
        replace(down, operation="experts-down", experts=experts),
    ]


def blocks_to_tune(model: Model, selection: Selection) -> list[Block]:
    """One table serves engines and `bitmill.hf`, which runs apart some layers that they join."""
    workloads = [select_and_warn(model, selection)]
    if model.keeps_formats:  # the real model is joined from its layers, and may so run another format
        model = replace(model, keeps_formats=False)
        workloads.append(select(model, selection))
    if selection.ranks == 1 and not selection.call.is_scaled:
        workloads.append(select(model, replace(selection, as_hf=True)))
    # A problem is tuned where it first comes, so the most common kind of block goes first.
    blocks = [block for each in workloads for block in sorted(each.blocks(), key=lambda block: -block[0][1].count)]
    if gathered := [block for block in blocks if mixture_of(block, selection.call) and _gathers(block)]:
        warn(f"left out: {name_of(layer for layer, _ in gathered[0])} (experts under act-order are not tuned)")
    blocks = [block for block in blocks if block not in gathered]
    return [*blocks, *([(layer, None)] for each in workloads for layer in each.layers if not layer.places)]

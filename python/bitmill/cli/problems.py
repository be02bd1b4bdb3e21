"""A model's products as the planner and the tuner take them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bitmill.cli.terminal import warn
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import Layer, Workload, describe_left_out
from bitmill.cli.workload.model import Model
from bitmill.cli.workload.selection import Selection, select
from bitmill.tuning import Problem


def select_and_warn(model: Model, selection: Selection) -> Workload:
    workload = select(model, selection)
    if workload.left_out:
        warn(f"left out: {describe_left_out(workload.left_out)}")
    for warning in workload.warnings:
        warn(warning)
    return workload


def problem_of(layer: Layer, call: Call, dtype: str) -> Problem:
    """A gathered weight runs the kernels and routes of a plain one with its stored columns."""
    storage = layer.storage
    types: dict[str, Any] = {"scale_dtype": storage.scale_dtype, "zero_dtype": storage.zero_dtype}
    return Problem(layer.n, storage.gathered_k or layer.k, storage.format, dtype=dtype, **vars(call), **types)


def layers_to_tune(model: Model, selection: Selection) -> list[Layer]:
    """One table serves engines and `bitmill.hf`, which runs apart some layers that they join."""
    layers = list(select_and_warn(model, selection).layers)
    if model.keeps_formats:  # the real model is joined from its layers, and may so run another format
        model = replace(model, keeps_formats=False)
        layers += select(model, selection).layers
    if selection.ranks > 1 or selection.call.is_scaled:
        return layers
    return layers + select(model, replace(selection, as_hf=True)).layers


def by_problem(layers: Iterable[Layer], call: Call, dtype: str) -> dict[Problem, list[Layer]]:
    found = defaultdict(list)
    for layer in layers:
        found[problem_of(layer, call, dtype)].append(layer)
    return found


def name_of(layers: Iterable[Layer]) -> str:
    return ",".join(dict.fromkeys(name for layer in layers for name in layer.name.split(",")))

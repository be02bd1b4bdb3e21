"""The options by which `tune` and `explain` name their problems."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

import typer

from bitmill import _core
from bitmill._arguments import device_index, dtype_name, format_name
from bitmill._terminal import warn
from bitmill.bench.command import MODEL_HELP
from bitmill.bench.layers import BenchError, Model, Storage
from bitmill.bench.settings import list_items
from bitmill.bench.sources import open_model
from bitmill.commands.parallel import Shard, shards
from bitmill.info import first_gpu, why_no_gpu
from bitmill.tuning import Problem


class Operation(StrEnum):
    MATMUL = "matmul"
    SCALED_MM = "scaled_mm"


@dataclass(frozen=True)
class TypedProblem(Problem):
    """With the types that a checkpoint stores, in place of the format's defaults."""

    scale_dtype: Any = None
    zero_dtype: Any = None


ModelArgument = Annotated[str | None, typer.Argument(help=MODEL_HELP, show_default=False)]
ShapesOption = Annotated[
    list[str] | None, typer.Option("--shape", metavar="N,K", help="A weight in place of a model. Repeatable.")
]
FormatsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--format",
        "-f",
        metavar="NAME,...",
        help="Such as int4-g32,nvfp4,fp8-block. Default: a quantized model's own; else int4-g128, or with FP8 "
        "activations fp8-channel.",
    ),
]
RanksOption = Annotated[
    int, typer.Option("--tp", min=1, metavar="RANKS", help="Take one rank's part of a tensor-parallel model.")
]
OperationOption = Annotated[Operation, typer.Option(help="scaled_mm takes fp8-tensor, fp8-channel or fp8-block.")]
ActivationsOption = Annotated[
    str | None, typer.Option(metavar="KIND", help="matmul quantizes x first: fp8, fp8-token or fp8-g128.")
]
FastOption = Annotated[
    bool, typer.Option("--fast-accumulation", help="FP8 tensor cores sum all of K at their own precision.")
]
InvariantOption = Annotated[bool, typer.Option("--invariant", help="For matmul's batch-invariant calls.")]
DtypeOption = Annotated[str, typer.Option(help="Of x, or of scaled_mm's output: bfloat16 or float16.")]
SerialOption = Annotated[
    bool, typer.Option("--no-dependent-launch", help="Time the calls as they run behind another library's kernel.")
]


def require_gpu(wanted: str | None, purpose: str) -> tuple[str, str]:
    """The device and its name. The default is the first usable one."""
    first = first_gpu() if wanted is None else None
    if first is not None:
        return first.device, first.name
    if wanted is None:
        raise BenchError(f"{purpose} needs a GPU, and there is none: {why_no_gpu()}")
    try:
        index = device_index(wanted)
    except ValueError:
        index = _core.CPU
    if index == _core.CPU:
        raise BenchError(f"--device is {wanted!r}, and {purpose} needs a GPU of this machine; pass cuda or cuda:N")
    gpu = _core.device_info(index)
    return gpu["device"], gpu["name"]


def _stored_as(part: Shard, format: str) -> Storage:
    return part.storage if part.storage and part.storage.format == format else Storage(format)


def _own_weights(model: Model, parts: list[Shard], operation: Operation, has_fp8: bool) -> list[tuple[Shard, Storage]]:
    """The layers of a quantized model that the call can multiply by, each in its own format."""
    weights = [(part, part.storage) for part in parts if part.storage]
    if not has_fp8:
        if model.activations:
            kinds = " or ".join(model.activations)
            warn(f"{model.name} asks for FP8 activations; this is for weight-only calls, without --activations {kinds}")
        return weights
    wanted = ("fp8-tensor", "fp8-channel", "fp8-block") if operation is Operation.SCALED_MM else ("fp8-",)
    option = "--operation scaled_mm" if operation is Operation.SCALED_MM else "--activations"
    fitting = [(part, storage) for part, storage in weights if storage.format.startswith(wanted)]
    others = ", ".join(dict.fromkeys(own.format for _, own in weights if not own.format.startswith(wanted)))
    if not fitting:
        raise BenchError(f"{option} cannot take {model.name}'s {others}; leave it out, or pass --format fp8-channel")
    if others:
        warn(f"{option} cannot take the layers in {others}, which are left out")
    return fitting


def find_problems(
    model: str | None,
    shapes: list[str] | None,
    formats: list[str] | None,
    ranks: int,
    operation: Operation,
    activations: Any,
    fast_accumulation: bool,
    dtype: str,
    invariant: bool = False,
) -> dict[Problem, str]:
    """Each distinct problem, and the names of its layers. No weight is read or downloaded."""
    if shapes and ranks > 1:
        raise BenchError("--tp cannot tell whether to split N or K of a --shape; pass each rank's shape without it")
    if activations is not None and operation is Operation.SCALED_MM:
        raise BenchError("--activations is for matmul, and scaled_mm takes x as FP8 already; leave one out")
    if invariant and operation is Operation.SCALED_MM:
        raise BenchError("--invariant is for matmul; leave it out, or --operation scaled_mm")
    has_fp8 = activations is not None or operation is Operation.SCALED_MM
    if fast_accumulation and not has_fp8:
        raise BenchError("--fast-accumulation needs FP8 activations; add --activations fp8 or --operation scaled_mm")
    if dtype_name(dtype) not in ("bfloat16", "float16"):
        raise BenchError(f"--dtype is {dtype!r}; pass bfloat16 or float16")
    names = list(map(format_name, list_items(formats or [])))
    source = open_model(model, shapes or [])
    parts, whole = shards(source, ranks)
    if source.left_out:
        warn(f"the layers that are not quantized are left out: {', '.join(source.left_out)}")
    if whole:
        warn(f"--tp does not know how engines split {', '.join(whole)}, and takes such layers whole")
    if names or not source.is_quantized:
        names = names or ["fp8-channel" if has_fp8 else "int4-g128"]
        weights = [(part, _stored_as(part, name)) for name in names for part in parts]
    else:
        weights = _own_weights(source, parts, operation, has_fp8)

    call: tuple[Any, ...] = operation.value, activations, fast_accumulation, dtype_name(dtype)
    layers: dict[Problem, dict[str, None]] = defaultdict(dict)
    for part, storage in weights:
        # scaled_mm takes float32 scales, whatever the checkpoint has.
        types: tuple[Any, ...] = (storage.scale_dtype, storage.zero_dtype) if operation is Operation.MATMUL else ()
        problem = TypedProblem(part.n, part.k, storage.format, *call, *types, invariant=invariant)
        layers[problem] |= dict.fromkeys(part.name.split(","))
    return {problem: ",".join(modules) for problem, modules in layers.items()}

"""The options that `bench`, `tune` and `explain` share."""

import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from bitmill._arguments import FLOATS, dtype_name, format_name, read_format
from bitmill.cli.tokens import list_items
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.model import Model
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.cli.workload.selection import Selection
from bitmill.cli.workload.sources import open_model
from bitmill.info import find_gpu, why_no_gpu

_MODEL_HELP = (
    "A dense or quantized model: a safetensors folder or file, an .onnx file, a config.json or a Hugging Face id. Or a "
    f"preset: {', '.join(PRESETS)}. Default: {DEFAULT_PRESET}."
)
_FORMATS_HELP = (
    "Such as int4-g32,nvfp4,fp8-block,bf16. Default: a quantized model's own; else int4-g128, or with 8-bit "
    "activations fp8-channel or int8-channel."
)
_ALL_LAYERS_HELP = "Also take the output layer, routers, towers, draft layers and what a quantized model leaves dense."

SerialOption = Annotated[
    bool, typer.Option("--no-dependent-launch", help="Time the calls as they run behind another library's kernel.")
]


def tokens_option(default: str) -> Any:
    return typer.Option("--tokens", "-m", metavar="M,A-B,...", help=f"Tokens: values and ranges. Default: {default}.")


@dataclass(frozen=True)
class Shared:
    """As typed. What was left out is None or False."""

    model: Annotated[str | None, typer.Argument(help=_MODEL_HELP, show_default=False)] = None
    shapes: Annotated[
        list[str] | None, typer.Option("--shape", metavar="N,K", help="A weight in place of a model. Repeatable.")
    ] = None
    block: Annotated[
        bool, typer.Option("--block", help="A model runs the --shape weights in that order, as it does a block's.")
    ] = False
    config_only: Annotated[
        bool, typer.Option("--config-only", help="Read only the model's config.json, and none of its weights.")
    ] = False
    formats: Annotated[list[str] | None, typer.Option("--format", "-f", metavar="NAME,...", help=_FORMATS_HELP)] = None
    ranks: Annotated[
        int | None,
        typer.Option("--tp", min=1, metavar="RANKS", help="Take one rank's part of a tensor-parallel model."),
    ] = None
    fuse: Annotated[
        bool | None,
        typer.Option("--fuse/--no-fuse", help="Join q, k and v, and gate and up, as by default.", show_default=False),
    ] = None
    all_layers: Annotated[bool, typer.Option("--all-layers", help=_ALL_LAYERS_HELP)] = False
    operation: Annotated[
        str | None,
        typer.Option(help="Default: matmul. scaled_mm takes fp8-tensor, fp8-channel, fp8-block or int8-channel."),
    ] = None
    activations: Annotated[
        str | None, typer.Option(metavar="KIND", help="matmul quantizes x first: fp8, fp8-token, fp8-g128 or int8.")
    ] = None
    fast_accumulation: Annotated[
        bool, typer.Option("--fast-accumulation", help="FP8 tensor cores sum all of K at their own precision.")
    ] = False
    invariant: Annotated[bool, typer.Option("--invariant", help="For matmul's batch-invariant calls.")] = False
    dtype: Annotated[
        str | None,
        typer.Option(
            help="Of x, or of scaled_mm's output: bfloat16 (the default but for fp16), float16, or on the CPU float32."
        ),
    ] = None

    def selection(self) -> Selection:
        if self.shapes and (self.ranks or 1) > 1:
            raise ValueError("--tp cannot tell whether to split N or K of a --shape; pass each rank's shape instead")
        formats = tuple(dict.fromkeys(map(format_name, list_items(self.formats or []))))
        operation: Any = self.operation or "matmul"
        call = Call(operation, self.activations, self.fast_accumulation, self.invariant)
        return Selection(formats, call, self.ranks or 1, self.fuse is not False, self.all_layers)

    def dtype_on(self, *, cpu: bool) -> str:
        selection = self.selection()
        dense = (read_format(format).dense_dtype for format in selection.formats)
        dtype = next(filter(None, dense), "bfloat16") if self.dtype is None else dtype_name(self.dtype)
        if dtype not in FLOATS or (dtype == "float32" and (not cpu or selection.call.is_scaled)):
            raise ValueError(f"--dtype is {self.dtype!r}; pass bfloat16 or float16, or for matmul on the CPU float32")
        return dtype

    def open(self) -> Model:
        return open_model(self.model, self.shapes or [], config_only=self.config_only, block=self.block)


def takes_shared(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of `Shared` in place of the command's first parameter, which gets them as one value."""
    shared = inspect.signature(Shared).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(Shared(**{name: arguments.pop(name) for name in shared}), **arguments)

    vars(run)["__signature__"] = inspect.Signature([*shared.values(), *own])
    return run


def require_gpu(wanted: str | None, purpose: str) -> tuple[str, str]:
    """The device and its name. The default is the first usable one."""
    with suppress(ValueError):  # a name such as "h100" gets the advice below
        if gpu := find_gpu(wanted):
            return gpu.device, gpu.name
    if wanted is None:
        raise ValueError(f"{purpose} needs a GPU, and there is none: {why_no_gpu()}")
    raise ValueError(f"--device is {wanted!r}, and {purpose} needs a GPU of this machine; pass cuda or cuda:N")

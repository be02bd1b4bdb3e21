"""`bitmill check`: a short form of the test suite, on the user's own machine."""

import platform
import time
from typing import Annotated

import numpy as np
import typer
from rich.console import Console
from rich.progress import track
from threadpoolctl import threadpool_limits

from bitmill.cli.self_test import Checker
from bitmill.info import DeviceInfo, build_info, find_gpu, get_threads, why_no_gpu

_SHOWN_FAILURES = 10


def _describe(gpu: DeviceInfo) -> str:
    facts = f"SM{gpu.capability}, {gpu.sm_count} SMs, running code for SM{gpu.code_target}"
    return f"{gpu.device}, {gpu.name} ({facts})" + (f"\nwarning  {gpu.warning}" if gpu.warning else "")


def check(
    device: Annotated[
        str | None, typer.Option(help="cpu, cuda or cuda:N. Default: the first GPU, else the CPU.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the random values and schedules.")] = 0,
) -> None:
    """Check every format and kernel against a float64 reference."""
    try:
        gpu = find_gpu(device or None)
    except (ValueError, RuntimeError) as error:
        raise typer.BadParameter(str(error), param_hint="--device") from error
    build = build_info()
    cuda = f"CUDA {build.cuda_version} for {build.cuda_architectures}" if build.cuda_version else "without CUDA"
    why = "" if gpu or device else f"; no GPU was checked: {why_no_gpu()}"
    typer.echo(f"bitmill  {build.version}, {cuda}")
    typer.echo(f"system   {platform.platform()}, Python {platform.python_version()}, NumPy {np.__version__}")
    typer.echo(f"device   {_describe(gpu) if gpu else f'CPU ({build.cpu_kernels}, {get_threads()} threads){why}'}")

    checker, console = Checker(gpu.device if gpu else "cpu", seed), Console(stderr=True)
    cases, failures, start = list(checker.cases()), [], time.perf_counter()
    with threadpool_limits(1):  # NumPy's threads would spin between small products, and starve ours
        for name, case in track(cases, "Checking", console=console, transient=True, disable=not console.is_terminal):
            try:
                case()
            except (ValueError, RuntimeError, MemoryError) as error:
                failures.append(f"{name}: {error}")
    kernels = f" on {len(checker.kernels)} kernels" if checker.kernels else ""
    typer.echo(f"ran      {checker.products} products{kernels} in {time.perf_counter() - start:.1f} s, seed {seed}")
    for failure in failures[:_SHOWN_FAILURES]:
        typer.echo(f"failed   {failure}")
    if failures:
        typer.echo(f"verdict  FAIL: {len(failures)} of {len(cases)} cases failed. Please paste this into a bug report.")
        raise typer.Exit(1)
    typer.echo(f"verdict  PASS: all {len(cases)} cases are right, element by element")

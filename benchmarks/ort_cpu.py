"""Times int4-g32 layers on the CPU: the plug-in, onnxruntime and llama.cpp. docs/benchmarking.md has the method."""

import argparse
import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ort_models import BITS, Shape, bind, check_agreement, write_model

# isort: split
import onnxruntime

import bitmill.ort
from bitmill.cli.workload.presets import Preset
from bitmill.timing import read_speed
from peer_ggml import Ggml

LAYERS = {
    "Qwen3-1.7B": Preset("qwen3", 2048, 6144, 16, 8),
    "Phi-3-mini": Preset("llama", 3072, 8192, 32, 32, head_dim=96),
}
_ACCURACY_LEVELS = {"float": 0, "int8": 4}
_WARM_SECONDS = 0.05  # in which the last arm's threads stop spinning, and this one's spread over the cores


def open_sessions(shapes: list[Shape], threads: int, folder: Path) -> dict[str, Any]:
    sessions = {}
    for kind, level in _ACCURACY_LEVELS.items():
        path = write_model(folder / f"{kind}.onnx", "int4-g32", shapes, "float32", accuracy_level=level)
        for name, module in {"bitmill": bitmill.ort, "onnxruntime": onnxruntime}.items():
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            options.add_session_config_entry("session.force_spinning_stop", "1")  # only between runs
            sessions[f"{name}, {kind}"] = module.InferenceSession(path, options, ["CPUExecutionProvider"])
    return sessions


def median_seconds(arms: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    seconds: dict[str, list[float]] = {name: [] for name in arms}
    for _ in range(rounds):
        for name, arm in arms.items():
            warm = time.perf_counter() + _WARM_SECONDS
            while time.perf_counter() < warm:
                arm()
            start = time.perf_counter()
            arm()
            seconds[name].append(time.perf_counter() - start)
    return {name: median(times) for name, times in seconds.items()}


def compare(name: str, arguments: argparse.Namespace, folder: Path) -> None:
    layer = list(LAYERS[name].shapes().values())
    layer_bytes = sum(map(math.prod, layer)) * BITS["int4-g32"] / 8
    copies = math.ceil(arguments.megabytes * 1e6 / layer_bytes)
    sessions = open_sessions(layer * copies, arguments.threads, folder)
    ggml = Ggml(arguments.ggml, layer * copies, arguments.threads) if arguments.ggml else None
    columns = []
    for m in arguments.tokens:
        bindings = {arm: bind(session, m, "float32", "cpu") for arm, session in sessions.items()}
        arms: dict[str, Callable[[], object]] = {
            arm: partial(sessions[arm].run_with_iobinding, each) for arm, each in bindings.items()
        }
        if ggml:
            arms["llama.cpp, Q4_0"] = ggml.products(m)
        columns.append(median_seconds(arms, arguments.rounds * (3 if m == 1 else 1)))
        for kind, share in ("float", 1e-4), ("int8", 2e-2):
            check_agreement(bindings[f"bitmill, {kind}"], bindings[f"onnxruntime, {kind}"], share)
    speed = read_speed(bitmill.quantize(np.ones(layer[0], np.float32), "int4-g32", device="cpu"))
    print(f"\n{name}, ms a layer at M = {arguments.tokens}. Reading its weights takes {layer_bytes / speed * 1e3:.2f}.")
    for arm in columns[0]:
        print(f"{arm:20}", *(f"{column[arm] / copies * 1e3:9.2f}" for column in columns), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--tokens", type=int, nargs="+", default=[1, 16, 128], help="default: 1 16 128")
    parser.add_argument("--threads", type=int, default=bitmill.get_threads(), help="default: bitmill's own count")
    parser.add_argument("--rounds", type=int, default=5, help="timings of each arm, and thrice as many at M=1")
    parser.add_argument("--megabytes", type=int, default=250, help="of weights in a run, to outgrow the caches")
    parser.add_argument("--ggml", type=Path, metavar="FOLDER", help="with a native build's libggml.so")
    arguments = parser.parse_args()
    bitmill.set_threads(arguments.threads)
    print(f"onnxruntime {onnxruntime.__version__}, {arguments.threads} threads")
    for name in LAYERS:
        with TemporaryDirectory() as folder:
            compare(name, arguments, Path(folder))


if __name__ == "__main__":
    main()

"""Times onnxruntime-gpu's quantized products with and without the plug-in. docs/benchmarking.md has the method."""

import argparse
import math
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ort_models import BITS, Shape, bind, check_agreement, write_model

# isort: split
import onnxruntime

import bitmill.ort

# Those that docs/published-rules.md's sources name, for 132 SMs.
SHAPES = {
    "fp8-g128": [(17408, 5120), (5120, 17408), (32768, 5120), (248320, 5120)],
    "nvfp4": [
        *((8448, 5120), (8448, 8192), (33792, 8192), (67584, 512), (8432, 2048), (248320, 2048)),
        *((512, 2048), (2048, 512), (17408, 5120), (17408, 8192)),
    ],
    "int4-g32": [(248320, 1024), (4096, 1024)],
}
_NODES, _COLD_BYTES, _ROUNDS = 64, 200e6, 9
_PROVIDERS = [("CUDAExecutionProvider", {"enable_cuda_graph": "1"})]


def compare(format: str, shape: Shape, ms: list[int], folder: Path) -> list[str]:
    copies = min(math.ceil(_COLD_BYTES / (math.prod(shape) * BITS[format] / 8)), _NODES)
    path = write_model(folder / "model.onnx", format, [shape] * copies, "float16", _NODES // copies)
    sessions = [each.InferenceSession(path, providers=_PROVIDERS) for each in (bitmill.ort, onnxruntime)]
    bindings = {m: [bind(session, m, "float16", "cuda") for session in sessions] for m in ms}  # graphs keep addresses
    cells = []
    for m, pair in bindings.items():
        options = onnxruntime.RunOptions()
        options.add_run_config_entry("gpu_graph_id", str(m))
        seconds: list[list[float]] = [[], []]
        for _ in range(3 + _ROUNDS):  # the first ones capture the graph
            for session, binding, times in zip(sessions, pair, seconds, strict=True):
                start = time.perf_counter()
                session.run_with_iobinding(binding, options)
                times.append(time.perf_counter() - start)
        check_agreement(pair[0], pair[1], 4e-3)
        ours, theirs = (median(times[-_ROUNDS:]) * 1e6 / len(sessions[0].get_outputs()) for times in seconds)
        cells.append(f"{ours:.1f} / {theirs:.1f}")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--tokens", type=int, nargs="+", default=[1, 8, 32], help="default: 1 8 32")
    ms = parser.parse_args().tokens
    if _PROVIDERS[0][0] not in onnxruntime.get_available_providers():
        parser.error("this onnxruntime has no CUDA provider; install onnxruntime-gpu")
    print(f"bitmill / onnxruntime {onnxruntime.__version__}, microseconds a node")
    print("| Format | N, K |", *(f"M={m} |" for m in ms))
    for format, shapes in SHAPES.items():
        for n, k in shapes:
            with TemporaryDirectory() as folder:
                cells = compare(format, (n, k), ms, Path(folder))
            print(f"| {format} | {n}, {k} |", *(f"{cell} |" for cell in cells), flush=True)


if __name__ == "__main__":
    main()

"""Tokens a second in vLLM, with the plug-in and without. docs/benchmarking.md has the method."""

import argparse
import json
import multiprocessing
import os
import signal
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from serving_engine import MODEL_LENGTH, MOST_TOKENS, Job, run
from serving_models import MODELS

_USABLE_MEMORY = 0.92  # vLLM's default share of the GPU
_SPARE_TOKENS = 256  # vLLM keeps a page of its cache for itself


class Child:
    def __init__(self, job: Job, log: Path, seconds: float) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, end = context.Pipe()
        self.process, self.log = context.Process(target=run, args=(job, end, log)), log
        self.deadline = time.monotonic() + seconds
        self.process.start()
        end.close()

    def receive(self) -> Any:
        """None if it failed, which costs only its own row."""
        with suppress(EOFError):
            if self.pipe.poll(max(self.deadline - time.monotonic(), 0)):
                return self.pipe.recv()
        self.signal(signal.SIGKILL)
        print(f"{self.log.stem} failed: {self.log.read_text(errors='replace')[-1500:]}", flush=True)
        return None

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid or 0, number)

    def take_turn(self) -> dict[str, Any] | None:
        self.pipe.send("go")
        result: dict[str, Any] | None = self.receive()
        free, total = torch.cuda.mem_get_info()
        self.signal(signal.SIGKILL)
        self.process.join()
        if result is not None:  # as vLLM works it out, from what its process holds beside torch's own memory
            others = torch.cuda.mem_get_info()[0] - free - result.pop("reserved_bytes")
            held = result["weights_bytes"] + result["activations_bytes"] + others
            result |= {"other_bytes": others, "cache_bytes": int(_USABLE_MEMORY * total) - held}
        return result


def describe(result: dict[str, Any], stock: dict[str, Any] | None) -> str:
    """Each figure, and in brackets its ratio to stock vLLM's."""

    def figures(row: dict[str, Any]) -> dict[str, float]:
        rates = {f"batch {batch}": each["tokens_per_s"] for batch, each in row["batches"].items()}
        times = {"first token ms": 1e3 * row["first_token_s"], "start s": row["start_s"], "load s": row["load_s"]}
        return rates | times | {"cache GiB": row["cache_bytes"] / 2**30}

    others = figures(stock) if stock and stock is not result else {}
    cells = (
        f"{name} {value:.1f}" + (f" ({value / others[name]:.2f})" if others else "")
        for name, value in figures(result).items()
    )
    return f"{result['model']}, {result['arm']}: {', '.join(cells)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="MODEL[=ARM,...]", help=f"from {', '.join(MODELS)}")
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 16, 64, 256])
    parser.add_argument("--profile", action="store_true", help="add each kernel's time to the JSON")
    parser.add_argument("--json", type=Path, help="the engines' logs go beside it")
    parser.add_argument("--timeout", type=float, default=900, help="in seconds")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the engines end too
    arms = {
        name: (given or "stock,bitmill").split(",")
        for name, _, given in (each.partition("=") for each in options.models)
    }
    if unknown := arms.keys() - MODELS.keys():
        parser.error(f"there is no model {min(unknown)}; choose from {', '.join(MODELS)}")
    with tempfile.TemporaryDirectory() as temporary:
        folder, children = Path(temporary), []
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda name: MODELS[name].write(folder / name), arms))
        torch.cuda.empty_cache()
        for name in arms:
            tokens = max(max(options.batches) * MOST_TOKENS, MODEL_LENGTH) + _SPARE_TOKENS
            cache_bytes = MODELS[name].cache_bytes_per_token * tokens
            for arm in arms[name]:
                job = Job(name, arm, folder / name, tuple(options.batches), cache_bytes, options.profile)
                log = (options.json.parent if options.json else folder) / f"{name}-{arm}.log"
                children.append(Child(job, log, options.timeout))
        try:
            _time(children, options.json)
        finally:
            for child in children:
                child.signal(signal.SIGKILL)


def _time(children: list[Child], path: Path | None) -> None:
    results: list[dict[str, Any]] = []
    for child in [child for child in children if child.receive()]:
        if result := child.take_turn():
            results.append(result)
            stock = next((each for each in results if (each["model"], each["arm"]) == (result["model"], "stock")), None)
            print(describe(result, stock), flush=True)
            if path:
                path.write_text(json.dumps({"gpu": torch.cuda.get_device_name(), "results": results}, indent=1))


if __name__ == "__main__":
    main()

"""One vLLM engine of serving.py, in a process of its own."""

import os
import random
import statistics
import time
from collections import Counter
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import torch

from peer_vllm import vllm

CONTEXT = 1000  # the mean over the timed steps
FIRST_TOKEN_PROMPT = 2048
_WARM_STEPS, _ROUNDS, _STEPS = 8, 5, 16
MODEL_LENGTH = 32768  # for which the graphs are made
_BATCHED_TOKENS = 16384  # vLLM's default on an H100
# Of a timed sequence, with those that it decodes while the others' prompts are read. It is whole pages of the cache.
MOST_TOKENS = 1088
_PROFILED_STEPS, _PROFILED_KERNELS = 2, 24


@dataclass(frozen=True)
class Job:
    model: str
    arm: str  # "stock", "bitmill", "bitmill:FORMAT", or the name of one of vLLM's back ends for linear layers
    folder: Path
    batches: tuple[int, ...]
    cache_bytes: int
    profiles: bool


class _Engine:
    def __init__(self, llm: Any) -> None:
        self.engine, self._requests = llm.llm_engine, 0
        self._vocabulary = range(1000, self.engine.model_config.get_vocab_size() - 1000)

    def add(self, length: int, new_tokens: int) -> None:
        self._requests += 1
        prompt = random.Random(self._requests).choices(self._vocabulary, k=length)
        options = {"temperature": 0, "max_tokens": new_tokens, "ignore_eos": True, "detokenize": False}
        options["output_kind"] = vllm("sampling_params").RequestOutputKind.DELTA
        greedy = vllm("sampling_params").SamplingParams(**options)
        self.engine.add_request(str(self._requests), {"prompt_token_ids": prompt}, greedy)

    def steps(self, count: int) -> float:
        """Their tokens a second."""
        start, tokens = time.perf_counter(), 0
        for _ in range(count):
            tokens += sum(len(output.outputs[0].token_ids) for output in self.engine.step())
        return tokens / (time.perf_counter() - start)

    def drain(self) -> None:
        while self.engine.has_unfinished_requests():
            self.engine.step()

    def decode(self, batch: int, profiles: bool) -> dict[str, Any]:
        prompt = CONTEXT - _WARM_STEPS - _ROUNDS * _STEPS // 2
        for _ in range(batch):
            self.add(prompt, MOST_TOKENS - prompt)
        while len(self.engine.step()) < batch:
            pass
        self.steps(_WARM_STEPS)
        rates = [self.steps(_STEPS) for _ in range(_ROUNDS)]
        result = {"tokens_per_s": statistics.median(rates), "spread": max(rates) / min(rates) - 1}
        result |= _profile(lambda: self.steps(_PROFILED_STEPS), _PROFILED_STEPS) if profiles else {}
        self.engine.abort_request([str(self._requests - index) for index in range(batch)])
        self.drain()
        return result

    def first_token(self) -> float:
        self.add(FIRST_TOKEN_PROMPT, 1)
        start = time.perf_counter()
        self.drain()
        return time.perf_counter() - start


def _profile(run: Any, repeats: int) -> dict[str, Any]:
    """In microseconds. Under dependent launch kernels overlap, and each one's time includes its wait."""
    torch.cuda.synchronize()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        run()
    on_gpu = [each for each in profile.events() if each.device_type == torch.autograd.DeviceType.CUDA]
    busy, reached = 0.0, 0.0
    for start, end in sorted((each.time_range.start, each.time_range.end) for each in on_gpu):
        busy, reached = busy + max(end - max(start, reached), 0), max(end, reached)
    times = Counter({each.key[:150]: each.self_device_time_total / repeats for each in profile.key_averages()})
    return {"gpu_us": busy / repeats, "kernels": dict(times.most_common(_PROFILED_KERNELS))}


def _pause_before_the_cache(pipe: Connection, result: dict[str, Any]) -> None:
    """Engines load and compile side by side, but the GPU has room for only one's cache."""
    worker = vllm("v1.worker.gpu_worker").Worker
    load, allocate = worker.load_model, worker.initialize_from_config

    def load_model(self: Any, **options: Any) -> None:
        start = time.perf_counter()
        load(self, **options)
        result["load_s"] = time.perf_counter() - start
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
        result["weights_bytes"] = torch.cuda.memory_reserved()
        result["allocated_bytes"] = torch.cuda.memory_allocated()

    def initialize_from_config(self: Any, config: Any) -> None:
        result["activations_bytes"] = torch.cuda.max_memory_allocated() - result.pop("allocated_bytes")
        torch.cuda.empty_cache()
        start = time.perf_counter()
        pipe.send("ready")
        pipe.recv()
        result["start_s"] -= time.perf_counter() - start
        allocate(self, config)

    worker.load_model, worker.initialize_from_config = load_model, initialize_from_config


def run(job: Job, pipe: Connection, log: Path) -> None:
    os.setsid()  # so that its compilers' processes end with it
    with log.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    arm, _, format = job.arm.partition(":")
    os.environ.update(BITMILL_PLUGIN=str(int(arm == "bitmill")), BITMILL_QUANTIZE=format)
    os.environ.update(VLLM_ENABLE_V1_MULTIPROCESSING="0", VLLM_LOGGING_LEVEL="INFO")
    result: dict[str, Any] = {"model": job.model, "arm": job.arm, "start_s": -time.perf_counter()}
    _pause_before_the_cache(pipe, result)
    llm = vllm("entrypoints.llm").LLM(
        str(job.folder),
        skip_tokenizer_init=True,
        max_model_len=MODEL_LENGTH,
        max_num_seqs=max(job.batches),
        max_num_batched_tokens=_BATCHED_TOKENS,
        kv_cache_memory_bytes=job.cache_bytes,
        gpu_memory_utilization=0.01,  # with the size of the cache given, only a check of the free memory reads it
        enable_prefix_caching=False,
        compilation_config={"cudagraph_capture_sizes": list(job.batches)},
        kernel_config={} if arm in ("stock", "bitmill") else {"linear_backend": arm},
    )
    result["start_s"] += time.perf_counter()
    engine = _Engine(llm)
    result["batches"] = {batch: engine.decode(batch, job.profiles) for batch in job.batches}
    result["first_token_s"] = statistics.median([engine.first_token() for _ in range(1 + _ROUNDS * 2)][1:])
    result["first_token_profile"] = _profile(engine.first_token, 1) if job.profiles else None
    pipe.send(result | {"reserved_bytes": torch.cuda.memory_reserved()})
    pipe.recv()

"""Starts SGLang's model runner in this process: on a GPU with its graphs on, and else on the CPU.

Where SGLang's compiled kernels are not installed, plain torch stands in for them.
"""

import gc
import logging
import os
import sys
import tempfile
from contextlib import contextmanager
from importlib.metadata import distributions
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

if find_spec("sglang") is None:
    pytest.skip("no SGLang", allow_module_level=True)

import torch

HAS_GPU = torch.cuda.is_available()
HAS_KERNELS = HAS_GPU and any(distributions(name="sglang-kernel"))
if not HAS_GPU:
    os.environ.update(SGLANG_USE_CPU_ENGINE="1", SGLANG_CPU_OMP_THREADS_BIND="0|0")  # only AMX's code binds them
if not HAS_KERNELS:
    sys.path.append(str(Path(__file__).with_name("sglang_stand_ins")))
    os.environ.update(SGLANG_FORCE_FUSED_OP_BACKEND="torch", SGLANG_IS_FLASHINFER_AVAILABLE="false")
    os.environ["PYTHONPATH"] += os.pathsep + sys.path[-1]
if HAS_GPU and not HAS_KERNELS:
    import absent_kernels

    absent_kernels.install()

from sglang.benchmark import model_batch  # noqa: E402
from sglang.srt.distributed import parallel_state  # noqa: E402
from sglang.srt.plugins import load_plugins  # noqa: E402
from sglang.srt.runtime_context import reset_context  # noqa: E402
from sglang.srt.server_args import ServerArgs  # noqa: E402

from reference import NEW_TOKENS, assert_greedy, assert_near, prompts, reference_logits  # noqa: E402

if not HAS_KERNELS:
    import plain_kernels

    plain_kernels.install()


def engine_options():
    options = {"context_length": 256, "max_total_tokens": 2048, "max_running_requests": 8, "disable_radix_cache": True}
    options |= {"sampling_backend": "pytorch", "grammar_backend": "none"}
    if not HAS_GPU:  # without AMX, SGLang turns this back end into torch_native, which it would refuse for gpt-oss
        return options | {"device": "cpu", "attention_backend": "intel_amx", "dtype": "float16"}
    options |= {"dtype": "bfloat16", "mem_fraction_static": 0.5, "cuda_graph_bs_decode": [2, 4]}
    return options if HAS_KERNELS else options | {"attention_backend": "triton", "disable_prefill_cuda_graph": True}


class Engine:
    def __init__(self, bench, folder, dtype, log):
        self.bench, self.folder, self.dtype, self.log = bench, folder, dtype, log
        self.runner = bench.torch_runner
        self.model, self.updater = self.runner.model, self.runner.weight_updater

    def generate(self, prompts, lora_ids=()):
        """The tokens, and their logits as [prompt, new token, vocabulary]."""
        self.bench.clear()
        requests = model_batch.prepare_synthetic_inputs_for_latency_test(len(prompts), 0, prompts, NEW_TOKENS)
        for request, lora_id in zip_longest(requests, lora_ids):
            request.rid, request.lora_id = str(request.rid), lora_id
        ids, logits, batch = self.bench.extend(requests)
        steps = [(ids.cpu().clone(), logits.float().cpu().clone())]
        while len(steps) < NEW_TOKENS:
            ids, logits = self.bench.decode(ids, batch)
            steps.append((ids.cpu().clone(), logits.float().cpu().clone()))
        tokens, logits = (torch.stack(each, 1) for each in zip(*steps, strict=True))
        return tokens.tolist(), logits

    def check(self, twin, kind=None, **sizes):
        """Against transformers on the twin. `kind` is a key of `BOUNDS`."""
        asked = prompts(self.folder, **sizes)
        replay = torch.cuda.CUDAGraph.replay
        with mock.patch.object(torch.cuda.CUDAGraph, "replay", autospec=True, side_effect=replay) as replays:
            tokens, logits = self.generate(asked)
        assert replays.called == HAS_GPU
        reference = reference_logits(twin, asked, tokens)
        assert_near(logits, reference, kind or self.dtype)
        if not HAS_GPU:
            assert_greedy(tokens, reference, self.dtype)
        return tokens, logits

    def packed(self):
        return [each for name, each in self.model.named_parameters() if name.endswith("packed") and each.numel()]

    def reload(self, folder):
        is_done, message = self.updater.update_weights_from_disk(str(folder), "auto")
        assert is_done, message


@contextmanager
def start(folder, dtype=None, *, rank=0, store=None, **options):
    """The engine's `log` is the plug-in's line. Several ranks meet at the file `store`."""
    load_plugins()
    options = engine_options() | ({"dtype": dtype} if dtype else {}) | options
    logger = logging.getLogger("sglang.bitmill")
    logger.setLevel(logging.INFO)
    # SGLang compiles some small functions, which takes longer than all else.
    with tempfile.TemporaryDirectory() as scratch, torch.compiler.set_stance("force_eager"):
        meeting = {"SGLANG_DISTRIBUTED_INIT_METHOD_OVERRIDE": f"file://{store or Path(scratch, 'store')}"}
        try:
            with (
                mock.patch.dict(os.environ, meeting),
                mock.patch.object(logger, "handle") as log,
                mock.patch.object(model_batch, "get_tokenizer"),
            ):
                arguments = ServerArgs(model_path=str(folder), skip_tokenizer_init=True, **options)
                arguments.resolve_once()
                arguments.check_server_args()
                bench, *_ = model_batch._load_rank_model(arguments, SimpleNamespace(nccl_port=0), rank, rank, False)
            lines = [call.args[0].getMessage() for call in log.call_args_list]
            yield Engine(bench, folder, options["dtype"], "\n".join(lines))
        finally:
            model_batch._SERVED_MODEL_SCOPE.close()
            parallel_state.destroy_model_parallel()
            parallel_state.destroy_distributed_environment()
            reset_context()
            gc.collect()

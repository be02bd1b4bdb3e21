"""Starts vLLM in this process: on a GPU with its graphs on, and else on the CPU. Importing this needs vLLM."""

import gc
import logging
import os
from contextlib import contextmanager
from unittest import mock

import pytest

os.environ.update(VLLM_ENABLE_V1_MULTIPROCESSING="0", VLLM_ALLOW_INSECURE_SERIALIZATION="1")
os.environ.update(VLLM_USE_FLASHINFER_SAMPLER="0", VLLM_CPU_OMP_THREADS_BIND="nobind")
vllm = pytest.importorskip("vllm", reason="no vLLM")

import torch  # noqa: E402
from vllm.distributed import cleanup_dist_env_and_memory  # noqa: E402

from reference import NEW_TOKENS, assert_greedy, assert_near, prompts, reference_logits  # noqa: E402

HAS_GPU = torch.cuda.is_available()
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="no NVIDIA GPU")


def engine_options(compiles=False):
    options = {"max_model_len": 512, "max_num_seqs": 8, "max_num_batched_tokens": 1024, "generation_config": "vllm"}
    options |= {"kv_cache_memory_bytes": 1 << 28, "gpu_memory_utilization": 0.02, "enable_prefix_caching": False}
    if not HAS_GPU:
        # The CPU's own compiler would take minutes, so a graph is traced and then run as it is.
        traced = {"mode": 2, "backend": "eager"} if compiles else {}
        return options | {"enforce_eager": not compiles, "compilation_config": {"custom_ops": ["none"]} | traced}
    graphs = {"mode": 3} if compiles else {"mode": 0, "cudagraph_mode": "FULL_DECODE_ONLY"}
    warmups = dict.fromkeys(("enable_flashinfer_autotune", "enable_cutedsl_warmup", "enable_jit_warmup"), False)
    return options | {"compilation_config": graphs | {"cudagraph_capture_sizes": [1, 4, 8]}, "kernel_config": warmups}


def _record_logits(model):
    compute, model.recorded = model.compute_logits, []

    def compute_logits(*arguments):
        logits = compute(*arguments)
        model.recorded.append(None if logits is None else logits.float().cpu())
        return logits

    model.compute_logits = compute_logits


def _take_logits(model):
    recorded, model.recorded = model.recorded, []
    return recorded


class Engine:
    def __init__(self, llm, folder, dtype, log):
        self.llm, self.folder, self.dtype, self.log = llm, folder, dtype, log
        llm.apply_model(_record_logits)

    def tokens(self, prompts, **options):
        greedy = vllm.SamplingParams(temperature=0, max_tokens=NEW_TOKENS, ignore_eos=True, detokenize=False)
        outputs = self.llm.generate([{"prompt_token_ids": each} for each in prompts], greedy, use_tqdm=False, **options)
        return [list(each.outputs[0].token_ids) for each in outputs]

    def generate(self, prompts, **options):
        """The tokens, and their logits as [prompt, new token, vocabulary]."""
        self.llm.apply_model(_take_logits)
        tokens = self.tokens(prompts, **options)
        return tokens, torch.stack(self.llm.apply_model(_take_logits)[0][:NEW_TOKENS], 1)

    def check(self, twin, kind=None, **sizes):
        """Against transformers on the twin. `kind` is a key of `BOUNDS`."""
        asked = prompts(self.folder, **sizes)
        tokens, logits = self.generate(asked)
        reference = reference_logits(twin, asked, tokens)
        assert_near(logits, reference, kind or self.dtype)
        if not HAS_GPU:
            assert_greedy(tokens, reference, self.dtype)
        return tokens, logits


@contextmanager
def start(folder, dtype=None, *, compiles=False, **options):
    """The engine's `log` is the plug-in's line, where the model is in this process."""
    dtype, llm = dtype or ("bfloat16" if HAS_GPU else "float16"), None
    try:
        with mock.patch.object(logging.getLogger("vllm.bitmill"), "handle") as log:  # vLLM resets handlers as it starts
            llm = vllm.LLM(str(folder), dtype=dtype, skip_tokenizer_init=True, **engine_options(compiles) | options)
        engine = Engine(llm, folder, dtype, "\n".join(call.args[0].getMessage() for call in log.call_args_list))
        yield engine
        engine.llm = None
    finally:
        if llm is not None:
            llm.llm_engine.engine_core.shutdown()
        del llm
        torch.compiler.reset()
        cleanup_dist_env_and_memory()
        gc.collect()

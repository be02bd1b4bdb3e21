"""Two ranks give the tokens that one gives, which are transformers'."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

import pytest
import torch

from sglang_support import start

pytestmark = pytest.mark.skipif(torch.cuda.device_count() == 1, reason="one GPU cannot be two ranks")


@pytest.fixture(scope="module")
def second_rank():
    """One process serves all the cases, since importing SGLang takes longer than they do."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(_wake).result()
        yield pool


def _wake():
    pass


def _run_rank(rank, folder, twin, dtype, options):
    # On a CPU, SGLang would pad the sizes that a GPU's ranks have to cut.
    padding = "sglang.srt.model_executor.model_runner.adjust_config_with_unaligned_cpu_tp"
    with (
        mock.patch(padding, lambda config, *_: config),
        start(folder, dtype, rank=rank, store=folder / "store", tp_size=2, dist_timeout=60, **options) as engine,
    ):
        engine.check(twin)
        engine.reload(folder)
        return engine.check(twin)[0], engine.log


@pytest.mark.parametrize(
    ("kind", "family", "fields", "options"),
    [
        # Each rank's 192 inputs end inside a block.
        ("qwen3_moe", "fp8-block", {"moe_intermediate_size": 384}, {}),
        ("llama", "gptq-act-order", {"num_key_value_heads": 1}, {}),
        ("qwen3_moe", "gptq-act-order", {}, {}),
        ("qwen3", "awq", {"intermediate_size": 384}, {}),
        ("qwen3_moe", "modelopt-nvfp4", {}, {"ep_size": 2}),
        ("qwen2_moe", "compressed-int4", {"head_dim": 64}, {"ep_size": 2}),
        ("qwen3_moe", "compressed-int4", {}, {"attn_dp_size": 2}),
        ("gpt_oss", "mxfp4", {}, {}),
    ],
)
def test_two_ranks(make, second_rank, kind, family, fields, options):
    folder, twin = make(kind, family, **fields)
    dtype = "bfloat16" if kind == "gpt_oss" else None
    second = second_rank.submit(_run_rank, 1, folder, twin, dtype, options)
    tokens, log = _run_rank(0, folder, twin, dtype, options)
    assert second.result() == (tokens, log)
    assert "runs no layer" not in log
    assert "must follow the sum over the ranks" in log

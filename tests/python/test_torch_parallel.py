"""Two real processes over gloo. On a GPU they share it, which NCCL would not allow."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import need_torch
from torch_support import random_layer, torch

# isort: split
import torch_ranks
from bitmill.torch import ColumnParallelLinear


@pytest.fixture(scope="module", params=["cpu", "cuda:0"])
def results(request, tmp_path_factory):
    need_torch(request.param)
    if not (torch.distributed.is_available() and torch.distributed.is_gloo_available()):
        pytest.skip("torch has no gloo")
    file = tmp_path_factory.mktemp("ranks") / "rendezvous"
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}

    def run(rank):
        command = [sys.executable, torch_ranks.__file__, str(rank), "2", str(file), request.param]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=500, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(run, range(2)))


@pytest.mark.parametrize("check", [each.__name__ for each in torch_ranks.CHECKS])
def test_two_processes(check, results):
    outcomes = [each.get(check, "an earlier check failed") for each in results]
    assert outcomes == ["passed", "passed"], "\n".join(outcomes)


def test_a_process_group_is_needed(rng):
    with pytest.raises(RuntimeError, match="init_process_group"):
        ColumnParallelLinear(random_layer(rng)[0].weight)

import os
import sys
from pathlib import Path

import pytest

# Engines report usage and bind public addresses unless they are told not to.
os.environ.update(DO_NOT_TRACK="1", HF_HUB_DISABLE_TELEMETRY="1", GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
os.environ.update(VLLM_NO_USAGE_STATS="1", VLLM_HOST_IP="127.0.0.1", SGLANG_HOST_IP="127.0.0.1", BITMILL_PLUGIN="1")
for variable in ("QUANTIZE", "SKIP", "TABLE", "USE_TABLES", "OVERRIDES", "POLICY", "LOG"):
    os.environ.pop(f"BITMILL_{variable}", None)

# The processes that an engine starts need the tests' modules too.
FOLDER = Path(__file__).parent
sys.path.insert(0, str(FOLDER))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(FOLDER), os.environ.get("PYTHONPATH")]))


@pytest.fixture
def make(tmp_path):
    """Gives a checkpoint and its twin. The real model's width of 576 takes groups of 64."""
    from checkpoints import dense_model, quantized_model

    def make(kind, family, group=None, **fields):
        dense = dense_model(tmp_path / kind, kind, **fields)
        return quantized_model(dense, family, group or (64 if kind == "real" else 128))

    return make

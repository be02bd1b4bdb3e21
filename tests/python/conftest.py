import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import bitmill
from support import FRAMEWORKS, make_framework, need_device

# JAX would otherwise take most of the GPU from the other frameworks.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

# The library reads these when it first needs a route, and so does each process that a test starts.
for variable in ("TABLE", "USE_TABLES", "OVERRIDES", "POLICY", "LOG"):
    os.environ.pop(f"BITMILL_{variable}", None)

settings.register_profile(
    "bitmill", max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("bitmill")


@pytest.fixture(autouse=True)
def _default_routing():
    yield
    bitmill.set_table(None)
    bitmill.use_tables(True)
    bitmill.set_overrides(None)
    bitmill.set_policy("measured")
    bitmill.set_log_level("off")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=["cpu", "cuda:0"])
def device(request):
    return need_device(request.param)


@pytest.fixture
def gpu():
    return need_device("cuda:0")


@pytest.fixture(params=FRAMEWORKS)
def framework(request):
    """Each kind of array, on each device where it exists."""
    return make_framework(request.param)

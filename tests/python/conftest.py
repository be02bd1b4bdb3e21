import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from support import FRAMEWORKS, make_framework, need_device

# JAX would otherwise take most of the GPU from the other frameworks.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

settings.register_profile(
    "bitmill", max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("bitmill")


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

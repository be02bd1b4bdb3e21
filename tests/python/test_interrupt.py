"""A signal's handler can end a long product on the CPU, as Python's own does for Ctrl-C."""

import signal

import numpy as np
import pytest

import bitmill
from support import assert_same_bits, normal

TOKENS, SIZE = 8192, 4096  # over a hundred billion products, so that the signal comes long before the end


@pytest.fixture
def alarm():
    """Sends a signal soon, to a handler."""

    def start(handler):
        signal.signal(signal.SIGVTALRM, handler)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)

    bitmill.set_threads(2)
    yield start
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    bitmill.set_threads(0)


@pytest.fixture(scope="module")
def weight():
    return bitmill.quantize(normal(np.random.default_rng(0), (SIZE, SIZE)) / 64, "int4-g128")


@pytest.mark.parametrize("operation", ["matmul", "moe"])
def test_ctrl_c_ends_a_product_and_the_next_one_is_right(alarm, weight, rng, operation):
    x, out = np.broadcast_to(normal(rng, (1, SIZE)), (TOKENS, SIZE)), np.full((TOKENS, SIZE), np.nan, np.float16)
    experts = bitmill.Experts(None, [weight] * 2, [weight] * 2, activation="relu2")
    ids, shares = (np.arange(TOKENS)[:, None] > 0).astype(np.int32), np.ones((TOKENS, 1), np.float32)

    def run(m, out=None):  # The caller's own thread soon has no expert left, and only waits.
        if operation == "matmul":
            return bitmill.matmul(x[:m], weight, out=out)
        return bitmill.moe(x[:m], experts, ids[:m], shares[:m], out=out)

    before = run(2)
    alarm(signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        run(TOKENS, out)
    assert np.isnan(out[-1]).all()
    assert_same_bits(run(2), before)


def test_a_handler_that_returns_lets_the_product_finish(alarm, weight, rng):
    x, seen = np.broadcast_to(normal(rng, (1, SIZE)), (TOKENS // 4, SIZE)), []
    alarm(lambda *_: seen.append(bitmill.matmul(x[:1], weight)))
    y = bitmill.matmul(x, weight)
    assert_same_bits(y, np.broadcast_to(seen[0], y.shape))

"""Results and residuals in float32. Small integers make every sum exact, so the bits must be the true ones."""

import io
import pickle

import numpy as np
import pytest

import bitmill
from support import assert_same_bits, need_torch, to_torch

N, K = 72, 256


def exact_case(rng, m, device):
    """x, a weight, and their product, which neither 16-bit type could hold."""
    x, codes = rng.integers(0, 100, (m, K)), rng.integers(0, 8, (N, K), np.int8)
    w = bitmill.Weight.from_codes("int4-g128", codes, np.ones((N, 2), np.float32), device=device)
    return x.astype("bfloat16"), w, np.float32(x @ codes.T)


@pytest.mark.parametrize("m", [1, 40])
def test_matmul_keeps_every_bit(rng, framework, m):
    x, w, y = exact_case(rng, m, framework.device)
    x, residual = framework.array(x.astype("float16")), rng.integers(0, 100, (m, N)).astype("float32")
    assert_same_bits(bitmill.matmul(x, w, out_dtype="float32"), y)
    assert_same_bits(bitmill.matmul(x, w, residual=framework.array(residual), out_dtype=np.float32), y + residual)
    assert_same_bits(bitmill.matmul(x, w, residual=framework.array(residual - y)), residual.astype("float16"))


def test_out_may_be_a_float32_residual_and_other_types_are_refused(rng, device):
    x, w, y = exact_case(rng, 3, device)
    x, out = bitmill.to_device(x, device), bitmill.to_device(y.copy(), device)
    assert_same_bits(bitmill.matmul(x, w, out=out, residual=out), 2 * y)
    with pytest.raises(TypeError, match="out_dtype is 'float16'; pass bfloat16 or float32"):
        bitmill.matmul(x, w, out_dtype="float16")
    with pytest.raises(TypeError, match="out has type float32 and out_dtype is bfloat16"):
        bitmill.matmul(x, w, out=out, out_dtype="bfloat16")


@pytest.mark.parametrize("bias_type", ["float16", "bfloat16", "float32"])
def test_scaled_mm_takes_any_bias(rng, device, bias_type):
    a, w, bias = rng.integers(0, 4, (5, K)), rng.integers(0, 4, (N, K)), rng.integers(0, 100, N)
    one, codes = np.ones(1, np.float32), "float8_e4m3fn"
    arrays = a.astype(codes), w.T.astype(codes), 1024 * one, one, bias.astype(bias_type)
    *factors, given = (bitmill.to_device(each, device) for each in arrays)
    assert_same_bits(bitmill.scaled_mm(*factors, "float32", given), np.float32(1024 * a @ w.T + bias))


@pytest.mark.parametrize("way", ["eager", "compiled", "exported"])
def test_torch_calls_and_layers(rng, device, way):
    torch = need_torch(device)
    from bitmill.torch import Linear, PackedWeight, matmul

    x, w, y = exact_case(rng, 3, device)

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.head, self.w = Linear(w, out_dtype=torch.float32), PackedWeight(w)

        def forward(self, x):
            return matmul(x, self.w, residual=self.head(x), out_dtype="float32") + 1

    model, x = Model(), to_torch(x, device)
    if way == "compiled":
        model = torch.compile(model, backend="aot_eager", fullgraph=True)
    if way == "exported":
        torch.export.save(torch.export.export(model, (x,)), file := io.BytesIO())
        model = torch.export.load(io.BytesIO(file.getvalue())).module()
    assert_same_bits(model(x), 2 * y + 1)


def test_a_layer_keeps_its_output_type(rng, device):
    need_torch(device)
    from bitmill.torch import Linear

    x, w, y = exact_case(rng, 3, device)
    layer = Linear(w, out_dtype="float32")
    for twin in (Linear.from_state_dict(layer.state_dict(), device=device), pickle.loads(pickle.dumps(layer))):
        assert_same_bits(twin(to_torch(x, device)), y)
    with pytest.raises(TypeError, match="out_dtype is 'float16'; pass float32"):
        Linear(w, out_dtype="float16")

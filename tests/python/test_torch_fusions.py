"""The fusions and `invariant` in torch code: eager, compiled, captured and copied."""

import copy
import gc
import pickle
from types import SimpleNamespace

import pytest

import bitmill
from support import assert_same_bits, need_torch
from torch_support import CountingBackend, Linear, assert_fused, compiled, new_graph, random_layer, tensor, torch

# isort: split
from bitmill.torch import PackedWeight, matmul

HIDDEN, INNER = 160, 96


class Mlp(torch.nn.Module):
    def __init__(self, rng, device):
        super().__init__()
        need_torch(device)
        shapes = (INNER, HIDDEN), (INNER, HIDDEN), (HIDDEN, INNER)
        gate, up, down = (bitmill.quantize(tensor(rng, shape, device) / 8, "int4-g32") for shape in shapes)
        self.values = torch.stack([gate.dequantize(), up.dequantize()], 1).flatten(0, 1), down.dequantize()
        self.gate_up, self.down = PackedWeight(bitmill.gated(gate, up, "gelu")), PackedWeight(down)
        self.gamma = torch.nn.Parameter(tensor(rng, HIDDEN, device), requires_grad=False)

    def forward(self, x):
        return matmul(matmul(x, self.gate_up, norm=(self.gamma, 1e-5)), self.down, residual=x)

    def check(self, x):
        """Each product against its own bound, and the second on the very input that it had."""
        inner = matmul(x, self.gate_up, norm=(self.gamma, 1e-5))
        assert_fused(inner, x, self.values[0], gamma=self.gamma, epsilon=1e-5, gate="gelu")
        assert_fused(self(x), inner, self.values[1], residual=x)


@pytest.mark.parametrize("shape", [(1, HIDDEN), (2, 20, HIDDEN)])
def test_a_fused_block_is_within_its_bounds(shape, device, rng):
    mlp, x = Mlp(rng, device), tensor(rng, shape, device)
    mlp.check(x)
    mlp.check(x.mT.contiguous().mT)


@pytest.mark.parametrize("m", [1, 40])
def test_a_gate_keeps_its_limit_however_it_is_called(m, device, rng):
    need_torch(device)
    sides = [bitmill.quantize(tensor(rng, (INNER, HIDDEN), device), "int4-g32") for _ in range(2)]
    w, x = bitmill.gated(*sides, "gpt_oss", limit=7), tensor(rng, (m, HIDDEN), device)
    gate, up = bitmill.matmul(x, w.weight, out_dtype="float32").view(m, -1, 2).unbind(2)
    gate, y = gate.clamp(max=7), bitmill.matmul(x, w)
    torch.testing.assert_close(y, (gate * torch.sigmoid(1.702 * gate) * (up.clamp(-7, 7) + 1)).to(y.dtype))
    packed = PackedWeight(w)
    for each in (packed, copy.deepcopy(packed), pickle.loads(pickle.dumps(packed))):
        assert_same_bits(matmul(x, each), y)
    assert_same_bits(compiled(lambda x: matmul(x, packed))(x), y)
    assert w.to("cpu").limit == 7
    with pytest.raises(ValueError, match="limit is -7"):
        bitmill.gated(*sides, limit=-7)


@pytest.mark.parametrize("is_current", [True, False])
def test_a_call_gives_its_workspace_back_even_if_it_fails(is_current, gpu, rng, monkeypatch):
    mlp, x = Mlp(rng, gpu), tensor(rng, (40, HIDDEN), gpu)
    if not is_current:  # as for a weight on another GPU than the current one
        stream = torch._C._cuda_getCurrentRawStream
        elsewhere = SimpleNamespace(_cuda_getDevice=lambda: -1, _cuda_getCurrentRawStream=stream)
        monkeypatch.setattr("bitmill.torch.direct._C", elsewhere)
    gc.collect()
    before = torch.cuda.memory_allocated()
    mlp.check(x)
    with pytest.raises(ValueError, match="residual has shape"):
        matmul(x, mlp.gate_up, residual=x)
    gc.collect()
    assert torch.cuda.memory_allocated() == before


@pytest.mark.parametrize("backend", ["aot_eager", "inductor"])
def test_compiled_it_gives_the_same_bits_at_any_m(backend, device, rng):
    mlp = Mlp(rng, device)
    fast = compiled(mlp, backend, dynamic=True)
    assert_same_bits(fast(x := tensor(rng, (5, HIDDEN), device)), mlp(x))
    with torch.compiler.set_stance("fail_on_recompile"):
        assert_same_bits(fast(x := tensor(rng, (40, HIDDEN), device)), mlp(x))


def test_one_graph_of_two_operators_serves_every_block(rng):
    backend, x = CountingBackend(), tensor(rng, (3, HIDDEN))
    run = compiled(lambda mlp, x: mlp(x), backend)
    for mlp in (Mlp(rng, "cpu") for _ in range(3)):
        assert_same_bits(run(mlp, x), mlp(x))
    assert [graph.code.count("bitmill.matmul") for graph in backend.graphs] == [2]


def test_a_graph_replays_it_on_new_tokens(gpu, rng):
    mlp, x = Mlp(rng, gpu), tensor(rng, (2, HIDDEN), gpu)
    mlp(x)
    with torch.cuda.graph(graph := new_graph()):
        y = mlp(x)
    x.copy_(tensor(rng, (2, HIDDEN), gpu))
    graph.replay()
    assert_same_bits(y, mlp(x))


def test_copies_keep_the_gate(rng):
    mlp, x = Mlp(rng, "cpu"), tensor(rng, (3, HIDDEN))
    for twin in (copy.deepcopy(mlp), pickle.loads(pickle.dumps(mlp))):
        assert "gelu" in repr(twin.gate_up)
        assert_same_bits(twin(x), mlp(x))


def test_a_gamma_that_requires_a_gradient_fails_only_the_backward_pass(rng):
    mlp, x = Mlp(rng, "cpu"), tensor(rng, (3, HIDDEN))
    expected = mlp(x)
    y = mlp.requires_grad_()(x)
    assert_same_bits(y.detach(), expected)
    with pytest.raises(RuntimeError, match="bitmill has no backward pass"):
        y.sum().backward()


def test_an_invariant_layer(device, rng):
    layer, _ = random_layer(rng, device, k=3080, invariant=True)
    x = tensor(rng, (40, 3080), device)
    assert_same_bits(layer(x[-1:]), layer(x)[-1:])
    assert_same_bits(compiled(layer)(x), bitmill.matmul(x, layer.weight, layer.bias, invariant=True))
    assert "invariant=True" in repr(layer)
    with pytest.raises(TypeError, match="invariant is 'yes'"):
        Linear(layer.weight, invariant="yes")


def test_operands_must_be_tensors(rng):
    mlp, x = Mlp(rng, "cpu"), tensor(rng, (3, HIDDEN))
    with pytest.raises(TypeError, match="norm's gamma is of type list; pass a torch tensor"):
        matmul(x, mlp.gate_up, norm=([1.0] * HIDDEN, 0))
    with pytest.raises(TypeError, match="residual is of type float; pass a torch tensor"):
        matmul(x, mlp.gate_up, residual=1.0)

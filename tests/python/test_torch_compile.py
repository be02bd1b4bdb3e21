import copy
import gc

import pytest

import bitmill
from support import assert_product, assert_same_bits, need_torch
from torch_support import (
    FP8,
    NVFP4,
    CountingBackend,
    Linear,
    act_order_weight,
    compiled,
    new_graph,
    random_layer,
    tensor,
    torch,
)

# isort: split
from bitmill.torch import PackedWeight, matmul, quantize_activations, scaled_mm

BACKENDS = ["aot_eager", "inductor"]


def three_layers(rng, device):
    """A weight-only, an act-order and a W8A8 one, with an exact operation between them."""
    first = random_layer(rng, device, NVFP4, n=128)[0]
    second = Linear(act_order_weight(rng, n=160)[0]).to(device)
    third = random_layer(rng, device, FP8, activations="fp8", activation_scale=0.05)[0]
    return torch.nn.Sequential(first, torch.nn.ReLU(), second, third)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_compiled_model_gives_the_same_bits_at_any_m(backend, device, rng):
    model = three_layers(rng, device)
    fast = compiled(model, backend, dynamic=True)
    assert_same_bits(fast(x := tensor(rng, (5, 160), device)), model(x))
    with torch.compiler.set_stance("fail_on_recompile"):
        for m in (2, 17, 300):
            assert_same_bits(fast(x := tensor(rng, (m, 160), device)), model(x))
    for m in (1, 0):  # which torch always compiles apart
        assert_same_bits(fast(x := tensor(rng, (m, 160), device)), model(x))


@pytest.mark.parametrize("dynamic", [None, True])
def test_one_graph_serves_every_layer_of_a_shape(dynamic, device, rng):
    backend = CountingBackend()
    run = compiled(lambda layer, x: layer(x), backend, dynamic=dynamic)
    x = tensor(rng, (3, 160), device)
    for _ in range(12):
        layer, values = random_layer(rng, device)
        assert_product(run(layer, x), x, values, layer.bias)
    assert len(backend.graphs) == 1
    assert "bitmill.matmul" in backend.graphs[0].code
    layer, values = random_layer(rng, device, NVFP4)
    assert_product(run(layer, x), x, values, layer.bias)


def test_a_compiled_layer_follows_its_weight(device, rng):
    layer, _ = random_layer(rng, device)
    fast, x = compiled(layer), tensor(rng, (3, 160), device)
    fast(x)
    for assign in (False, True):
        other, values = random_layer(rng, device)
        layer.load_state_dict(other.state_dict(), assign=assign)
        assert_product(fast(x), x, values, other.bias)
    twin = copy.deepcopy(layer)
    del layer, fast
    gc.collect()
    assert_product(compiled(twin)(x), x, values, other.bias)


def test_layers_that_share_a_weight_outlive_each_other(rng):
    layer, values = random_layer(rng)
    x = tensor(rng, (3, 160))
    kept = Linear(layer.weight)
    del layer
    gc.collect()
    assert_product(compiled(kept)(x), x, values)


@pytest.mark.parametrize("backend", BACKENDS)
def test_only_the_backward_pass_of_a_compiled_model_fails(backend, device, rng):
    layer, values = random_layer(rng, device)
    x = tensor(rng, (3, 160), device).requires_grad_()
    y = compiled(layer, backend, dynamic=True)(x)
    assert_product(y, x, values, layer.bias)
    with pytest.raises(RuntimeError, match="bitmill has no backward pass"):
        y.sum().backward()


def test_compiled_under_inference_mode_and_autocast(device, rng):
    layer, values = random_layer(rng, device, dtype="float32")
    x = tensor(rng, (2, 3, 160), device, "float32")
    with torch.inference_mode(), torch.autocast(x.device.type, torch.bfloat16):
        assert_product(compiled(layer)(x), x.bfloat16(), values, layer.bias.bfloat16())


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::torch.jit.TracerWarning")
def test_other_tracers_see_the_product(rng):
    from torch.fx.experimental.proxy_tensor import make_fx

    layer, values = random_layer(rng)
    example, x = tensor(rng, (3, 160)), tensor(rng, (3, 160))
    w, bias = PackedWeight(layer.weight), layer.bias.detach()
    for traced in (make_fx(layer)(example), torch.jit.trace(lambda x: matmul(x, w, bias), example)):
        assert_product(traced(x), x, values, bias)


def w8a8(x, codes, scales, bias, **options):
    a, scale_a = quantize_activations(x, **options)
    return scaled_mm(a, codes.t(), scale_a, scales, x.dtype, bias)


def w8a8_operands(rng, device, kind):
    codes, bias = tensor(rng, (144, 272), device).to(torch.float8_e4m3fn), tensor(rng, 144, device)
    scales = tensor(rng, (3, 2) if kind == "blocks" else (1, 144), device, "float32").abs()
    options = {"tokens": {}, "blocks": {"group": 128}, "static": {"static_scale": torch.tensor([0.02], device=device)}}
    return (codes, scales, bias), options[kind]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("kind", ["tokens", "blocks", "static"])
def test_scaled_mm_and_its_quantizer(kind, backend, device, rng):
    (codes, scales, bias), options = w8a8_operands(rng, device, kind)
    fast = compiled(w8a8, backend, dynamic=True)
    for m in (5, 33):
        x = tensor(rng, (2, m, 272), device)
        a, scale_a = bitmill.quantize_activations(x, **options)
        expected = bitmill.scaled_mm(a, codes.t(), scale_a, scales, x.dtype, bias)
        assert_same_bits(w8a8(x, codes, scales, bias, **options), expected)
        assert_same_bits(fast(x, codes, scales, bias, **options), expected)


def test_scaled_mm_on_int8_with_zero_points(device, rng):
    def run(x, w, scales, azp):
        a, scale_a = quantize_activations(x, out_dtype=torch.int8)
        return scaled_mm(a, w.t(), scale_a, scales, x.dtype, azp=azp, azp_adj=w.sum(1, dtype=torch.int32))

    x, w = tensor(rng, (5, 272), device), (tensor(rng, (144, 272), device) * 20).to(torch.int8)
    scales, azp = tensor(rng, 144, device, "float32").abs() / 64, torch.arange(5, dtype=torch.int32, device=device)
    assert_same_bits(compiled(run)(x, w, scales, azp), run(x, w, scales, azp))
    assert not torch.equal(run(x, w, scales, azp), run(x, w, scales, azp * 0))


@pytest.mark.parametrize("kind", ["tokens", "static"])
def test_scaled_mm_refuses_only_a_backward_pass(kind, rng):
    operands, options = w8a8_operands(rng, "cpu", kind)
    x = tensor(rng, (3, 272)).requires_grad_()
    for run in (w8a8, compiled(w8a8)):
        y = run(x, *operands, **options)
        assert_same_bits(y, w8a8(x.detach(), *operands, **options))
        with pytest.raises(RuntimeError, match="no backward pass"):
            y.sum().backward()


def test_the_operators_describe_their_results(device, rng):
    w, x = PackedWeight(random_layer(rng, device)[0].weight), tensor(rng, (160, 3), device).t()
    (codes, scales, bias), _ = w8a8_operands(rng, device, "tokens")
    a, scale_a = quantize_activations(tensor(rng, (3, 272), device))
    for operator, arguments in (
        (
            torch.ops.bitmill.matmul,
            (x, w.packed_bytes, w._layout, None, None, None, False, None, 0.0, None, None, False),
        ),
        (torch.ops.bitmill.scaled_mm, (a, codes.t(), scale_a, scales, torch.bfloat16, bias, False)),
        (torch.ops.bitmill.quantize, (x, None, None)),
        (torch.ops.bitmill.quantize, (x, 128, None)),
        (torch.ops.bitmill.quantize, (x, None, scale_a[0])),
    ):
        real = operator.default(*arguments)
        traced = operator.default(*(each.to("meta") if torch.is_tensor(each) else each for each in arguments))
        for one, other in zip(*((each if isinstance(each, tuple) else [each]) for each in (real, traced)), strict=True):
            assert (one.shape, one.stride(), one.dtype) == (other.shape, other.stride(), other.dtype)


def test_mistakes_are_explained(rng):
    layer, _ = random_layer(rng)
    w, x = PackedWeight(layer.weight), tensor(rng, (3, 160))
    with pytest.raises(TypeError, match=r"w is of type Weight; pass bitmill.torch.PackedWeight\(weight\)"):
        matmul(x, layer.weight)
    with pytest.raises(TypeError, match="activation_scale is of type float; pass a torch tensor"):
        matmul(x, w, activations="fp8", activation_scale=0.5)
    with pytest.raises(TypeError, match="out_dtype is 'int8'"):
        scaled_mm(x, x, x, x, "int8")
    with pytest.raises(ValueError, match="the weight has K = 160"):
        compiled(layer)(x[:, 1:])


def test_compiled_code_may_ask_whether_a_weight_is_a_tensor(rng):
    layer, values = random_layer(rng)
    x = tensor(rng, (3, 160))
    run = compiled(lambda x: x if isinstance(layer.weight, torch.Tensor) else layer(x))
    assert_product(run(x), x, values, layer.bias)


def test_inductors_own_graphs_serve_many_layers(gpu, rng):
    need_torch(gpu)
    models = [three_layers(rng, gpu) for _ in range(3)]
    run = compiled(lambda model, x: model(x), "inductor", mode="reduce-overhead")
    with torch.no_grad():
        for model in models * 4:  # it warms up, records and replays
            x = tensor(rng, (4, 160), gpu)
            assert_same_bits(run(model, x).clone(), model(x))


def test_a_compiled_model_is_captured(gpu, rng):
    need_torch(gpu)
    model, x = three_layers(rng, gpu), tensor(rng, (4, 160), gpu)
    fast = compiled(model, "inductor", dynamic=True)
    fast(x)
    graph = new_graph()
    with torch.cuda.graph(graph):
        y = fast(x)
    fast(tensor(rng, (8192, 160), gpu)).fill_(torch.nan)
    x.copy_(tensor(rng, (4, 160), gpu))
    graph.replay()
    assert_same_bits(y, model(x))

import copy
import gc
import io
import pickle
import weakref

import numpy as np
import pytest

import bitmill
from bitmill.cli.samples import VARIANTS
from support import assert_product, assert_same_bits, dequantized, need_torch, run_python
from torch_support import FP8, NVFP4, Linear, act_order_weight, new_graph, random_layer, tensor, torch

SLEEP_CYCLES = 100_000_000  # long enough for anything on another stream to overtake


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_every_format(variant, device, rng):
    for dtype in ("float16", "bfloat16"):
        layer, values = random_layer(rng, device, variant, n=130, k=290, dtype=dtype)
        for m in (1, 17):
            x = tensor(rng, (m, 290), device, dtype)
            assert_product(layer(x), x, values, layer.bias)


@pytest.mark.parametrize("shape", [(160,), (0, 160), (2, 3, 160), (2, 0, 160), (300, 160)])
def test_any_leading_dimensions(shape, device, rng):
    layer, values = random_layer(rng, device)
    x = tensor(rng, shape, device)
    assert_product(layer(x), x, values, layer.bias)


def test_strided_and_misaligned_inputs(device, rng):
    layer, values = random_layer(rng, device)
    for x in (
        tensor(rng, (5, 192), device)[:, :160],
        tensor(rng, (160, 5), device).t(),
        tensor(rng, (3, 2, 160), device).transpose(0, 1),
        tensor(rng, 801, device)[1:].view(5, 160),
        tensor(rng, 160, device).expand(4, 160),
    ):
        assert_product(layer(x), x, values, layer.bias)


def test_a_lazily_negated_input(rng):
    layer, values = random_layer(rng, dtype="float32", k=1)
    number = torch.tensor([[1 + 2j]], dtype=torch.complex64)
    assert_product(layer(number.conj().imag), -number.imag, values, layer.bias)


def test_act_order(device, rng):
    weight, values = act_order_weight(rng)
    x = tensor(rng, (5, 128), device)
    assert_product(Linear(weight).to(device)(x), x, values)


def test_hard_cases(device, rng):
    need_torch(device)
    sixes, largest = np.full((4, 4096), 7, np.uint8), np.full((4, 256), 0x7E, np.uint8)
    wide = Linear(bitmill.Weight.from_codes("nvfp4", sixes, largest, global_scale=2.0**-12, device=device))
    assert wide(torch.full((17, 4096), 4, dtype=torch.float16, device=device)).unique().tolist() == [10752]

    ones = Linear(bitmill.Weight.from_codes("int4-g128", np.ones((4, 128), np.int8), 1.0, device=device))
    x = torch.full((1, 128), 1024.0, device=device)
    assert (ones(x.bfloat16()) == 131072).all()
    assert ones(x.half()).isposinf().all()

    layer, _ = random_layer(rng, device, FP8, activations="fp8")
    x = tensor(rng, (64, 160), device)
    x[8:] = 0
    padded = layer(x)
    assert torch.equal(padded[8], layer.bias)
    x[8:] = torch.nan
    assert_same_bits(layer(x)[:8], padded[:8])


@pytest.mark.parametrize("options", [{"activations": "fp8-token"}, {"activations": "fp8", "activation_scale": 0.013}])
def test_fp8_activations(options, device, rng):
    layer, _ = random_layer(rng, device, FP8, **options)
    x = tensor(rng, (5, 160), device)
    assert_same_bits(layer(x), bitmill.matmul(x, layer.weight, layer.bias, **options))
    assert not torch.equal(layer(x), bitmill.matmul(x, layer.weight, layer.bias))


def test_from_a_dense_layer(device, rng):
    x = tensor(rng, (3, 96), device)
    dense = torch.nn.Linear(96, 40, device=device, dtype=torch.bfloat16)
    layer = Linear.from_linear(dense, "int8-g32")
    assert (layer.in_features, layer.out_features, layer.weight.device) == (96, 40, device)
    assert_product(layer(x), x, dequantized(bitmill.quantize(dense.weight, "int8-g32")), dense.bias.detach())
    assert layer.bias.data_ptr() != dense.bias.data_ptr()
    assert repr(layer) == "Linear(in_features=96, out_features=40, bias=True, format='int8-g32')"
    assert [each.nbytes for each in layer.buffers()] == [layer.weight.nbytes, 0]


@pytest.mark.parametrize(
    "cast",
    [
        lambda layer: layer.half(),
        lambda layer: layer.to(torch.float16),
        lambda layer: layer.double().to("cpu", torch.float16),
        lambda layer: layer.type(torch.float16),
        lambda layer: torch.nn.Sequential(layer).half().share_memory(),
    ],
)
def test_a_cast_changes_only_the_bias(cast, rng):
    layer, values = random_layer(rng, variant=FP8, activations="fp8", activation_scale=0.013)
    before, weight = layer.state_dict(), layer.weight
    cast(layer)
    assert (layer.bias.dtype, layer.packed_bytes.data_ptr()) == (torch.float16, weight.data_ptr())
    assert layer.weight is weight
    for key, each in layer.state_dict().items():
        if key != "bias":
            assert_same_bits(each, before[key])
    assert np.array_equal(dequantized(layer.weight), values.astype(np.float32))
    assert layer(tensor(rng, (2, 160), dtype="float16")).isfinite().all()


def test_a_failed_move_leaves_the_layer_working(rng):
    layer, values = random_layer(rng)
    with pytest.raises((ValueError, RuntimeError, AssertionError)):  # torch's own, for a GPU
        layer.to("cuda:63")
    x = tensor(rng, (2, 160))
    assert_product(layer(x), x, values, layer.bias)


def test_moving_to_a_gpu_and_back(gpu, rng):
    need_torch(gpu)
    layer, _ = random_layer(rng, variant=FP8, activations="fp8", activation_scale=0.013, dtype="float16")
    x = tensor(rng, (3, 160), dtype="float16")
    options = {"activations": "fp8", "activation_scale": 0.013}
    on_gpu = bitmill.matmul(x.cuda(), layer.weight.to(gpu), layer.bias.cuda(), **options).cpu()
    gc.collect()
    expected, before = layer(x), torch.cuda.memory_allocated()
    layer.cuda()
    assert layer.weight.device == str(layer.bias.device) == str(layer.activation_scale.device) == gpu
    assert torch.cuda.memory_allocated() - before >= layer.weight.nbytes
    assert_same_bits(layer(x.cuda()), on_gpu)
    assert_same_bits(layer.cpu()(x), expected)
    assert torch.cuda.memory_allocated() <= before


def through_torch_save(layer, **options):
    file = io.BytesIO()
    torch.save(layer, file)
    return torch.load(io.BytesIO(file.getvalue()), weights_only=False, **options)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda layer: pickle.loads(pickle.dumps(layer)), through_torch_save])
def test_copies_are_equal_and_independent(clone, device, rng):
    layer, _ = random_layer(rng, device, FP8, activations="fp8", activation_scale=0.013)
    x = tensor(rng, (3, 160), device)
    expected, twin = layer(x), clone(layer)
    layer.weight.refill(tensor(rng, (40, 160), device))
    layer.bias.zero_()
    del layer
    assert_same_bits(twin(x), expected)
    assert twin.packed_bytes.data_ptr() == twin.weight.data_ptr()


def test_map_location_moves_a_pickled_weight(gpu, rng):
    layer, values = random_layer(rng, gpu)
    x = tensor(rng, (3, 160))
    assert_product(through_torch_save(layer, map_location="cpu")(x), x, values, layer.bias)


def test_a_layer_frees_its_weight_at_once(rng):
    layer, _ = random_layer(rng, variant=NVFP4)
    weight = weakref.ref(layer.weight)
    storage = torch.multiprocessing.reductions.StorageWeakRef(layer.packed_bytes.untyped_storage())
    gc.disable()
    try:
        del layer
        assert weight() is None
        assert storage.expired()
    finally:
        gc.enable()


def test_inference_works_among_layers_that_require_gradients(device, rng):
    layer, _ = random_layer(rng, device)
    first = torch.nn.Linear(8, 160, device=device, dtype=torch.bfloat16)
    x = tensor(rng, (3, 8), device)
    y = torch.nn.Sequential(first, layer, torch.nn.ReLU(inplace=True))(x)
    assert_same_bits(y, layer(first(x).detach()).relu())
    with pytest.raises(RuntimeError, match="bitmill has no backward pass"):
        y.sum().backward()
    assert first.weight.grad is None


def test_other_ways_to_ask_for_a_gradient(rng):
    layer, _ = random_layer(rng)
    x = tensor(rng, (3, 160))
    with pytest.raises(RuntimeError, match="no backward pass"):
        torch.autograd.grad(layer(x.requires_grad_()).sum(), x)
    x = x.detach()
    with pytest.raises(RuntimeError, match="no backward pass"):
        torch.func.grad(lambda x: layer(x).sum())(x)
    with torch.autograd.forward_ad.dual_level(), pytest.raises(RuntimeError, match="no backward pass"):
        layer(torch.autograd.forward_ad.make_dual(x, x))
    with pytest.raises(RuntimeError, match="no backward pass"):
        layer.requires_grad_()(x).sum().backward()


def test_a_head_trains_on_a_frozen_layer(rng):
    layer, _ = random_layer(rng, dtype="float32")
    head, x = torch.nn.Linear(40, 1), tensor(rng, (1, 160), dtype="float32")
    head(layer(x)).sum().backward()
    assert_same_bits(head.weight.grad, layer(x))  # one token leaves nothing to sum


def test_autocast(device, rng):
    layer, values = random_layer(rng, device, dtype="float32")
    x = tensor(rng, (3, 160), device, "float32")
    with torch.autocast(x.device.type, torch.bfloat16):
        assert_product(layer(x), x.bfloat16(), values, layer.bias.bfloat16())


def test_a_layer_made_in_inference_mode_works_outside_it(rng):
    with torch.inference_mode():
        layer, _ = random_layer(rng)
    other, values = random_layer(rng)
    layer.load_state_dict(other.state_dict())
    x = tensor(rng, (3, 160))
    assert_product(layer(x), x, values, other.bias)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"weight": np.ones((4, 32))}, TypeError, "weight is of type ndarray"),
        ({"bias": True}, TypeError, "bias is True; pass an array of 4 values"),
        ({"bias": np.ones(5, np.float16)}, ValueError, r"bias has shape \(5,\); pass shape \(4,\)"),
        ({"bias": np.ones(4, np.int32)}, TypeError, "bias has type torch.int32"),
        ({"activations": "int4"}, ValueError, "activations is 'int4'"),
        ({"activation_scale": 0.5}, ValueError, "pass 'fp8' or 'int8'"),
        ({"activations": "fp8", "activation_scale": 0.0}, ValueError, "activation_scale is 0.0; pass a positive"),
        ({"activations": "fp8", "activation_scale": np.full(1, np.nan)}, ValueError, "activation_scale is nan"),
        ({"activations": "fp8", "activation_scale": np.ones(2)}, ValueError, "pass one value"),
        ({"activations": "fp8", "activation_scale": "1"}, TypeError, "activation_scale is '1'"),
        ({"fast_accumulation": True}, ValueError, "fast_accumulation is for FP8 activations"),
    ],
)
def test_bad_arguments(arguments, error, message):
    weight = bitmill.quantize(np.ones((4, 32), np.float16), "fp8-channel")
    with pytest.raises(error, match=message):
        Linear(**{"weight": weight, **arguments})


def test_bad_inputs(rng):
    layer, _ = random_layer(rng)
    with pytest.raises(ValueError, match="; it needs an INT4 or INT8 weight"):
        Linear(random_layer(rng, variant=FP8)[0].weight, activations="int8")
    for x, error, message in (
        (tensor(rng, (2, 128)), ValueError, "the weight has K = 160"),
        (tensor(rng, ()), ValueError, r"x has shape \(\); pass x as"),
        (tensor(rng, (2, 160), dtype="float16"), TypeError, "bias has type bfloat16"),
        (torch.ones(2, 160, dtype=torch.int64), TypeError, "x has type int64"),
        (torch.ones(2, 160, device="meta"), ValueError, "x is on meta"),
        (np.ones((2, 160), np.float16), TypeError, "x is of type ndarray; pass a torch tensor"),
    ):
        with pytest.raises(error, match=message):
            layer(x)


def test_a_process_with_live_layers_ends_quietly_and_without_the_compiler():
    run_python("""
import subprocess, sys
program = '''
import sys, torch, bitmill, bitmill.torch
layer = bitmill.torch.Linear.from_linear(torch.nn.Linear(32, 8), "nvfp4")
layer(torch.ones(32))
assert not {"torch._dynamo", "transformers"} & sys.modules.keys()
'''
result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
assert (result.returncode, result.stderr) == (0, ""), result.stderr
""")


@pytest.mark.parametrize("kind", ["plain", "w8a8", "act-order"])
def test_a_side_stream(kind, gpu, rng):
    layer = gpu_layer(kind, rng, gpu)
    source = tensor(rng, (5, 128), gpu)
    expected, x, stream = layer(source), torch.zeros_like(source), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(SLEEP_CYCLES)
        y = layer(x.copy_(source))
    stream.synchronize()
    assert_same_bits(y, expected)


@pytest.mark.parametrize("kind", ["plain", "w8a8", "act-order"])
def test_a_graph_sees_new_inputs_and_a_loaded_state(kind, gpu, rng):
    layer, other = gpu_layer(kind, rng, gpu), gpu_layer(kind, rng, gpu, scale=0.02)
    x, graph = tensor(rng, (4, 128), gpu), new_graph()
    with torch.cuda.graph(graph):
        y = layer(x)
    layer(tensor(rng, (8192, 128), gpu)).fill_(torch.nan)
    x.copy_(tensor(rng, (4, 128), gpu))
    layer.to(gpu).load_state_dict(other.state_dict())
    graph.replay()
    assert_same_bits(y, other(x))


def gpu_layer(kind, rng, gpu, scale=0.013):
    need_torch(gpu)
    if kind == "act-order":
        return Linear(act_order_weight(rng)[0]).to(gpu)
    options = {"activations": "fp8", "activation_scale": scale} if kind == "w8a8" else {}
    return random_layer(rng, gpu, FP8, k=128, **options)[0]

"""A layer's weight is the tensor `packed_bytes`, so whatever torch does to that tensor happens to the weight."""

import copy
import gc
import hashlib
import io
import pickle
import sys

import numpy as np
import pytest

import bitmill
from bitmill.cli.samples import VARIANTS
from support import assert_product, assert_same_bits, dequantized, need_torch, run_python
from torch_support import FP8, NVFP4, Linear, act_order_weight, compiled, new_graph, random_layer, tensor, torch

# isort: split
from torch.func import functional_call, stack_module_state

from bitmill.torch import PackedWeight, matmul


def tensors_of(module):
    return dict(module.named_parameters()) | dict(module.named_buffers())


class Owner(torch.nn.Module):
    def __init__(self, weight):
        super().__init__()
        self.packed = PackedWeight(weight)

    def forward(self, x):
        return matmul(x, self.packed)


@pytest.fixture
def two(device, rng):
    """Two layers of one layout, and an input."""
    return random_layer(rng, device)[0], random_layer(rng, device)[0], tensor(rng, (3, 160), device)


def test_functional_call_swaps_the_weight(two):
    layer, other, x = two
    before = layer(x)
    for call in (functional_call, compiled(lambda *arguments: functional_call(*arguments))):
        assert_same_bits(call(layer, tensors_of(other), (x,)), other(x))
    assert_same_bits(layer(x), before)


def test_functional_call_refuses_what_it_cannot_swap(two, rng):
    layer, other, x = two
    before = layer(x)
    with pytest.raises(AttributeError, match="weight_header is part of a layer's stored form"):
        functional_call(layer, other.state_dict(), (x,))
    with pytest.raises(TypeError, match="weight"):
        functional_call(layer, {"weight": tensor(rng, (40, 160))}, (x,))
    for wrong in (
        random_layer(rng, variant=NVFP4)[0].packed_bytes,
        other.packed_bytes[:-16],
        other.packed_bytes.half(),
    ):
        with pytest.raises(ValueError, match=r"packed_bytes is .* a weight of int4-g32-zeros \[40, 160\] takes"):
            functional_call(layer, {"packed_bytes": wrong}, (x,))
    assert_same_bits(layer(x), before)


def test_bytes_of_the_same_size_and_another_layout_are_refused(rng):
    dense = tensor(rng, (72, 224))
    layer, other = (Linear(bitmill.quantize(dense, "int4-g32", scale_dtype=each)) for each in ("float16", "bfloat16"))
    with pytest.raises(ValueError, match=r"those of .* with bfloat16 scales.* holds .* with float16 scales"):
        functional_call(layer, tensors_of(copy.deepcopy(other)), (dense,))


def test_assigning_a_state_leaves_the_old_tensors_alone(device, rng):
    layer, other = (random_layer(rng, device, dtype=dtype)[0] for dtype in ("bfloat16", "float16"))
    x = tensor(rng, (3, 160), device)
    before, old = layer(x), layer.state_dict()
    layer.load_state_dict(other.state_dict(), assign=True)
    assert_same_bits(layer(x.half()), other(x.half()))
    layer.load_state_dict(old, assign=True)
    assert_same_bits(layer(x), before)


def test_a_state_of_buffers_never_loads_by_half(two):
    layer, other, x = two
    before = layer(x)
    with pytest.raises(RuntimeError, match="weight_header is missing"):
        layer.load_state_dict(tensors_of(other), strict=False)
    assert_same_bits(layer(x), before)


def test_an_ensemble_under_vmap(two):
    *layers, x = two
    blank = copy.deepcopy(layers[0]).to("meta")
    ys = torch.vmap(lambda state: functional_call(blank, state, (x,)))(stack_module_state(layers))
    assert_same_bits(ys, torch.stack([layer(x) for layer in layers]))


@pytest.mark.parametrize(
    "reload",
    [
        lambda layer, new: layer.packed_bytes.copy_(new),
        lambda layer, new: setattr(layer, "packed_bytes", new.clone()),
        lambda layer, new: setattr(layer, "packed_bytes", torch.nn.Parameter(new.clone(), requires_grad=False)),
        lambda layer, new: setattr(layer.packed_bytes, "data", new.clone()),
        lambda layer, new: layer._buffers.update(packed_bytes=new.clone()),
        lambda layer, new: torch.utils.swap_tensors(layer.packed_bytes, new.clone()),
    ],
)
def test_new_bytes_are_a_new_weight(reload, two):
    layer, other, x = two
    kept = layer.weight
    layer(x)
    reload(layer, other.packed_bytes)
    layer.bias.copy_(other.bias)
    assert_same_bits(layer(x), other(x))
    assert np.array_equal(dequantized(layer.weight), dequantized(other.weight))
    assert kept.shape == (40, 160)


def test_replaced_bytes_are_freed(two):
    layer, other, x = two
    layer.packed_bytes = layer.packed_bytes.clone()
    assert layer(x).shape[-1] == layer.weight.shape[0]
    storage = torch.multiprocessing.reductions.StorageWeakRef(layer.packed_bytes.untyped_storage())
    layer.packed_bytes = other.packed_bytes
    assert storage.expired()


def test_a_storage_that_is_freed_and_restored(device, rng):
    weight = bitmill.quantize(tensor(rng, (40, 160), device), "nvfp4")
    layer, x = Linear(weight), tensor(rng, (3, 160), device)
    before, saved, storage = layer(x), layer.packed_bytes.to("cpu", copy=True), layer.packed_bytes.untyped_storage()
    storage.resize_(0)
    for use in (lambda: layer(x), lambda: bitmill.matmul(x, weight)):
        with pytest.raises(ValueError, match="the storage of packed_bytes has been freed"):
            use()
    storage.resize_(len(saved))
    layer.packed_bytes.copy_(saved)
    assert_same_bits(layer(x), before)
    assert_same_bits(bitmill.matmul(x, weight), before)


@pytest.mark.parametrize("convert", [np.asarray, torch.as_tensor])
def test_a_weight_stays_shared_when_its_storage_moves(convert, rng):
    dense = rng.standard_normal((2, 40, 160), np.float32)
    weight = bitmill.quantize(convert(dense[0]), "int8-g32")
    layer, x = Linear(weight).share_memory(), tensor(rng, (3, 160))
    assert layer.packed_bytes.is_shared()
    assert layer.weight is weight
    weight.refill(dense[1])
    assert_same_bits(layer(x), bitmill.matmul(x, bitmill.quantize(dense[1], "int8-g32")))
    del weight
    assert type(layer.weight.dequantize()) is type(convert(dense))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_another_process_loads_into_shared_memory(method, tmp_path):
    program = tmp_path / "program.py"
    program.write_text(f"""
import torch, bitmill.torch

def make(seed):
    torch.manual_seed(seed)
    return bitmill.torch.Linear.from_linear(torch.nn.Linear(64, 8), "int4-g32")

def load(layer):
    layer.load_state_dict(make(1).state_dict())

if __name__ == "__main__":
    torch.set_num_threads(1)
    layer, x = make(0).share_memory(), torch.ones(64)
    child = torch.multiprocessing.get_context({method!r}).Process(target=load, args=(layer,))
    child.start()
    child.join()
    assert child.exitcode == 0 and torch.equal(layer(x), make(1)(x))
""")
    run_python(f"import subprocess; subprocess.run([{sys.executable!r}, {str(program)!r}], check=True, timeout=300)")


@pytest.mark.parametrize("assign", [False, True])
def test_a_layer_comes_back_from_the_meta_device(assign, device, rng):
    x = tensor(rng, (3, 128), device)
    layer = Linear(act_order_weight(rng)[0], tensor(rng, 24)).to(device)
    before, state = layer(x), copy.deepcopy(layer.state_dict())
    assert "format='int4-g32'" in repr(layer.to("meta"))
    with pytest.raises(ValueError, match="packed_bytes is on meta"):
        layer(x)
    (layer if assign else layer.to_empty(device=device)).load_state_dict(state, assign=assign)
    assert_same_bits(layer.to(device)(x), before)


def test_any_bytes_are_safe_to_multiply_by(device, rng):
    x = tensor(rng, (3, 128), device)
    layer = Linear(act_order_weight(rng)[0]).to(device)
    layer.packed_bytes[-4 * 128 :] = 0x7F  # every column's input
    assert not layer(x).any()
    assert not dequantized(layer.weight).any()


def test_an_exported_graph_carries_its_weights(device, rng, tmp_path):
    model = torch.nn.Sequential(random_layer(rng, device, NVFP4, n=128)[0], Linear(act_order_weight(rng)[0])).to(device)
    x = tensor(rng, (3, 160), device)
    torch.export.save(torch.export.export(model, (x,)), tmp_path / "model.pt2")
    expected = model(x)
    for each in model.buffers():
        each.zero_()
    assert_same_bits(torch.export.load(tmp_path / "model.pt2").module()(x), expected)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("wrap", [torch.nn.Sequential, lambda layer: Owner(layer.weight)], ids=["Linear", "Owner"])
def test_an_exported_modules_state_moves_the_weight(wrap, strict, two, tmp_path):
    *layers, x = two
    first, second = (torch.export.export(wrap(layer), (x,), strict=strict) for layer in layers)
    torch.export.save(second, tmp_path / "second.pt2")
    module = first.module()
    module.load_state_dict(torch.export.load(tmp_path / "second.pt2").module().state_dict())
    assert_same_bits(module(x), wrap(layers[1])(x))


def test_an_exported_module_refuses_a_state_that_it_would_misread(rng):
    dense = tensor(rng, (72, 224))
    layer, other = (Linear(bitmill.quantize(dense, "int4-g32", scale_dtype=each)) for each in ("float16", "bfloat16"))
    first, second = (torch.export.export(each, (dense,)).module() for each in (layer, other))
    with pytest.raises(RuntimeError, match="size mismatch for packed_layout"):
        first.load_state_dict(second.state_dict(), strict=False)
    with pytest.raises(RuntimeError, match=r"Missing key.*packed_bytes"):
        second.load_state_dict(other.state_dict())
    with pytest.raises(RuntimeError, match="weight_header is missing"):
        other.load_state_dict(second.state_dict(), strict=False)


def test_a_state_with_keep_vars_has_the_buffers_and_loads(two):
    layer, other, x = two
    state = other.state_dict(keep_vars=True)
    assert state["packed_bytes"] is other.packed_bytes
    layer.load_state_dict(state)
    assert_same_bits(layer(x), other(x))


def test_a_graph_of_another_packing_is_refused(rng):
    layer, _ = random_layer(rng)
    layout = layer._layout.replace("packing 1", "packing 0")
    options = None, None, None, False, None, 0.0, None, None, False
    with pytest.raises(ValueError, match=r"reads packing 1; export the model again"):
        torch.ops.bitmill.matmul.default(tensor(rng, 160), layer.packed_bytes, layout, *options)


def test_packed_bytes_change_only_with_their_version():
    """Exported graphs keep these bytes. To change them, raise kPackingVersion, and then this digest."""
    digest = hashlib.sha256()
    dense = (np.arange(70 * 300, dtype=np.float32) % 23 - 9).reshape(70, 300) * (1 + np.arange(70, dtype="f")[:, None])
    for format in ("int4-g32-zeros", "int8-channel", "fp8-block", "fp8-g32", "nvfp4", "mxfp4"):
        weight = bitmill.quantize(dense, format)
        for each in (weight, weight[:, 5:]):
            digest.update(Linear(each).packed_bytes.numpy())
    assert (bitmill._core.PACKING_VERSION, digest.hexdigest()[:16]) == (1, "0ad5ae9687ee73d2")


def test_a_packed_weight_belongs_to_the_module_that_holds_it(device, rng):
    (layer, values), (other, other_values) = random_layer(rng), random_layer(rng)
    owner, x = Owner(layer.weight).to(device).half(), tensor(rng, (3, 160), device)
    assert not owner.state_dict()
    owner.load_state_dict({})
    assert_product(owner(x), x, values)
    assert_product(functional_call(owner, tensors_of(Owner(other.weight).to(device)), (x,)), x, other_values)


WRITES = [
    lambda each, new: each.copy_(new),
    lambda each, new: each.data.copy_(new),
    lambda each, new: each.detach().view(-1)[:1].zero_(),
    lambda each, new: each.__setitem__(..., new),
    lambda each, new: each.__iadd__(1),
    lambda each, new: torch.add(new, 1, out=each),
    lambda each, new: torch._foreach_copy_([each], [new]),
    lambda each, new: torch.nn.init.zeros_(each),
    lambda each, new: setattr(each, "data", new),
]


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize("write", WRITES)
def test_a_write_to_a_states_weight_raises(write, mode, rng):
    layer, _ = random_layer(rng)
    with mode():
        state = layer.state_dict()
        for key in ("weight_header", "weight_codes", "weight_scales", "weight_zeros"):
            with pytest.raises(RuntimeError, match="is a copy, so writing to it cannot change the layer"):
                write(state[key], torch.ones_like(state[key]))
        with pytest.raises(ValueError, match="read-only"):
            state["weight_codes"].numpy()[...] = 0


def test_copies_of_a_state_are_plain_tensors(rng):
    state, file = random_layer(rng)[0].state_dict(), io.BytesIO()
    torch.save(state, file)
    stored = torch.load(io.BytesIO(file.getvalue()), weights_only=True)
    cloned = {key: each.clone() for key, each in state.items()}
    for twin in (stored, cloned, copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        for key, each in twin.items():
            assert type(each) is torch.Tensor
            assert_same_bits(each, state[key])


@pytest.mark.parametrize("options", [{}, {"invariant": True}, {"activations": "fp8", "fast_accumulation": True}])
def test_a_layer_from_a_state_keeps_its_options(options, rng):
    layer, _ = random_layer(rng, variant=FP8, **options)
    twin = Linear.from_state_dict(layer.state_dict())
    defaults = {"activations": None, "fast_accumulation": False, "invariant": False}
    assert {name: getattr(twin, name) for name in defaults} == defaults | options


def test_a_state_of_only_a_bias_loads_as_in_torch(rng):
    layer, _ = random_layer(rng)
    assert layer.load_state_dict({"bias": torch.ones(40)}, strict=False).missing_keys == ["weight_header"]
    assert layer.bias.tolist() == [1] * 40


def test_out_raises_the_version_so_that_autograd_notices(device, rng):
    x = tensor(rng, (3, 160), device)
    weight = random_layer(rng, device, FP8)[0].weight
    codes, scales = bitmill.quantize_activations(x)
    for out, write in (
        (bitmill.matmul(x, weight), lambda out: bitmill.matmul(x, weight, out=out)),
        (x.new_zeros(3, 3), lambda out: bitmill.scaled_mm(codes, codes.t(), scales, scales.t(), x.dtype, out=out)),
        (scales.clone(), lambda out: bitmill.quantize_activations(x, out_scales=out)),
    ):
        loss = (torch.ones_like(out, requires_grad=True) * out).sum()
        write(out)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()


def test_record_stream_protects_the_weight(gpu, rng):
    need_torch(gpu)
    layer, _ = random_layer(rng, n=512, k=512)
    layer, x, stream = layer.to(gpu), tensor(rng, (3, 512), gpu), torch.cuda.Stream()
    expected, size = layer(x), layer.weight.nbytes
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(200_000_000)
        y = layer(x)
    for each in tensors_of(layer).values():
        each.record_stream(stream)
    del layer, each
    gc.collect()
    reused = [torch.full((size,), 0x3C, dtype=torch.uint8, device=gpu) for _ in range(8)]
    stream.synchronize()
    assert_same_bits(y, expected)
    assert all(each.eq(0x3C).all() for each in reused)


def test_a_product_sees_bytes_that_a_kernel_has_just_written(gpu, rng):
    need_torch(gpu)
    layer, other = (random_layer(rng, gpu, n=2048, k=2048)[0] for _ in range(2))
    other.bias.copy_(layer.bias)
    x, change = tensor(rng, (1, 2048), gpu), layer.packed_bytes ^ other.packed_bytes
    expected, graph = torch.stack([other(x), layer(x)] * 50), new_graph()

    def alternate():
        for _ in range(100):
            layer.packed_bytes ^= change
            yield layer(x)

    assert_same_bits(torch.stack(list(alternate())), expected)
    with torch.cuda.graph(graph):
        ys = list(alternate())
    graph.replay()
    assert_same_bits(torch.stack(ys), expected)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_the_bytes_are_the_same_on_every_device(variant, gpu, rng):
    layer, values = random_layer(rng, variant=variant)
    x = tensor(rng, (3, 160), gpu)
    assert_product(layer.to(gpu)(x), x, values, layer.bias)

import json
from pathlib import Path

import numpy as np
import pytest

import bitmill
from bitmill.cli.samples import VARIANTS, Variant
from support import assert_product, assert_same_bits, dequantized, need_torch
from torch_support import FP8, NVFP4, Linear, act_order_weight, assert_fused, random_layer, tensor, torch

# isort: split
from bitmill.torch import matmul

safetensors = pytest.importorskip("safetensors.torch")

VERSION_1 = Path(__file__).parent / "saved" / "linear_v1.safetensors"


def through_a_file(state):
    return safetensors.load(safetensors.save(state))


def assert_same_state(a, b):
    assert a.keys() == b.keys()
    for key in a:
        assert_same_bits(a[key], b[key])


def snapshot(module):
    return {key: each.clone() for key, each in module.state_dict().items()}


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_every_format_round_trips_in_place(variant, device, rng):
    (layer, _), (other, _) = (random_layer(rng, device, variant, n=130, k=289) for _ in range(2))
    state, x = through_a_file(layer.state_dict()), tensor(rng, (3, 289), device)
    addresses = other.weight.data_ptr(), other.bias.data_ptr()
    other.load_state_dict(state)
    assert (other.weight.data_ptr(), other.bias.data_ptr()) == addresses
    for loaded in (other, Linear.from_state_dict(state, device=device)):
        assert_same_bits(loaded.weight.dequantize(), layer.weight.dequantize())
        assert_same_bits(loaded(x), layer(x))
        assert_same_state(loaded.state_dict(), layer.state_dict())


def test_act_order_cut_and_joined_weights_round_trip(rng):
    plain, nvfp4 = random_layer(rng)[0].weight, random_layer(rng, variant=NVFP4)[0].weight
    shuffled = act_order_weight(rng)[0]
    for weight in (shuffled, shuffled[:, 30:77], plain[3:, 7:99], bitmill.concat([nvfp4] * 2)):
        loaded = Linear.from_state_dict(through_a_file(Linear(weight).state_dict()))
        assert_same_bits(loaded.weight.dequantize(), weight.dequantize())


def test_another_act_order_loads_in_place(rng):
    layer, (weight, values) = Linear(act_order_weight(rng)[0]), act_order_weight(rng)
    address = layer.weight.data_ptr()
    layer.load_state_dict(Linear(weight).state_dict())
    assert layer.weight.data_ptr() == address
    assert np.array_equal(dequantized(layer.weight), values)


def test_a_whole_model_and_its_static_scale(tmp_path, rng):
    def model(scale):
        first = random_layer(rng, variant=FP8, n=160, activations="fp8", activation_scale=scale)[0]
        return torch.nn.Sequential(first, torch.nn.LayerNorm(160, dtype=torch.bfloat16), random_layer(rng)[0])

    saved, loaded, x = model(0.013), model(0.5), tensor(rng, (3, 160))
    safetensors.save_model(saved, tmp_path / "model.safetensors")
    safetensors.load_model(loaded, tmp_path / "model.safetensors")
    assert_same_bits(loaded(x), saved(x))
    first = Linear.from_state_dict(safetensors.load_file(tmp_path / "model.safetensors"), "0.")
    assert_same_bits(first(x), saved[0](x))


def test_a_version_1_file_opens():
    """The file must never be written again: it stands for those that users keep."""
    state = safetensors.load_file(VERSION_1)
    expected = {key.removeprefix("expected."): each for key, each in state.items() if key.startswith("expected.")}
    assert expected.keys() == {"int4", "int8", "fractional", "fp8", "nvfp4", "divided", "mxfp4", "act_order", "cut"}
    layers = {name: Linear.from_state_dict(state, f"{name}.") for name in expected}
    for name, layer in layers.items():
        assert np.array_equal(dequantized(layer.weight), expected[name].numpy()), name
    assert (layers["fp8"].activations, layers["fp8"].activation_scale.tolist()) == ("fp8", [0.25])
    assert layers["int4"].bias.tolist() == [0, 1, 2]


def test_version_1_pickles_open(device):
    """Like the file above, this one must never be written again."""
    need_torch(device)
    kept = torch.load(VERSION_1.with_name("pickled_v1.pt"), weights_only=False)
    layers, x = kept["layers"], kept["x"]
    assert layers.keys() == {"int4", "fp8", "nvfp4", "act_order"}
    assert (layers["int4"].invariant, layers["fp8"].fast_accumulation) == (True, True)
    assert (layers["fp8"].activations, layers["fp8"].activation_scale.tolist()) == ("fp8", [0.25])
    # What the layers gave then, and what they give now, are both right for the weights that came back.
    gated = kept["holder"].gated
    for y in (matmul(x, gated), kept["y"]["gated"]):
        assert_fused(y, x, gated.weight.dequantize(), gate=gated._gate)
    for name, layer in layers.items():
        rounded = (x * 4).to(torch.float8_e4m3fn).float() / 4 if name == "fp8" else x
        for y in (layer(x), kept["y"][name]):
            assert_product(y, rounded, kept["values"][name].numpy(), layer.bias)
        assert np.array_equal(dequantized(layer.to(device).weight), kept["values"][name].numpy()), name


def test_the_stored_form_is_the_documented_one():
    codes, scales = np.array([[1, 2, 15]], np.uint8), np.array([[0.5]], np.float16)
    weight = bitmill.Weight.from_codes("int4-g32-zeros", codes, scales, np.array([[3]], np.uint8), packed=False)
    state = Linear(weight).state_dict()
    assert header_of(state) == {
        "version": 1,
        "format": "int4-g32-zeros",
        "n": 1,
        "k": 3,
        "stored_k": 3,
        "packed": True,
        "dtypes": {"codes": "uint8", "scales": "float16", "zeros": "uint8"},
        "activations": None,
    }
    assert state.keys() == {"weight_header", "weight_codes", "weight_scales", "weight_zeros"}
    assert (state["weight_codes"][0, 0], state["weight_codes"][0, 1] & 15) == (0x21, 15)
    assert (state["weight_scales"].tolist(), state["weight_zeros"].tolist()) == ([[0.5]], [[3]])


def header_of(state, prefix=""):
    return json.loads(bytes(state[f"{prefix}weight_header"].tolist()))


def header(text):
    return lambda state: {"0.weight_header": torch.tensor(list(text), dtype=torch.uint8)}


def edited(**fields):
    return lambda state: header(json.dumps(header_of(state, "0.") | fields).encode())(state)


def changed(key, change):
    return lambda state: {f"0.{key}": change(state.get(f"0.{key}"))}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (edited(version=2, format=[]), "0.weight_header has version 2, and this bitmill reads 1; upgrade"),
        (edited(version="1"), "states no version"),
        (edited(format="int3-g32"), "int3-g32"),
        (edited(stored_k=None), "its stored_k is None"),
        (edited(n=41), r"the header says \(41, 160\)"),
        (edited(dtypes={"scales": "uint8"}), "it lists the tensors"),
        (edited(invariant="no"), "its invariant is 'no'"),
        (edited(activations="int4"), "activations is 'int4'"),
        (header(b"{"), "0.weight_header is not a bitmill layer's header"),
        (header(b"\xff\xfe\xfd"), "0.weight_header is not a bitmill layer's header"),
        (header(b"[" * 5000), "0.weight_header is not a bitmill layer's header"),
        (changed("weight_header", torch.Tensor.half), "it is torch.float16"),
        (changed("weight_header", lambda _: None), "0.weight_header is missing"),
        (changed("weight_scales", lambda _: None), "0.weight_scales is missing"),
        (changed("weight_scales", torch.Tensor.half), "has type float16 and was saved as float32"),
        (changed("weight_scales", lambda each: each * torch.nan), "do not make a weight"),
        (changed("weight_codes", lambda each: each[:, 1:]), "do not make a weight"),
        (changed("weight_codes", lambda each: each.to("meta")), "0.weight_codes is on the meta device"),
        (changed("weight_codes", torch.Tensor.tolist), "0.weight_codes is of type list"),
        (changed("weight_zeros", lambda _: torch.ones(1)), "no place for 0.weight_zeros"),
        (changed("weight", lambda _: torch.ones(40, 160)), "0.weight is a dense layer's"),
        (changed("bias", lambda _: None), "0.bias is missing"),
        (changed("bias", lambda each: each[1:]), r"0.bias has shape \(39,\)"),
        (changed("activation_scale", torch.neg), "0.activation_scale is -0.25"),
    ],
)
@pytest.mark.parametrize("strict", [True, False])
def test_a_bad_state_changes_nothing(damage, message, strict, rng):
    model, other = (
        torch.nn.Sequential(random_layer(rng, variant=FP8, activations="fp8", activation_scale=scale)[0])
        for scale in (0.5, 0.25)
    )
    before, state = snapshot(model), other.state_dict()
    state = {key: each for key, each in (state | damage(state)).items() if each is not None}
    with pytest.raises(RuntimeError, match=message):
        model.load_state_dict(state, strict=strict)
    assert_same_state(model.state_dict(), before)


@pytest.mark.parametrize("variant", [NVFP4, Variant("int4-g32-zeros", "float32")], ids=str)
def test_another_format_needs_assign(variant, rng):
    (layer, _), (other, _) = random_layer(rng), random_layer(rng, variant=variant)
    before = snapshot(layer)
    with pytest.raises(RuntimeError, match=r"with float16 scales.*pass assign=True"):
        layer.load_state_dict(other.state_dict())
    with pytest.raises(RuntimeError, match="a layer of their shape"):
        layer.load_state_dict(random_layer(rng, k=128)[0].state_dict(), assign=True)
    assert_same_state(layer.state_dict(), before)
    layer.load_state_dict(other.state_dict(), assign=True)
    x = tensor(rng, (3, 160))
    assert_same_bits(layer(x), other(x))


def test_a_layer_that_the_state_leaves_out_is_only_missing(rng):
    model = torch.nn.Sequential(random_layer(rng)[0], torch.nn.Linear(40, 2, bias=False))
    result = model.load_state_dict({"1.weight": torch.ones(2, 40)}, strict=False)
    assert (result.missing_keys, result.unexpected_keys) == (["0.weight_header", "0.bias"], [])
    assert (model[1].weight == 1).all()

"""Fused blocks compute what transformers' do, and still behave as transformers' modules."""

import copy
import functools
import pickle
from pathlib import Path

import pytest

import bitmill
from hf_support import (
    assert_agree,
    assert_differ,
    assert_same_model,
    dense_checkpoint,
    distance,
    fp8_blocks,
    fp8_static,
    gptq_act_order,
    load,
    logits,
    logits_bound,
    modelopt_nvfp4,
    rounded_twin,
    rounding_bound,
    tokens,
    torch,
)
from support import assert_product, assert_same_bits, need_torch
from torch_support import CountingBackend, assert_fused, compiled

# isort: split
from bitmill.torch import linear
from bitmill.torch.operators import OPTIONS

HALVES = [f"model.layers.{index}.{half}" for index in range(2) for half in ("self_attn", "mlp")]


@pytest.fixture
def dense(tmp_path):
    return dense_checkpoint(tmp_path / "dense", "llama")


@pytest.fixture
def pair(dense):
    """A fused model and an unfused one."""
    return [load(dense, quantize="int4-g32", fuse=fuse) for fuse in (True, False)]


def products_of(model):
    """How many fused and how many bare products a forward pass runs."""
    backend = CountingBackend()
    with torch.no_grad():
        compiled(model, backend)(tokens(), use_cache=False)
    (graph,) = backend.graphs
    products = [node.args for node in graph.graph.nodes if "bitmill.matmul" in str(node.target)]
    fused = sum(each[7] is not None or each[10] is not None for each in products)  # gamma and the residual
    return fused, len(products) - fused


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("llama", {}),
        ("llama", {"attention_bias": True, "mlp_bias": True, "hidden_act": "gelu", "rms_norm_eps": 0.01}),
        ("mistral", {"sliding_window": 4, "hidden_act": "gelu_pytorch_tanh"}),
        ("qwen2", {}),
        ("qwen3", {"head_dim": 32}),
    ],
)
def test_each_family_runs_as_four_products_a_block(kind, fields, tmp_path):
    dense = dense_checkpoint(tmp_path / "dense", kind, **fields)
    model = load(dense, quantize="int4-g32")
    assert (model.bitmill_report.fused, model.bitmill_report.unfused) == (HALVES, {})
    assert_same_model(model, rounded_twin(dense, "int4-g32"))
    assert products_of(model) == (8, 0)


@pytest.mark.parametrize("write", [fp8_blocks, modelopt_nvfp4])
def test_parts_keep_their_own_scales_and_formats(write, dense):
    quantized, twin = write(dense)
    model, unfused = load(quantized), load(quantized, fuse=False)
    assert model.bitmill_report.fused == HALVES
    assert model.bitmill_report.formats == unfused.bitmill_report.formats
    assert_same_model(model, twin)
    for name in model.bitmill_report.formats:
        ours, theirs = (each.get_submodule(name).weight for each in (model, unfused))
        assert (ours.format, ours.shape) == (theirs.format, theirs.shape)
        assert_same_bits(ours.dequantize(), theirs.dequantize())


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_16_bits_differ_only_by_their_roundings(dtype, dense, device, monkeypatch):
    need_torch(device)
    exact, product, seen = load(dense, quantize="nvfp4", fuse=False), linear.Linear._multiply, []
    expected, bound = logits(exact), logits_bound(exact, getattr(torch, dtype))

    def checked(layer, x, options):
        y, given = product(layer, x, dict(options)), OPTIONS | options
        fusions = map(given.get, ("norm_gamma", "norm_epsilon", "gate", "residual"))
        assert_fused(y, x, layer._held().dequantize(), given["bias"], *fusions)
        seen.append(layer)
        return y

    for name in ("_multiply", "_outputs"):
        monkeypatch.setattr(linear.Linear, name, checked)
    for fuse in (True, False):
        assert distance(logits(load(dense, quantize="nvfp4", dtype=dtype, device=device, fuse=fuse)), expected) <= bound
    assert len(seen) == 8 + 14


def test_halves_that_cannot_fuse_say_why(tmp_path):
    def reasons(name, prepare=lambda folder: folder, fields=(), **options):
        folder = prepare(dense_checkpoint(tmp_path / name, "llama", **dict(fields)))
        model = load(folder, **options)
        unfused = load(folder, fuse=False, **options)
        if model.bitmill_report.fused:
            assert_agree(model, unfused)
        else:
            assert torch.equal(logits(model), logits(unfused))
        assert sorted([*model.bitmill_report.fused, *model.bitmill_report.unfused]) == sorted(HALVES)
        (reason,) = set(model.bitmill_report.unfused.values())
        assert reason in str(model.bitmill_report)
        return len(model.bitmill_report.unfused), reason

    assert reasons("skip", quantize="nvfp4", skip=["k_proj"]) == (2, "a layer is dense")
    assert reasons("relu", fields={"hidden_act": "relu"}, quantize="nvfp4") == (2, "bitmill has no gate for ReLU")
    assert reasons("order", lambda folder: gptq_act_order(folder)[0]) == (4, "the layers have different act-orders")
    static = reasons("static", lambda folder: fp8_static(folder)[0], activations="checkpoint")
    assert static == (4, "each layer has a static scale of its own")


def test_other_models_and_fuse_false_stay_unfused(pair, tmp_path):
    other = load(dense_checkpoint(tmp_path / "gpt2", "gpt2"), quantize="nvfp4")
    for model in (pair[1], other):
        assert (model.bitmill_report.fused, model.bitmill_report.unfused) == ([], {})
    assert products_of(pair[1]) == (0, 14)
    with pytest.raises(TypeError, match="fuse is 'no'"):
        load(tmp_path / "gpt2", quantize="nvfp4", fuse="no")


@pytest.mark.parametrize(
    "name", ["input_layernorm", "self_attn", "self_attn.k_proj", "self_attn.o_proj", "mlp", "mlp.act_fn", "mlp.up_proj"]
)
def test_a_hook_sees_and_changes_what_it_would_unfused(name, pair):
    def halve(module, inputs, output):
        return (output[0] / 2, *output[1:]) if isinstance(output, tuple) else output / 2

    before = logits(pair[0])
    hooks = [model.model.layers[0].get_submodule(name).register_forward_hook(halve) for model in pair]
    assert_agree(*pair)
    assert_differ(before, pair[1])
    hooks[0].remove()
    assert torch.equal(logits(pair[0]), before)


def halved(method):
    @functools.wraps(method)
    def patched(*arguments, **options):
        output = method(*arguments, **options)
        return (output[0] / 2, *output[1:]) if isinstance(output, tuple) else output / 2

    return patched


@pytest.mark.parametrize("method", ["forward", "__call__"])
def test_a_patch_of_a_fused_attentions_own_class_counts(method, pair, monkeypatch):
    results = []
    for model in pair:
        kind = type(model.model.layers[0].self_attn)
        with monkeypatch.context() as patch:
            patch.setattr(kind, method, halved(getattr(kind, method)))
            results.append(logits(model))
            bound = logits_bound(model)
    assert distance(*results) <= bound
    assert_differ(results[0], pair[1])


@pytest.mark.parametrize("early", [False, True])
@pytest.mark.parametrize("name", ["", "input_layernorm", "self_attn", "mlp", "mlp.act_fn", "mlp.down_proj"])
def test_a_patch_of_a_class_counts(name, early, dense, pair, monkeypatch):
    kind, before = type(pair[1].model.layers[0].get_submodule(name)), logits(pair[0])
    with monkeypatch.context() as patch:
        patch.setattr(kind, "forward", halved(kind.forward))
        fused = load(dense, quantize="int4-g32") if early else pair[0]
        assert_agree(fused, pair[1])
        assert_differ(before, pair[1])
    assert torch.equal(logits(fused), before)


@pytest.mark.parametrize(
    ("path", "name", "value"),
    [("", "residual_scale", 2.0), ("mlp", "dropout", torch.nn.Identity()), ("self_attn", "gate", torch.nn.Identity())],
)
def test_a_block_with_an_unknown_member_stays_unfused(path, name, value, dense, pair, monkeypatch):
    kind = type(pair[1].model.layers[0].get_submodule(path))
    original = kind.__init__
    monkeypatch.setattr(kind, "__init__", lambda self, *a, **k: original(self, *a, **k) or setattr(self, name, value))
    report = load(dense, quantize="int4-g32").bitmill_report
    assert list(report.unfused) == HALVES
    assert all(name in reason for reason in report.unfused.values())


def test_functional_call_swaps_joined_weights(pair, tmp_path):
    other = load(dense_checkpoint(tmp_path / "other", "llama", seed=1), quantize="int4-g32")
    tensors = dict(other.named_parameters()) | dict(other.named_buffers())
    assert torch.equal(torch.func.functional_call(pair[0], tensors, (tokens(),)).logits, other(tokens()).logits)


def test_parts_that_no_longer_share_their_bytes(pair):
    state = pair[1].state_dict()
    pair[0].to("meta").to_empty(device="cpu").load_state_dict(state)
    pair[0].model.rotary_emb = pair[1].model.rotary_emb  # its table is in no state
    assert_agree(*pair)


def test_version_1_pickles_of_joined_layers_open():
    """The file must never be written again: it stands for those that users keep."""
    kept = torch.load(Path(__file__).parent / "saved" / "joined_v1.pt", weights_only=False)
    for layers in (kept["layers"], pickle.loads(pickle.dumps(kept["layers"]))):
        assert len({id(layer.packed_bytes) for layer in layers}) == 2
        for layer, values in zip(layers, kept["values"], strict=True):
            assert_same_bits(torch.as_tensor(layer.weight.dequantize()), values)
            assert_product(layer(torch.eye(32)), torch.eye(32), values.numpy(), layer.bias)


def test_a_wrapped_or_swapped_layer_counts(pair):
    for model in pair:
        attention, mlp = model.model.layers[0].self_attn, model.model.layers[1].mlp
        attention.v_proj = torch.nn.Sequential(attention.v_proj, torch.nn.Tanh())
        mlp.gate_proj, mlp.up_proj = mlp.up_proj, mlp.gate_proj
    assert_agree(*pair)


@torch.no_grad()
def test_hidden_states_and_attention_weights_are_recorded(dense):
    models = [load(dense, quantize="int4-g32", fuse=fuse, attn_implementation="eager") for fuse in (True, False)]

    def recorded(model):
        output = model(tokens(), output_hidden_states=True, output_attentions=True)
        assert (len(output.hidden_states), len(output.attentions)) == (3, 2)
        return torch.cat([each.flatten() for each in output.hidden_states + output.attentions])

    bound = rounding_bound(lambda: recorded(models[1]), torch.float32, torch.float32)
    assert distance(*map(recorded, models)) <= bound


def test_a_refill_of_one_layer_writes_through(pair):
    torch.manual_seed(1)
    values = {"self_attn.k_proj": torch.randn(32, 64) / 8, "mlp.up_proj": torch.randn(160, 64) / 8}
    before = logits(pair[0])
    for model in pair:
        for name, dense in values.items():
            weight = model.model.layers[0].get_submodule(name).weight
            address = weight.data_ptr()
            weight.refill(dense)
            assert weight.data_ptr() == address
    assert_agree(*pair)
    assert_differ(before, pair[1])
    assert products_of(pair[0]) == (8, 0)


def test_a_parts_weight_serves_as_any_other(pair):
    ours, theirs = (model.model.layers[0].mlp.up_proj.weight for model in pair)
    x = torch.randn(3, 64)
    assert (ours.nbytes, ours.device, repr(ours)) == (theirs.nbytes, theirs.device, repr(theirs))
    for use in (lambda w: w, lambda w: w[8:24], copy.deepcopy, lambda w: bitmill.concat([w, w])):
        assert torch.equal(bitmill.matmul(x, use(ours)), bitmill.matmul(x, use(theirs)))
    assert torch.equal(bitmill.torch.Linear(ours)(x), bitmill.matmul(x, theirs))


@pytest.mark.parametrize("assign", [False, True])
def test_a_state_fits_both_kinds_of_model(assign, pair, tmp_path):
    ours, theirs = (model.state_dict() for model in pair)
    assert list(ours) == list(theirs)
    assert all(torch.equal(ours[key], theirs[key]) for key in ours)
    other = load(dense_checkpoint(tmp_path / "other", "llama", seed=1), quantize="int4-g32", fuse=False)
    assert_differ(logits(pair[0]), other)
    pair[0].load_state_dict(other.state_dict(), assign=assign)
    assert_agree(pair[0], other)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_is_fused_and_apart(duplicate, pair):
    twin, before = duplicate(pair[0]), logits(pair[0])
    pair[0].model.layers[0].mlp.up_proj.weight.refill(torch.zeros(160, 64))
    assert torch.equal(logits(twin), before)
    assert products_of(twin) == (8, 0)


def test_casts_moves_and_autocast(pair, device):
    need_torch(device)
    assert pair[0].get_memory_footprint() <= pair[1].get_memory_footprint()  # a join can only save padding
    bound = logits_bound(pair[1], torch.float16, torch.float16)
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.equal(*map(logits, pair))
    fused, unfused = (model.to(device, torch.float16) for model in pair)
    attention = fused.model.layers[0].self_attn
    assert attention.k_proj.weight.device == device
    assert attention.k_proj.packed_bytes is attention.q_proj.packed_bytes
    assert distance(logits(fused), logits(unfused)) <= bound


def test_invariant_reaches_every_product(dense, monkeypatch):
    seen = []
    original = linear.product
    monkeypatch.setattr(linear, "product", lambda *args: seen.append(args[-1]["invariant"]) or original(*args))
    logits(load(dense, quantize="nvfp4", invariant=True))
    assert seen == [True] * 8

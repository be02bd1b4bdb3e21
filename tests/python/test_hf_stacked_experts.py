"""Stacked experts compute what their layers would one by one, and those still behave as layers."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest

import bitmill
from hf_support import (
    assert_agree,
    assert_differ,
    assert_same_model,
    dense_checkpoint,
    distance,
    fp8_blocks,
    gpt_oss_mxfp4,
    gptq_act_order,
    load,
    logits,
    rounding_bound,
    tokens,
    torch,
    transformers,
)
from support import assert_same_bits, need_torch
from tiny_models import tiny_model
from torch_support import CountingBackend, Linear, compiled, new_graph

BLOCK = "model.layers.0.mlp.experts"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Gate and up apart, in halves of one layer, and in turns with biases."""
    root, kinds = tmp_path_factory.mktemp("stacked"), {"mixtral": True, "qwen2_moe": False, "gpt_oss": True}
    return {kind: dense_checkpoint(root / kind, kind, original=original) for kind, original in kinds.items()}


def both(folder):
    return [load(folder, quantize="int4-g32", fuse=fuse) for fuse in (True, False)]


@pytest.fixture(params=["mixtral", "qwen2_moe", "gpt_oss"])
def any_pair(request, folders):
    """A model with stacked experts, and one without."""
    return both(folders[request.param])


@pytest.fixture
def pair(folders):
    return both(folders["mixtral"])


def stacked_calls(model):
    """How many blocks of experts a forward pass runs as one call."""
    calls = []
    stacks = [each for each in model.modules() if isinstance(each, bitmill.torch.Experts)]
    hooks = [each.register_forward_hook(lambda *_: calls.append(None)) for each in stacks]
    logits(model)
    for hook in hooks:
        hook.remove()
    return len(calls)


def test_the_layers_keep_their_names_values_and_results(any_pair):
    stacked, apart = any_pair
    halves = [f"model.layers.{index}.{half}" for index in range(2) for half in ("self_attn", "mlp.experts")]
    assert (stacked.bitmill_report.fused, stacked.bitmill_report.unfused) == (halves, {})
    assert_agree(stacked, apart)
    for name in apart.bitmill_report.formats:
        ours, theirs = (model.get_submodule(name) for model in any_pair)
        assert isinstance(ours, Linear)
        assert (ours.weight.format, ours.weight.shape) == (theirs.weight.format, theirs.weight.shape)
        x = torch.eye(ours.in_features)
        assert torch.equal(ours(x), theirs(x))
    assert (stacked_calls(stacked), stacked_calls(apart)) == (2, 0)
    assert stacked.get_memory_footprint() <= apart.get_memory_footprint()


@pytest.mark.parametrize("kind", ["qwen3_moe", "granitemoe", "glm4_moe"])
def test_other_families_fuse_their_attention_too(kind, tmp_path):
    tiny_model(kind).save_pretrained(tmp_path)
    model = load(tmp_path, quantize="fp8-tensor")  # which holds a tiny model's values exactly
    assert sum(name.endswith("self_attn") for name in model.bitmill_report.fused) == 4
    assert stacked_calls(model) == 4 - (kind == "glm4_moe")  # its first block is dense
    assert_same_model(model, tmp_path)


@pytest.mark.parametrize("kind", ["mixtral", "gpt_oss", "llama4"])
@torch.no_grad()
def test_a_compiled_model_has_no_graph_break(kind, device, tmp_path):
    need_torch(device)
    # While it is traced, transformers gives SDPA a mask, for which a GPU has another kernel.
    model = load(dense_checkpoint(tmp_path, kind), quantize="int4-g32", device=device, attn_implementation="eager")
    backend = CountingBackend()
    y = compiled(model, backend)(tokens(device), use_cache=False).logits
    (graph,) = backend.graphs
    assert sum("bitmill.moe" in str(node.target) for node in graph.graph.nodes) == 2
    assert torch.equal(y, model(tokens(device), use_cache=False).logits)


@torch.no_grad()
def test_a_captured_block_follows_its_router(folders, gpu):
    need_torch(gpu)
    block = load(folders["mixtral"], quantize="int4-g32", device=gpu).model.layers[0].mlp
    x, graph = torch.randn(1, 3, 64, dtype=torch.bfloat16, device=gpu), new_graph()
    block(x)  # cuBLAS sets itself up
    with torch.cuda.graph(graph):
        y = block(x)
    x.neg_()  # which reverses the order of the experts
    graph.replay()
    assert torch.equal(y, block(x))


def test_blocks_that_stay_apart_say_why(tmp_path):
    def reason(folder, **options):
        model = load(folder, **options)
        assert stacked_calls(model) == 0
        return model.bitmill_report.unfused[BLOCK]

    dense = dense_checkpoint(tmp_path / "dense", "mixtral")
    assert reason(dense, quantize="nvfp4", skip=["experts.1"]) == "a layer is dense"
    assert reason(dense, quantize={"*": "nvfp4", "experts.1": "int8-g32"}) == "the layers have different formats"
    mixed = {"*": "fp8-channel", "down_proj": "fp8-block"}
    assert reason(dense, quantize=mixed, activations="fp8") == "its layers quantize x in different ways"
    assert reason(dense, quantize="nvfp4", hidden_act="mish") == "bitmill lacks its activation"
    assert reason(gptq_act_order(dense)[0]) == "the layers have different act-orders"


def test_stacked_experts_quantize_x_as_their_layers_do(folders):
    stacked, apart = (
        load(folders["mixtral"], quantize="fp8-block", activations="fp8", fuse=fuse) for fuse in (True, False)
    )
    assert stacked_calls(stacked) == 2
    ours, theirs = (model.get_submodule(BLOCK) for model in (stacked, apart))
    x = torch.randn(64, 64, generator=torch.Generator().manual_seed(0)).to(stacked.device, stacked.dtype)
    call = x, torch.arange(64, device=x.device).unsqueeze(1) % len(ours), x.new_ones(64, 1)
    quantized, expected = ours(*call), theirs(*call)
    ours.stacked.activations = None
    # Only a few values lie so near a midpoint that another rounding before the quantizer changes their codes.
    assert distance(quantized, expected) < distance(ours(*call), expected) / 2
    assert Linear.from_state_dict(stacked.state_dict(), f"{BLOCK}.0.up_proj.").activations == "fp8-g128"


@pytest.mark.parametrize("role", ["gate_up_proj", "down_proj"])
def test_new_data_reaches_the_stacks(role, folders):
    pair = both(folders["gpt_oss"])
    before = logits(pair[0])
    for model in pair:
        first, second = (model.get_submodule(f"{BLOCK}.{index}.{role}") for index in range(2))
        second.bias.data = torch.ones_like(second.bias)
        second.packed_bytes.data = first.packed_bytes.clone()
    assert_agree(*pair)
    assert_differ(before, pair[0])
    assert stacked_calls(pair[0]) == 2
    with pytest.raises(ValueError, match="replace the layer's attribute"):
        pair[0].get_submodule(f"{BLOCK}.0.{role}").bias.data = torch.ones(3)


def test_a_layer_keeps_a_format_that_the_stack_changes(tmp_path):
    quantized, _ = fp8_blocks(dense_checkpoint(tmp_path / "dense", "mixtral"))
    ours, theirs = (load(quantized, fuse=fuse).get_submodule(BLOCK)[2].up_proj.weight for fuse in (True, False))
    assert ours.format == "fp8-block"
    assert_same_bits(ours.unpack().scales, theirs.unpack().scales)


@pytest.mark.parametrize("early", [False, True])
def test_a_hook_counts_for_as_long_as_it_is_there(early, pair):
    before, hooks = logits(pair[0]), []
    for model in pair:
        layer = model.get_submodule(f"{BLOCK}.1.up_proj")
        if early:
            hooks.append(layer.register_forward_pre_hook(lambda _, inputs: inputs[0] * 2, prepend=True))
        else:
            hooks.append(layer.register_forward_hook(lambda *call: call[-1] * 2))
    assert_agree(*pair)
    assert_differ(before, pair[1])
    hooks[0].remove()
    assert torch.equal(logits(pair[0]), before)
    assert stacked_calls(pair[0]) == 2


def swap_layers(block):
    block[1].gate_proj, block[1].up_proj = block[1].up_proj, block[1].gate_proj


def swap_bytes(block):
    block[1].down_proj.packed_bytes = block[2].down_proj.packed_bytes


@pytest.mark.parametrize(
    "change",
    [
        swap_layers,
        swap_bytes,
        lambda block: block.add_module("1", block[2]),
        lambda block: block[1]._modules.__setitem__("down_proj", block[2].down_proj),
        lambda block: setattr(block[1].up_proj, "bias", torch.nn.Parameter(torch.ones(160), False)),
        lambda block: setattr(block[1].down_proj, "forward", lambda x: x[:, :64]),
        lambda block: setattr(block, "act_fn", torch.nn.Tanh()),
    ],
)
def test_a_change_to_an_expert_counts(change, pair):
    before = logits(pair[0])
    for model in pair:
        change(model.get_submodule(BLOCK))
    assert_agree(*pair)
    assert_differ(before, pair[1])
    assert stacked_calls(pair[0]) == 1


def test_a_new_limit_counts(folders):
    pair = both(folders["gpt_oss"])
    before = logits(pair[0])
    for model in pair:
        model.get_submodule(BLOCK).gating.limit = 0.25
    assert_agree(*pair)
    assert_differ(before, pair[1])


def test_a_refill_of_one_layer_writes_through(any_pair):
    before = logits(any_pair[0])
    for model in any_pair:
        torch.manual_seed(1)
        for layer in model.get_submodule(BLOCK)[1].values():
            layer.weight.refill(torch.randn(layer.weight.shape) / 4)
    assert_agree(*any_pair)
    assert_differ(before, any_pair[1])
    assert stacked_calls(any_pair[0]) == 2


@pytest.mark.parametrize("assign", [False, True])
def test_a_state_fits_both_kinds_of_model(assign, any_pair):
    ours, theirs = (model.state_dict() for model in any_pair)
    assert list(ours) == list(theirs)
    assert all(torch.equal(ours[key], theirs[key]) for key in ours)
    stack, before = weakref.ref(any_pair[0].get_submodule(BLOCK).stacked), logits(any_pair[0])
    state = {key: each.clone() for key, each in theirs.items()}
    state |= {key: theirs[key.replace("experts.1.", "experts.2.")].clone() for key in state if "experts.1." in key}
    for model in any_pair:
        model.load_state_dict(state, assign=assign)
    assert_agree(*any_pair)
    assert_differ(before, any_pair[1])
    gc.collect()
    assert (stacked_calls(any_pair[0]), stack() is None) == ((0, True) if assign else (2, False))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_is_stacked_and_apart(duplicate, pair):
    twin, before = duplicate(pair[0]), logits(pair[0])
    pair[0].get_submodule(f"{BLOCK}.1.up_proj").weight.refill(torch.zeros(160, 64))
    assert torch.equal(logits(twin), before)
    assert stacked_calls(twin) == 2
    twin.get_submodule(f"{BLOCK}.1.up_proj").register_forward_hook(lambda *call: call[-1] * 0)
    assert_agree(twin, pair[0])


def test_casts_and_moves_keep_the_stacks(folders, device):
    need_torch(device)
    model = load(folders["gpt_oss"], quantize="int4-g32").to(device, torch.float16)
    layer = model.get_submodule(f"{BLOCK}.1.down_proj")
    assert (layer.weight.device, layer.bias.dtype) == (device, torch.float16)
    assert stacked_calls(model) == 2
    assert layer.to("cpu", torch.float32)(torch.ones(64)).dtype == torch.float32  # on its own, it takes a copy
    assert model.get_submodule(f"{BLOCK}.2.down_proj").bias.dtype == torch.float16


def test_an_adapter_leaves_the_experts_stacked(folders):
    peft = pytest.importorskip("peft", reason="no peft")
    model = load(folders["gpt_oss"], quantize="int4-g32")
    assert stacked_calls(peft.get_peft_model(model, peft.LoraConfig(target_modules=["q_proj"]))) == 2


def test_a_checkpoints_stacks_and_router_give_the_models_block(tmp_path):
    quantized, twin = gpt_oss_mxfp4(dense_checkpoint(tmp_path / "dense", "gpt_oss"))
    checkpoint = bitmill.load(quantized)
    names = [[f"{BLOCK}.{role}.{index}" for index in range(4)] for role in ("gate_up_proj", "down_proj")]
    gate_up, down = ((checkpoint[each] for each in side) for side in names)
    gate_up_bias, down_bias = (np.stack([checkpoint.bias(each) for each in side]) for side in names)
    experts = bitmill.Experts.from_joined(
        gate_up, down, "gpt_oss", interleaved=True, limit=7, count=4, gate_up_bias=gate_up_bias, down_bias=down_bias
    )
    reference = transformers.AutoModelForCausalLM.from_pretrained(twin).model.layers[0].mlp
    reference.router.weight.data = reference.router.weight.data.bfloat16().float()
    router = bitmill.Router(reference.router.weight.bfloat16(), 2, renormalize=True, bias=reference.router.bias)
    x = torch.randn(2, 9, 64)
    bound = rounding_bound(lambda: reference(x)[0], torch.float32, torch.float32)
    assert distance(bitmill.moe(x, experts, router=router), reference(x)[0]) <= bound

"""Experts and routers as torch modules."""

import copy
import io

import pytest

import bitmill
from bitmill.cli.samples import Variant
from experts_support import COUNT, HIDDEN, random_call, random_mixture, toy
from support import need_torch, normal, to_torch
from torch_support import CountingBackend, compiled, new_graph, tensor, torch

# isort: split
from bitmill.torch import Experts, Router


class Block(torch.nn.Module):
    """The second half of a decoder block, with every kind of tensor."""

    def __init__(self, rng, **settings):
        super().__init__()
        mixture = random_mixture(rng, bias_dtype="bfloat16", count=COUNT + 1, shared=1, limit=3, **settings)
        biases = {"bias": normal(rng, COUNT, "bfloat16"), "choice_bias": normal(rng, COUNT, "float32")}
        router = bitmill.Router(
            normal(rng, (COUNT, HIDDEN), "bfloat16"), 2, scoring="sigmoid", routed_scale=2, **biases
        )
        self.experts, self.router = Experts(mixture.experts()), Router(router)
        self.gamma = torch.nn.Parameter(tensor(rng, HIDDEN) / 4, False)

    def forward(self, x):
        return self.experts(x, router=self.router, norm=(self.gamma, 1e-6), residual=x)


@pytest.fixture
def block(device, rng):
    need_torch(device)
    return Block(rng).to(device)


@pytest.fixture
def x(device, rng):
    return tensor(rng, (2, 7, HIDDEN), device)


def torch_call(rng, device, tokens=(6,)):
    x, ids, weights = (to_torch(each, device) for each in random_call(rng, tokens, "bfloat16"))
    return x, ids.long(), weights


def test_a_layer_gives_the_functions_bits(device, rng):
    mixture, call = random_mixture(rng, bias_dtype="bfloat16"), torch_call(rng, device)
    experts, options = mixture.experts(device), {"routed_scale": 1.5, "invariant": True, "out_dtype": torch.float32}
    given = {"residual": call[0], "expert_map": torch.arange(COUNT, dtype=torch.int32, device=device)}
    y = Experts(experts, **options)(*call, **given)
    assert torch.equal(y, bitmill.moe(call[0], experts, *call[1:], **options, **given))
    mixture.check(y, *call, residual=call[0], routed_scale=1.5)


def test_a_router_gives_the_functions_bits(block, x):
    logits, rule = block.router.logits, {"scoring": "sigmoid", "routed_scale": 2}
    router = bitmill.Router(logits.weight, 2, bias=logits.bias, choice_bias=block.router.choice_bias, **rule)
    y = bitmill.moe(x, block.experts.experts, router=router, norm=(block.gamma, 1e-6), residual=x)
    assert torch.equal(block(x), y)


def test_the_compiler_makes_one_graph_for_any_tokens(block, x, device, rng):
    backend = CountingBackend()
    run = compiled(block, backend, dynamic=True)
    for each in (x, tensor(rng, (3, 9, HIDDEN), device)):
        assert torch.equal(run(each), block(each))
    assert len(backend.graphs) == 1
    call = torch_call(rng, device)
    assert torch.equal(compiled(block.experts)(*call), block.experts(*call))


def test_fp8_activations_are_compiled_and_saved(device, rng):
    experts, call = random_mixture(rng, Variant("fp8-block", "float32")).experts(device), torch_call(rng, device)
    layer, y = Experts(experts, activations="fp8"), bitmill.moe(call[0], experts, *call[1:], activations="fp8")
    assert not torch.equal(y, Experts(experts)(*call))
    for run in (layer, compiled(layer), reloaded(layer), Experts.from_state_dict(layer.state_dict(), device=device)):
        assert torch.equal(run(*call), y)
    with pytest.raises(ValueError, match="use an INT4 or INT8 weight"):
        Experts(experts, activations="int8")


def test_export(block, x):
    file = io.BytesIO()
    torch.export.save(torch.export.export(block, (x,)), file)
    file.seek(0)
    assert torch.equal(torch.export.load(file).module()(x), block(x))


def reloaded(module):
    file = io.BytesIO()
    torch.save(module, file)
    return torch.load(io.BytesIO(file.getvalue()), weights_only=False)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, reloaded])
def test_a_copy_is_equal_and_apart(duplicate, block, x):
    twin, before = duplicate(block), block(x)
    block.experts.down_bytes.copy_(block.experts.down_bytes.roll(1, 0))
    assert not torch.equal(block(x), before)
    assert torch.equal(twin(x), before)


def test_a_state_loads_in_place_or_makes_a_layer(block, x, device, rng):
    other = Block(rng).to(device)
    state, address = {key: each.clone() for key, each in other.state_dict().items()}, block.experts.up_bytes.data_ptr()
    assert not any("bytes" in key for key in state)
    block.load_state_dict(state)
    assert torch.equal(block(x), other(x))
    assert block.experts.up_bytes.data_ptr() == address
    block.experts = Experts.from_state_dict(state, "experts.", device=device)
    block.router = Router.from_state_dict(state, "router.", device=device)
    assert torch.equal(block(x), other(x))


def test_a_state_of_another_format_needs_assign(block, x, device, rng):
    other, before = Block(rng, variant=Variant("nvfp4", "float8_e4m3fn")).to(device), block(x)
    with pytest.raises(RuntimeError, match="pass assign=True"):
        block.experts.load_state_dict(other.experts.state_dict())
    damaged = {key: each for key, each in Block(rng).experts.state_dict().items() if key != "4.down.weight_scales"}
    with pytest.raises(RuntimeError, match=r"4\.down\.weight_scales is missing"):
        block.experts.load_state_dict(damaged)
    assert torch.equal(block(x), before)
    block.load_state_dict(other.state_dict(), assign=True)
    assert torch.equal(block(x), other(x))


def test_casts_and_the_meta_device(block, x, device):
    before, state = block(x), copy.deepcopy(block.state_dict())
    block.to(torch.float16)
    assert (block.experts.up_bytes.dtype, block.experts.up_bias.dtype) == (torch.uint8, torch.float16)
    assert torch.equal(block.router.choice_bias, state["router.choice_bias"])
    block.to("meta", torch.bfloat16).to_empty(device=device).load_state_dict(state)
    assert torch.equal(block(x), before)


def test_functional_call_reads_the_tensors_that_it_is_given(block, x, device, rng):
    other = Block(rng).to(device)
    tensors = dict(other.named_parameters()) | dict(other.named_buffers())
    assert torch.equal(torch.func.functional_call(block, tensors, x), other(x))
    tensors["experts.up_bytes"] = tensors["experts.up_bytes"][:, 16:].contiguous()
    with pytest.raises(ValueError, match="up_bytes is uint8"):
        torch.func.functional_call(block, tensors, x)


def test_autocast_and_gradients(block, x):
    expected = block(x)
    with torch.autocast(x.device.type, torch.bfloat16):
        assert torch.equal(block.float()(x.float()), expected)
    y = block.bfloat16()(x.requires_grad_())
    assert torch.equal(y, expected)
    with pytest.raises(RuntimeError, match="no backward pass"):
        y.sum().backward()


def test_bad_calls(rng):
    block, (x, ids, weights) = Block(rng), torch_call(rng, "cpu")
    with pytest.raises(TypeError, match="ids is of type ndarray; pass a torch tensor"):
        block.experts(x, ids.numpy(), weights)
    with pytest.raises(TypeError, match="weights is None"):
        block.experts(x, ids)
    with pytest.raises(TypeError, match=r"pass bitmill\.torch\.Router"):
        block.experts(x, router=block.router.logits)
    with pytest.raises(ValueError, match=r"weights has shape \(6, 1\); pass shape \(6, 2\)"):
        block.experts(x, ids, weights[:, :1])


def toy_call(device):
    x, ids = torch.ones(1, 128, dtype=torch.float16, device=device), torch.tensor([[0, 1]], device=device)
    return x, ids, torch.full((1, 2), 0.5, device=device)


def test_swapping_slices_of_every_tensor_moves_experts(device):
    need_torch(device)
    layer = Experts(toy(down_bias=torch.arange(4.0).half().repeat(128, 1).t() * 8).experts(device))
    assert layer(*toy_call(device)).unique().tolist() == [(1 + 10) / 2]
    for each in (layer.up_bytes, layer.down_bytes, layer.down_bias):
        each[[0, 3]] = each[[3, 0]]
    assert layer(*toy_call(device)).unique().tolist() == [(28 + 10) / 2]


@pytest.mark.parametrize("is_layer", [False, True])
def test_a_captured_graph_follows_new_ids_and_refills(is_layer, gpu):
    need_torch(gpu)
    mixture, (x, ids, weights) = toy(), toy_call(gpu)
    experts = mixture.experts(gpu)
    layer, graph = Experts(experts), new_graph()
    with torch.cuda.graph(graph):
        y = layer(x, ids, weights) if is_layer else bitmill.moe(x, experts, ids, weights)

    def replayed():
        graph.replay()
        return y.unique().tolist()

    assert replayed() == [1.5]
    ids += 2
    assert replayed() == [3.5]
    experts.refill(2, mixture.gate[0], mixture.up[0], mixture.down[0])
    assert replayed() == [2.5]


def test_a_captured_router_and_a_side_stream(gpu, rng):
    need_torch(gpu)
    block, x, graph = Block(rng).to(gpu), tensor(rng, (4, HIDDEN), gpu), new_graph()
    with torch.cuda.graph(graph):
        y = block(x)
    x.copy_(tensor(rng, x.shape))
    graph.replay()
    assert torch.equal(y, block(x))
    call, stream = torch_call(rng, gpu), torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    y = bitmill.moe(call[0], block.experts.experts, *call[1:], stream=stream)
    stream.synchronize()
    assert torch.equal(y, block.experts(*call))

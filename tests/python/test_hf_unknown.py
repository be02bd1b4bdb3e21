"""Modules and conversions that bitmill does not know stay dense, and compute what transformers makes of them."""

import functools
from types import SimpleNamespace

import pytest

from bitmill import CheckpointError
from hf_support import (
    PROJECTIONS,
    assert_same_model,
    dense_checkpoint,
    edit_tensors,
    fp8_blocks,
    fp8_stacks,
    load,
    rounded_twin,
    tokens,
    torch,
    transformers,
)

mixtral = transformers.models.mixtral.modeling_mixtral
conversions, operations = transformers.conversion_mapping, transformers.core_model_loading
BLOCK = "model.layers.0.mlp.experts"


def after_init(monkeypatch, module_class, change):
    original = module_class.__init__

    def init(self, *arguments, **options):
        original(self, *arguments, **options)
        change(self)

    monkeypatch.setattr(module_class, "__init__", init)


def doubled_forward(monkeypatch):
    original = mixtral.MixtralExperts.forward
    doubled = functools.wraps(original)(lambda *arguments: 2 * original(*arguments))
    monkeypatch.setattr(mixtral.MixtralExperts, "forward", doubled)


def changed(change):
    return lambda monkeypatch: after_init(monkeypatch, mixtral.MixtralExperts, change)


@pytest.mark.parametrize(
    ("patch", "reason"),
    [
        (doubled_forward, "a forward of its own"),
        (changed(lambda block: block.register_forward_hook(lambda *call: 2 * call[-1])), "a hook"),
        (changed(lambda block: setattr(block, "has_input_norm", True)), "the flag has_input_norm"),
        (changed(lambda block: setattr(block, "weighs_inputs", True)), "the flag weighs_inputs"),
        (changed(lambda block: setattr(block, "norm", torch.nn.Identity())), "the child norm"),
        (changed(lambda block: setattr(block, "gain", torch.nn.Parameter(torch.ones(4)))), "the parameter gain"),
        (changed(lambda block: block.register_buffer("gain", torch.ones(4))), "the buffer gain"),
    ],
)
def test_an_unknown_block_of_experts(patch, reason, monkeypatch, tmp_path):
    patch(monkeypatch)
    dense = dense_checkpoint(tmp_path / "mixtral", "mixtral")
    model = load(dense, quantize="nvfp4")
    assert f"a MixtralExperts has {reason}" in model.bitmill_report.dense[BLOCK]
    assert_same_model(model, rounded_twin(dense, "nvfp4", "[qkvo]_proj"))
    quantized, twin = fp8_blocks(dense_checkpoint(tmp_path / "other", "mixtral"))
    model = load(quantized)
    assert model.bitmill_report.dense[BLOCK].endswith("so it was dequantized")
    assert_same_model(model, twin)


def test_experts_that_are_patched_after_loading_refuse_to_run(monkeypatch, tmp_path):
    quantized, twin = fp8_blocks(dense_checkpoint(tmp_path / "mixtral", "mixtral"))
    model = load(quantized)
    with monkeypatch.context() as patch:
        doubled_forward(patch)
        with pytest.raises(RuntimeError, match=r"MixtralExperts\.forward was patched after"):
            model(tokens())
    assert_same_model(model, twin)


class DoubledExperts(mixtral.MixtralExperts):
    def forward(self, *arguments):
        return 2 * super().forward(*arguments)


def test_a_class_that_transformers_is_told_to_put_in_anothers_place(monkeypatch, tmp_path):
    quantized, twin = fp8_blocks(dense_checkpoint(tmp_path / "mixtral", "mixtral"))
    # transformers looks for the name in all of its modules, and in 5.17 that takes torchvision.
    monkeypatch.setattr(transformers.monkey_patching, "sys", SimpleNamespace(modules={mixtral.__name__: mixtral}))
    transformers.monkey_patching.register_patch_mapping({"MixtralExperts": DoubledExperts})
    try:
        model = load(quantized)
        assert "a DoubledExperts has a forward of its own" in model.bitmill_report.dense[BLOCK]
        assert_same_model(model, twin)
    finally:
        transformers.monkey_patching.clear_patch_mapping()


@pytest.mark.parametrize("kind", ["mixtral", "gpt_oss", "llama4"])
def test_the_quantized_stacks_of_an_unknown_block_are_dequantized(kind, monkeypatch, tmp_path):
    dense = dense_checkpoint(tmp_path / kind, kind, original=False)
    reference = transformers.AutoModelForCausalLM.from_pretrained(dense)
    (block_class,) = {type(module) for name, module in reference.named_modules() if name.endswith(".experts")}
    after_init(monkeypatch, block_class, lambda block: setattr(block, "has_input_norm", True))
    quantized, twin = fp8_stacks(dense)
    model = load(quantized, quantize={"q_proj": "nvfp4"})
    assert len(model.bitmill_report.formats) == 2
    assert_same_model(model, rounded_twin(twin, "nvfp4", r"q_proj\.weight"))


class Reverse(operations.ConversionOps):
    """Puts the rows in the opposite order, which no shape shows."""

    def convert(self, input_dict, source_patterns, target_patterns, **_):
        ((tensor,),) = input_dict.values()
        return {target_patterns[0]: tensor.flip(-2)}

    @property
    def reverse_op(self):
        return self


def convert(monkeypatch, name, operation):
    """Has transformers convert Mixtral's tensors of this name as it loads them."""
    conversions.get_checkpoint_conversion_mapping("mixtral")
    converter = operations.WeightConverter(name, name, [operation])
    monkeypatch.setitem(conversions._checkpoint_conversion_mapping_cache, "mixtral", [converter])


@pytest.mark.parametrize("name", ["experts.down_proj", "self_attn.o_proj.weight"])
def test_an_unknown_conversion_is_left_to_transformers(name, monkeypatch, tmp_path):
    dense = dense_checkpoint(tmp_path / "mixtral", "mixtral", original=False)
    convert(monkeypatch, name, Reverse())
    model = load(dense, quantize="nvfp4")
    rounded = "[qkvo]_proj" if "experts" in name else r"[qkv]_proj|experts\."
    assert_same_model(model, rounded_twin(dense, "nvfp4", rounded))


def test_a_quantized_stack_with_an_unknown_conversion_is_refused(monkeypatch, tmp_path):
    quantized, _ = fp8_stacks(dense_checkpoint(tmp_path / "mixtral", "mixtral", original=False))
    convert(monkeypatch, "experts.down_proj", Reverse())
    with pytest.raises(CheckpointError, match=rf"quantizes {BLOCK}\.down_proj, .* converts it by Reverse"):
        load(quantized)


@pytest.mark.skipif(not hasattr(operations, "Interleave"), reason="this transformers interleaves nothing")
@pytest.mark.parametrize(("inverse", "count"), [(False, 24), (True, 8)])
def test_interleaved_stacks(inverse, count, monkeypatch, tmp_path):
    dense, other = (dense_checkpoint(tmp_path / name, "mixtral", original=False) for name in ("dense", "other"))
    convert(monkeypatch, "experts.gate_up_proj", operations.Interleave(1, inverse))
    model = load(dense, quantize="int8-g32")
    assert len(model.bitmill_report.formats) == count
    assert_same_model(model, rounded_twin(dense, "int8-g32", PROJECTIONS + ("" if inverse else r"|experts\.")))
    if not inverse:
        quantized, twin = fp8_stacks(other)
        model = load(quantized)
        assert len(model.bitmill_report.formats) == 16
        assert_same_model(model, twin)


class Gained(torch.nn.Linear):
    def forward(self, x):
        return 2 * super().forward(x)


class GainedInCall(torch.nn.Linear):
    def __call__(self, x):
        return 2 * super().__call__(x)


@pytest.mark.parametrize(
    "change",
    [
        lambda layer: setattr(layer, "__class__", GainedInCall),
        lambda layer: setattr(layer, "__class__", Gained),
        lambda layer: layer.register_forward_pre_hook(lambda _, inputs: 2 * inputs[0]),
        lambda layer: setattr(layer, "forward", lambda x: 2 * torch.nn.Linear.forward(layer, x)),
        lambda layer: setattr(layer, "norm", torch.nn.Identity()),
    ],
)
def test_an_unknown_linear_layer(change, monkeypatch, tmp_path):
    after_init(monkeypatch, transformers.models.llama.modeling_llama.LlamaMLP, lambda mlp: change(mlp.up_proj))
    quantized, twin = fp8_blocks(dense_checkpoint(tmp_path / "llama", "llama"))
    model = load(quantized)
    assert "is more than a linear layer" in model.bitmill_report.dense["model.layers.0.mlp.up_proj"]
    assert_same_model(model, twin)


class Reading(transformers.LlamaForCausalLM):
    def norms(self):
        first = self.model.layers[0].mlp.up_proj
        return first.weight.norm(), [next(block.mlp.down_proj.parameters()).norm() for block in self.model.layers]


class Inheriting(Reading):
    pass


def test_layers_that_the_models_code_looks_into(tmp_path):
    dense = dense_checkpoint(tmp_path / "llama", "llama")
    edit_tensors(dense, lambda all: [each.fill_(0.125) for key, each in all.items() if ".mlp." in key])
    model = load(dense, quantize="nvfp4", model_class=Inheriting)
    assert len(model.bitmill_report.formats) == 10
    first, rest = model.norms()
    assert [first, *rest] == [torch.full((160, 64), 0.125).norm()] * 3  # its squares and their sums are exact

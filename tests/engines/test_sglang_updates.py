"""SGLang's updates of weights, and checkpoints that lack something."""

import re

import pytest
import torch
from safetensors.torch import load_file

from checkpoints import dense_model, quantized_model, save_with
from reference import distances
from sglang_support import start


def _tensors(folder):
    return load_file(folder / "model.safetensors")


def _with_doubled_down(tmp_path, kind, family):
    """Two checkpoints with their twins."""
    first = quantized_model(dense_model(tmp_path / "first", kind), family)
    doubled = quantized_model(
        dense_model(tmp_path / "second", kind), family, edit=lambda key, each: 2 * each if "down_proj" in key else each
    )
    return *first, *doubled


def _update(engine, tensors):
    """A tensor in each call. Gives SGLang's complaint, if it has one."""
    engine.updater.begin_weight_update()
    for item in tensors.items():
        assert engine.updater.load_weights_from_distributed([item])[0]
    return engine.updater.end_weight_update(run_post_load=False)


@pytest.mark.parametrize(
    ("kind", "family"), [("qwen3_moe", "gptq-act-order"), ("llama", "fp8-block"), ("gpt_oss", "mxfp4")]
)
def test_a_reload_needs_only_the_checkpoint_and_keeps_every_address(tmp_path, kind, family):
    folder, twin, other, other_twin = _with_doubled_down(tmp_path, kind, family)
    with start(folder, "bfloat16") as engine:
        _, before = engine.check(twin)
        addresses = [each.data_ptr() for each in engine.packed()]
        for _ in range(2):
            for each in engine.packed():  # as after the memory saver has given the memory back
                each.untyped_storage().fill_(0xFF)
            engine.reload(other)
            assert distances(engine.check(other_twin)[1], before).min() > 0.1
        engine.reload(folder)
        assert torch.equal(engine.check(twin)[1], before)
        assert [each.data_ptr() for each in engine.packed()] == addresses


def test_an_update_may_bring_only_some_layers(tmp_path):
    folder, _, other, other_twin = _with_doubled_down(tmp_path, "llama", "awq")
    with start(folder) as engine:
        engine.updater.begin_weight_update()
        changed = [(key, each) for key, each in _tensors(other).items() if "down_proj" in key]
        assert engine.updater.update_weights_from_tensor(changed)[0]
        assert engine.updater.end_weight_update(run_post_load=False) is None
        engine.check(other_twin)
        assert "load_format" in engine.updater.update_weights_from_tensor(changed, "direct")[1]


def test_an_update_of_part_of_a_layer_is_reported_and_changes_nothing(tmp_path):
    folder, twin, other, other_twin = _with_doubled_down(tmp_path, "qwen3_moe", "compressed-int4")
    tensors = _tensors(other)
    with start(folder) as engine:
        _, before = engine.check(twin)
        complaint = _update(engine, {key: each for key, each in tensors.items() if re.search(r"\.0.*(q|down)_p", key)})
        assert "layers.0.self_attn.qkv_proj" in complaint
        assert "layers.0.mlp.experts" in complaint
        assert torch.equal(engine.check(twin)[1], before)
        assert _update(engine, tensors) is None
        engine.check(other_twin)


def test_sglang_rolls_a_failed_reload_back(make):
    folder, twin = make("llama", "gptq")
    bad = {key: each * torch.nan if "1.mlp.up_proj.scales" in key else each for key, each in _tensors(folder).items()}
    with start(folder) as engine:
        _, message = engine.updater.update_weights_from_disk(
            str(save_with(folder, folder.with_name("bad"), bad)), "auto"
        )
        assert re.search(r"gate_up_proj cannot be packed.*Rolled back", message)
        engine.check(twin)


def test_experts_move_with_the_slices_that_sglang_balances(make):
    folder, twin = make("qwen3_moe", "gptq-zeros")
    tensors = {
        re.sub(r"experts\.([03])\.", lambda match: f"experts.{3 - int(match[1])}.", key): each
        for key, each in _tensors(twin).items()
    }
    with start(folder) as engine:
        _, before = engine.check(twin)
        for layer in engine.model.model.layers:
            for stack in layer.mlp.get_moe_weights():
                stack[[0, 3]] = stack[[3, 0]]
        assert distances(engine.check(save_with(twin, twin.with_name("swapped"), tensors))[1], before).max() > 0.1


@pytest.mark.parametrize(
    ("suffix", "edit", "message"),
    [
        ("k_proj.g_idx", lambda each: each.flip(0), "qkv_proj have different g_idx"),
        ("3.down_proj.scales", lambda each: each[:1], r"scales has shape \[1, 256\]"),
        ("v_proj.scales", None, "qkv_proj without all or part of scales"),
        ("5.up_proj.qweight", None, "experts without all or part of w13_qweight"),
    ],
)
def test_a_checkpoint_that_would_be_misread_is_refused(make, suffix, edit, message):
    folder, _ = make("qwen3_moe", "gptq-act-order")
    tensors = _tensors(folder)
    for key in [key for key in tensors if key.endswith(suffix)]:
        stored = tensors.pop(key)
        if edit:
            tensors[key] = edit(stored)
    with pytest.raises(ValueError, match=message), start(save_with(folder, folder.with_name("bad"), tensors)):
        pass

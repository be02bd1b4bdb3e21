"""Runs a checkpoint with bitmill.hf. A dropped rotation or a wrongly tied head shows only in the whole model."""

import torch
from cases import checkpoint_path
from safetensors.torch import load_file
from source import calibration, load_source

import bitmill
import bitmill.hf


def assert_runs_as_dense(case, source, out):
    path, ids = checkpoint_path(case, out), calibration(source)[:1, :16]
    with torch.no_grad():
        ours = bitmill.hf.from_pretrained(path, device="cpu", dtype=torch.float32, verbose=False)(ids).logits
        twin = _dense_twin(source, path)
        exact, coarse = twin(ids).logits, twin.bfloat16()(ids).logits
        # bfloat16 has 16 bits fewer than float32. Half of them allow for another order of summation.
        assert (ours - exact).norm() <= 2**-8 * (coarse - exact).norm()
        if case.rotated:  # the twin would share a wrong basis, and the source does not
            right = load_source(source).float()(ids).logits
            assert (ours - right).norm() < (right.roll(1, 1) - right).norm() / 2


def _dense_twin(source, path):
    """The source with the checkpoint's weights, which `assert_as_produced` holds against the producer's."""
    model, stored = load_source(source).float(), load_file(path / "model.safetensors")
    stored.setdefault("lm_head.weight", stored["model.embed_tokens.weight"])
    for name, w in bitmill.load(path / "model.safetensors").items():
        stored[f"{name}.weight"] = torch.from_numpy(bitmill.to_numpy(w.dequantize()))
    model.load_state_dict({name: stored[name].float() for name in model.state_dict()}, assign=True)
    return model

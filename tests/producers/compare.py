"""Holds a checkpoint, as bitmill reads it, against what its producer says that it holds."""

import re

import numpy as np
import pytest
from cases import checkpoint_path
from safetensors.torch import load_file

import bitmill
from bitmill.checkpoints import CheckpointError, load


def read_values(path):
    """A safetensors file as NumPy arrays, bfloat16 among them."""
    return {name: bitmill.to_numpy(tensor) for name, tensor in load_file(path).items()}


def assert_refused(case, out):
    path = checkpoint_path(case, out)
    with pytest.raises(CheckpointError) as error:
        load(path)
    cause = str(error.value).replace(str(path), "")  # the folder's name would match too
    assert re.search(case.refusal, cause, re.IGNORECASE), cause


def assert_as_produced(case, source, out):
    if case.refusal:
        assert_refused(case, out)
        return
    checkpoint, theirs = load(checkpoint_path(case, out)), read_values(out / f"{case.name}.safetensors")
    dense = {name.removesuffix(".weight"): each for name, each in read_values(source / "model.safetensors").items()}
    linear = [name for name in dense if name.endswith("_proj") and case.format_of(name)]
    assert set(checkpoint) == {name for name in theirs if ":" not in name}, list(checkpoint)
    assert sorted(name.partition("_Q")[0] for name in checkpoint) == sorted(linear)  # onnxruntime adds "_Q4"

    for name, info in checkpoint.layers.items():
        w, expected = checkpoint[name], theirs[name]
        found = (w.format, info.format, info.activations)
        assert found == (case.format_of(name), case.format_of(name), case.activations), (name, found)
        assert w.shape == info.shape == expected.shape, name
        assert (w.gathered_k is not None) == case.act_order, name
        scale = theirs.get(f"{name}:input_scale")
        assert checkpoint.input_scale(name) == (None if scale is None else pytest.approx(scale.item(), 2**-23)), name

        ours = bitmill.to_numpy(w.dequantize())
        if case.rounds_once:
            np.testing.assert_array_equal(ours.astype(expected.dtype).astype("f4"), expected.astype("f4"), name)
        else:  # code * scale - zero * scale, or code / scale: at most three roundings, of up to twice the row's largest
            assert (abs(ours - expected) <= 6 * 2**-24 * abs(ours).max(1, keepdims=True)).all(), name
        # Both could agree on nonsense, if the producer was driven wrongly. Signs survive even AWQ's rescaling.
        if case.rotated:
            continue
        signs = np.sign(ours * dense[name.partition("_Q")[0]].astype("f4"))
        assert (signs > 0).sum() > 4 * (signs < 0).sum(), name

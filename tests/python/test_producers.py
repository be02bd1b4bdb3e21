"""Small checkpoints that the producers' own packages wrote, against digests of their own dequantized weights."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

import bitmill
from bitmill.checkpoints import load
from support import assert_product, dequantized, normal

DATA = Path(__file__).parent / "data" / "producers"
EXPECTED = json.loads((DATA / "expected.json").read_text())


def open_case(case):
    path = DATA / EXPECTED[case]["path"]
    if path.suffix == ".onnx":
        pytest.importorskip("onnx", reason="no onnx")
    return load(path)


def digest(values, dtype):
    """Of the values as the producer rounds them. Adding 0 turns -0 into 0."""
    return hashlib.sha256((values.astype(dtype).astype("<f4") + 0).tobytes()).hexdigest()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", EXPECTED)
def test_every_weight_is_the_producers(case, device):
    checkpoint, expected = open_case(case), EXPECTED[case]
    weights = {name: w.to(device) for name, w in checkpoint.items()}
    assert {name: digest(dequantized(w), expected["dtype"]) for name, w in weights.items()} == expected["sha256"]
    for name, w in weights.items():
        info, scale = checkpoint.layers[name], expected["input_scales"].get(name)
        assert (w.format, w.gathered_k is not None) == (expected["format"], expected["act_order"])
        assert (info.format, info.shape, info.activations) == (w.format, w.shape, expected["activations"])
        assert (info.scale_dtype, info.zero_dtype) == (w.scale_dtype, w.zero_dtype)
        assert checkpoint.input_scale(name) == (None if scale is None else pytest.approx(scale, 2**-23))


@pytest.mark.parametrize("case", EXPECTED)
def test_products(case, rng, device):
    for w in open_case(case).values():
        for m, dtype in (1, "float16"), (17, "bfloat16"):
            x = bitmill.to_device(normal(rng, (m, w.shape[1]), dtype), device)
            assert_product(bitmill.matmul(x, w.to(device)), x, dequantized(w))


def test_the_files_hold_the_traps_that_they_were_chosen_for():
    def stored(case, part):
        return np.concatenate([getattr(w.unpack(), part).ravel() for w in open_case(case).values()])

    assert (stored("gptqmodel-w2", "zeros") == 0).any()  # GPTQ v1 has no field for this zero point
    assert (stored("auto-round-gptq", "scales") < 0).any()

"""Small checkpoints that the producers' own packages wrote, against digests of their own dequantized weights."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest

import bitmill
from bitmill.checkpoints import CheckpointError, load
from support import assert_product, dequantized, normal

DATA = Path(__file__).parent / "data" / "producers"
CASES = json.loads((DATA / "expected.json").read_text())
EXPECTED = {name: case for name, case in CASES.items() if "refusal" not in case}


def open_case(case):
    path = DATA / CASES[case]["path"]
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
        assert w.format == expected["other_formats"].get(name, expected["format"])
        assert (w.gathered_k is not None) == expected["act_order"]
        assert (info.format, info.shape, info.activations) == (w.format, w.shape, expected["activations"])
        assert (info.scale_dtype, info.zero_dtype) == (w.scale_dtype, w.zero_dtype)
        assert checkpoint.input_scale(name) == (None if scale is None else pytest.approx(scale, 2**-23))


@pytest.mark.parametrize("case", EXPECTED)
def test_products(case, rng, device):
    for w in open_case(case).values():
        for m, dtype in (1, "float16"), (17, "bfloat16"):
            x = bitmill.to_device(normal(rng, (m, w.shape[1]), dtype), device)
            assert_product(bitmill.matmul(x, w.to(device)), x, dequantized(w))


@pytest.mark.parametrize("case", [name for name in CASES if name not in EXPECTED])
def test_a_refusal_names_its_cause(case):
    with pytest.raises(CheckpointError) as error:
        open_case(case)
    cause = str(error.value).replace(str(DATA / case), "")  # the folder's name would match too
    assert re.search(CASES[case]["refusal"], cause, re.IGNORECASE)


def test_the_files_hold_the_traps_that_they_were_chosen_for():
    def stored(case, part):
        return np.concatenate([getattr(w.unpack(), part).ravel() for w in open_case(case).values()])

    assert (stored("gptqmodel-w2", "zeros") == 0).any()  # GPTQ v1 has no field for this zero point
    assert (stored("auto-round-gptq", "scales") < 0).any()

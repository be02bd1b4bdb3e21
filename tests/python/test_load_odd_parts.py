"""Tensors outside the quantized layers: plain parameters, parts that cannot be read, and remains of a layer."""

import re

import numpy as np
import pytest

import bitmill
from load_support import BF16, E4M3, E8M0, NAME, assert_layer, assert_refused, fp8, fp8_config, write

pytestmark = pytest.mark.filterwarnings("error")
CODES, ONE, TABLE = np.ones((8, 64), E4M3), np.ones(1, BF16), np.ones((8, 2), np.float32)
OTHER = NAME.replace(".0.", ".1.")


@pytest.fixture
def layer(rng):
    return fp8(rng, 130, 260, (128, 128), "scale")


@pytest.mark.parametrize(
    "part",
    [
        {"ngrams.shard_0.weight": CODES, "ngrams.shard_1.weight": CODES, "ngrams.weight_scale": ONE},
        {"ngrams.shard_0.weight": CODES, "ngrams.scale": ONE},
        {"ngrams.shard_0.weight": CODES.astype(BF16), "ngrams.weight_scale": ONE},
        {"ngrams.shard_0.weight": CODES, "ngrams.shard_0.weight_scale": ONE, "ngrams.weight_scale": ONE},
        {"ngrams.0.weight": CODES, "ngrams.1.weight": CODES, "ngrams.weight_scale": ONE},
        {"ple.lookup.weight_0": CODES, "ple.lookup.weight_1": CODES, "ple.lookup.weight_scale": ONE},
        {"ple_embedding.rows.weight": CODES},
        {"transformer.wte.weight": CODES},
        {"model.embed_tokens.weight": CODES, "model.embed_tokens.weight_scale": TABLE[:, :1]},
        {"engram.embed.weight": CODES, "engram.embed.scale": TABLE.astype(E8M0)},
        {"wte.weight": CODES.view(np.int8), "wte.scale": TABLE},
        {"mixer.conv1d.weight": CODES.reshape(8, 16, 4), "mixer.conv1d.weight_scale": ONE, "mixer.conv1d.bias": ONE},
        {"visual.stem.proj.weight": CODES.reshape(8, 4, 4, 4), "visual.stem.proj.weight_scale": ONE},
        {"visual.positions": CODES, "visual.positions_scale": ONE},
        {"visual.positions": CODES.astype(BF16), "visual.positions_scale_inv": ONE},
    ],
)
def test_an_odd_part_leaves_the_layers_readable(tmp_path, layer, part):
    checkpoint = bitmill.load(write(tmp_path, layer.named() | part | {"norm.weight": ONE}, fp8_config()))
    assert_layer(checkpoint, layer.values)
    assert (list(checkpoint), list(checkpoint.tensors)) == ([NAME], ["norm.weight"])
    assert checkpoint.unreadable.keys() == part.keys()
    for name in part:
        with pytest.raises(bitmill.CheckpointError, match=f"{re.escape(name)} is .* not supported"):
            checkpoint.tensors[name]


@pytest.mark.parametrize(
    "plain",
    [
        {"attn.q_clip.scale": TABLE},
        {"attn.q_clip.scales": TABLE},
        {"router.weight": CODES.astype(BF16), "router.scale": np.ones((3, 5), BF16)},
        {"mlp.experts.per_expert_scale": ONE, "hc_attn_scale": TABLE, "mixer.loss_weight_scale": ONE},
        {"mixer.layer": TABLE, "mixer.layer_scale": ONE},
        {"gate.tid2eid": TABLE.astype(np.int64)},
    ],
)
def test_plain_parameters(tmp_path, layer, plain):
    checkpoint = bitmill.load(write(tmp_path, layer.named() | plain, fp8_config()))
    assert (list(checkpoint), dict(checkpoint.unreadable)) == ([NAME], {})
    for name, values in plain.items():
        np.testing.assert_array_equal(checkpoint.tensors[name], values, strict=True)


@pytest.mark.parametrize(
    ("remains", "message"),
    [
        ({f"{OTHER}.weight": CODES}, "weight_scale_inv is missing"),
        ({"embed_out.weight": CODES}, "weight_scale_inv is missing"),
        ({"engram.value_proj.weight": CODES}, "weight_scale_inv is missing"),
        ({f"{NAME}.input_scale": np.ones(260, BF16)}, "input_scale has no place"),
        ({f"{OTHER}.scale": TABLE}, "other parts are missing"),
        ({"attn.wo.scale": TABLE.astype(E8M0)}, "other parts are missing"),
        ({"attn.wo.weight": CODES.astype(BF16), "attn.wo.scale": TABLE}, "other parts are missing"),
        ({"mlp.experts.down_proj_scale": TABLE}, "other parts are missing"),
        ({"mlp.experts.pre_quant_scale": ONE}, "changes their inputs"),
        ({f"{NAME}_input_rotation": TABLE}, "changes their inputs"),
    ],
)
def test_the_remains_of_a_linear_layer_stop_the_load(tmp_path, layer, remains, message):
    assert_refused(write(tmp_path, layer.named() | remains, fp8_config()), message)

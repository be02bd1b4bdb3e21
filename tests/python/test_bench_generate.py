"""`bitmill bench --generate`, on tiny models. No time is judged."""

import json
import re

import pytest
from typer.testing import CliRunner

from bitmill.cli.main import app
from bitmill.cli.workload.presets import PRESETS, Preset
from hf_support import dense_checkpoint, fp8_blocks
from support import need_torch

EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 128}
SHORT = "--generate", "--context", "9", "--new-tokens", "4", "--rounds", "2"


def bench(*arguments):
    return CliRunner().invoke(app, ["bench", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize("family", ["llama", "qwen2", "qwen3_moe", "gpt_oss"])
def test_a_preset_decodes_from_a_graph(family, device, monkeypatch):
    need_torch(device)
    others = EXPERTS if family in ("qwen3_moe", "gpt_oss") else {}
    monkeypatch.setitem(PRESETS, "tiny", Preset(family, 128, 128, 2, 1, 64, others, layers=3, vocabulary=512))
    monkeypatch.setattr("bitmill.hf.generation.method.DEVICE_TYPES", ("cpu", "cuda"))
    monkeypatch.setattr("bitmill.cli.bench.generation.read_speed", lambda _: 1e9)
    options = "tiny", *SHORT, "--device", device, "-m", "2", "--json"
    (dense,), (rounded,) = (json.loads(bench(*options, *more))["generate"] for more in ([], ["--head", "int8-channel"]))
    assert (dense["format"], dense["batch"], dense["fallback"], rounded["fallback"]) == ("int4-g128", 2, None, None)
    dense_bytes, rounded_bytes = (2e9 / each["floor_tokens_per_s"] for each in (dense, rounded))
    assert dense_bytes - rounded_bytes == pytest.approx(512 * 128, rel=0.05)
    weights = 3 * 128 * 128 * (3 + 3 * (3 if others else 1)) * 33 / 64  # two tokens choose three of four experts
    assert dense_bytes == pytest.approx(weights + 512 * 128 * 2 + 3 * 2 * 11 * 256, rel=0.08)


def test_a_checkpoint_keeps_its_formats_and_says_which_loop_ran(tmp_path, monkeypatch):
    monkeypatch.setattr("bitmill.cli.bench.generation.read_speed", lambda _: 1e9)
    dense = dense_checkpoint(tmp_path / "dense", "llama")
    for folder, format in ((dense, "int4-g128"), (fp8_blocks(dense)[0], "stored")):
        output = bench(folder, *SHORT, "--device", "cpu")
        assert re.findall(rf"^{format} +(\d+) ", output, re.MULTILINE) == ["1", "16"]
        assert "transformers' own loop ran: the model is not on a GPU" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--generate", "--tp", "2"], "--tp does not go with --generate"),
        (["--generate", "--plot", "a.svg"], "--plot does not go with --generate"),
        (["--head", "int8-channel"], "--head needs --generate"),
        (["deepseek-v3", "--generate", "--device", "cpu"], "no preset of type deepseek_v3"),
    ],
)
def test_what_it_cannot_do_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        bench(*arguments)

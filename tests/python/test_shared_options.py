"""The options that `bench`, `tune` and `explain` share."""

import json

import numpy as np
import pytest
import typer

import bitmill
from bench_support import GPU, Bench
from bitmill.cli import main as cli
from bitmill.cli.bench import run
from bitmill.cli.bench.settings import Settings
from bitmill.cli.tokens import sample_tokens
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.selection import Selection
from bitmill.plans import schedule_text
from load_support import gptq_config
from model_support import MIXTRAL, MIXTRAL_LAYERS, act_order, dense_model, quantized_model
from routing_support import Command, FakeTuner, pose_gpu

CALLS = [
    ("--invariant", Call(invariant=True)),
    ("--activations fp8-g128", Call(activations="fp8-g128")),
    ("--activations fp8 --fast-accumulation", Call(activations="fp8", fast_accumulation=True)),
    ("--operation scaled_mm", Call("scaled_mm")),
]


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capsys)


@pytest.fixture
def bench(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Bench(monkeypatch, capsys)


@pytest.fixture
def tuner(monkeypatch, tmp_path):
    pose_gpu(monkeypatch)
    return FakeTuner(monkeypatch, tmp_path)


@pytest.mark.parametrize("name", ["bench", "tune", "explain"])
def test_each_command_has_every_spelling(name):
    spellings = {each for option in typer.main.get_command(cli.app).commands[name].params for each in option.opts}
    shared = "--shape -f --format -m --tokens --tp --operation --activations --fast-accumulation --invariant --dtype"
    assert spellings >= {*shared.split(), "--device", "--fuse", "--all-layers", "--config-only"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("16,1", [1, 16]),
        ("3 - 6,9,5", [3, 4, 5, 6, 9]),
        ("5-100", [5, 8, 9, 16, 17, 32, 33, 64, 65, 100]),
        ("1-32,20-64", [1, 2, 4, 8, 9, 16, 17, 32, 33, 64]),
    ],
)
def test_ranges_of_m(text, expected):
    assert sample_tokens([text]) == expected


@pytest.mark.parametrize("options", ["", "--tp 2", "--no-fuse --all-layers", "-f fp8-block --activations fp8"])
def test_the_commands_take_the_same_products(command, bench, tuner, tmp_path, options):
    arguments = dense_model(tmp_path / "model"), *options.split(), "-m", "2-3"
    runs = json.loads(bench(*arguments, "--device", "cpu", "--json").out)["runs"]
    timed = {(each["format"], each["n"], each["k"], run["m"]) for run in runs for each in run["layers"]}
    plans = json.loads(command("explain", *arguments, "--device", "h100", "--json").out)["plans"]
    command("tune", *arguments)
    tuned = {(spec.format, spec.n, spec.k, m) for spec, *_ in tuner.request["problems"] for m in (2, 3)}
    assert timed == tuned == {(plan["format"], plan["n"], plan["k"], plan["m"]) for plan in plans}


@pytest.mark.parametrize(("options", "call"), CALLS)
def test_bench_times_the_call_and_a_baseline_keeps_it(bench, tmp_path, options, call):
    def timed():
        (arm,) = (arm for arm in bench.arms if arm.kind != "read")
        return Call(arm.kind, arm.activations, arm.fast_accumulation, arm.invariant)

    (tmp_path / "old.json").write_text(
        bench("--shape", "40,300", "-m", 3, "--device", "cpu", "--json", *options.split()).out
    )
    assert timed() == call
    assert "warning" not in bench("--compare", "old.json").err
    assert timed() == call
    assert f"another call: {call} then, matmul now" in bench("--compare", "old.json", "--operation", "matmul").err


@pytest.mark.parametrize("options", [options for options, _ in CALLS])
def test_bench_checks_and_times_each_call(command, device, options):
    arguments = "--shape", "200,384", "-f", "fp8-tensor,fp8-channel,fp8-block", "-m", "1,130", "--rounds", 1
    runs = json.loads(command("bench", *arguments, *options.split(), "--device", device, "--json").out)["runs"]
    assert [run["total"]["us"]["median"] > 0 for run in runs] == [True] * 6


def test_the_check_sees_activations_that_were_not_quantized(bench, monkeypatch):
    monkeypatch.setattr("bitmill.cli.guarded.matmul", lambda *operands, **_: bitmill.matmul(*operands))
    assert "wrong result" in bench("--shape", "40,300", "--activations", "fp8", "--device", "cpu").err


@pytest.mark.parametrize("call", [call for _, call in CALLS])
def test_bench_shows_the_calls_own_schedule(monkeypatch, call):
    weight = bitmill.quantize(np.ones((4096, 1024), np.float32), "fp8-channel")
    monkeypatch.setattr(bitmill.Weight, "device", "h100")  # the planner needs only a GPU's name
    shown = run._route(weight, 512, Settings(GPU, 1, [512], "bfloat16", None, 1, Selection(call=call)))
    plan = bitmill.explain(512, 4096, 1024, "fp8-channel", "h100", workspace_bytes=1 << 40, **vars(call))
    assert shown == {"schedule": schedule_text(plan), "chosen_by": plan.chosen_by}


def test_tune_takes_ranges_beside_values_and_experts_as_a_mixture(command, tuner, tmp_path, monkeypatch):
    requests = []
    monkeypatch.setattr("bitmill._core.tune", lambda **request: (requests.append(request), tuner._tune(**request)))
    folder = dense_model(tmp_path / "model", MIXTRAL_LAYERS, MIXTRAL)
    done = command("tune", folder, "--tp", 2, "-m", "4-8,32,64", "--seconds", 12)
    seen = [(each["min_m"], each["max_m"], each["ms"], len(each["problems"]), each["seconds"]) for each in requests]
    assert seen == [(0, 0, [32, 64], 4, 6), (4, 8, [], 4, 6)]
    calls = [call for _, call in requests[0]["problems"] if "experts" in call]
    assert [(call["operation"], call["experts"], call["top_k"], call["follows"]) for call in calls] == [
        ("experts-up", 4, 2, False),
        ("experts-down", 4, 2, True),
    ]
    assert "experts.w13 [384, 128] int4-g128 M=64" in done.err
    command("tune", folder, "--no-fuse", "-m", "32,64")  # an expert that runs alone may get any number of tokens
    assert [(each["min_m"], each["max_m"], each["ms"]) for each in requests[2:]] == [(0, 0, [32, 64]), (1, 64, [])]


def test_explain_gives_a_mixture_its_launches_and_a_lone_expert_its_share_of_the_tokens(command, tmp_path):
    folder = dense_model(tmp_path / "model", MIXTRAL_LAYERS, MIXTRAL)
    *attention, up, down = json.loads(command("explain", folder, "-m", 64, "--json").out)["plans"]
    assert [(plan["name"], plan["m"], plan["experts"]) for plan in attention] == [
        ("qkv_proj", 64, None),
        ("o_proj", 64, None),
    ]
    assert (up["operation"], up["m"], up["experts"]["top_k"], up["steps"]) == ("experts-up", 64, 2, [])
    assert [step["schedule"] for step in down["steps"] if step["schedule"]] == [up["schedule"], down["schedule"]]
    alone = command("explain", folder, "--no-fuse", "-m", "1,64").out
    assert "a token goes to 2 of 4, so each that runs has M=32 at -m 64" in alone


@pytest.mark.parametrize(
    ("preset", "count", "up"),
    [("qwen3-30b-a3b", 128, (1536, 2048)), ("gpt-oss-20b", 32, (5760, 2880)), ("deepseek-v3", 256, (4096, 7168))],
)
def test_presets_with_experts(command, preset, count, up):
    plans = json.loads(command("explain", preset, "--json").out)["plans"]
    (found,) = (plan for plan in plans if plan["operation"] == "experts-up")
    assert (found["experts"]["count"], (found["n"], found["k"])) == (count, up)
    assert "experts-up" not in command("explain", preset, "--no-fuse").out


@pytest.mark.parametrize("ranks", [1, 8])
@pytest.mark.parametrize(("format", "joined"), [("fp8-block", "fp8-g128"), ("fp8-tensor", "fp8-channel")])
def test_a_preset_has_the_format_that_is_named_and_tune_adds_the_joins(command, tuner, format, joined, ranks):
    arguments = "llama-3.2-1b", "-f", format, "--tp", ranks
    plans = json.loads(command("explain", *arguments, "--device", "h100", "--json").out)["plans"]
    assert [plan["format"] for plan in plans] == [format] * 4
    command("tune", *arguments)
    tuned = {(spec.format, spec.n, spec.k) for spec, *_ in tuner.request["problems"]}
    assert tuned >= {(joined, 16384 // ranks, 2048), *((format, plan["n"], plan["k"]) for plan in plans)}


def test_gathered_weights(command, bench, tuner, tmp_path, rng):
    folder = quantized_model(tmp_path / "model", act_order(rng, lambda _: True), gptq_config(desc_act=True))
    half = bitmill.load(folder)["model.layers.0.mlp.down_proj"][:, :192]
    assert half.gathered_k > 192
    assert (
        f"K=192 (gathered to {half.gathered_k}) {half.format}"
        in command("explain", folder, "--tp", 2, "--device", "h100").out
    )
    command("tune", folder, "--tp", 2)
    assert (128, half.gathered_k) in tuner.shapes()

    def gathered(text):
        return [(each["k"], each["gathered_k"]) for run in json.loads(text)["runs"] for each in run["layers"]]

    (tmp_path / "old.json").write_text(old := bench(folder, "--tp", 2, "-m", 1, "--device", "cpu", "--json").out)
    assert (192, half.gathered_k) in gathered(old)
    assert gathered(bench("--compare", "old.json", "--json").out) == gathered(old)
    assert "name the model again" in bench.refusal("--compare", "old.json", "--tp", 4)

import pytest

import bitmill
from bitmill import explain

PROBLEM = (1, 4096, 4096, "int4-g128")


@pytest.mark.parametrize("name", ["a100", "l40s", "rtx4090", "h100", "h200", "b200", "rtx5090", "gb10"])
def test_named_devices_need_no_gpu(name):
    bitmill.use_tables(False)
    plan = explain(*PROBLEM, device=name)
    assert (plan.device, plan.chosen_by) == (name, "cost model")
    assert {"rows", "k_split", "k_blocks", "prefetch"} <= plan.schedule.keys()
    assert all(type(value) is int for value in plan.schedule.values())
    times = [candidate.predicted_us for candidate in (plan, *plan.runners_up)]
    assert len(times) > 1
    assert times[1:] == sorted(times[1:])  # the quick search may pass over one that is a little better


def test_the_default_device_is_stated():
    plan = explain(*PROBLEM)
    expected = "cuda:0 (the current GPU" if bitmill.devices() else "h100 (assumed"
    assert expected in str(plan).splitlines()[0]


def test_print_shows_the_choice_and_its_rivals():
    plan = explain(*PROBLEM, "h100")
    for part in ("M=1 N=4096 K=4096 int4-g128", plan.kernel, f"k_split={plan.schedule['k_split']}", "runners-up"):
        assert part in str(plan)
    assert len(repr(plan)) < 600


def test_every_launch_is_a_step():
    plain = explain(*PROBLEM, "h100")
    assert [(step.kernel, step.tokens, step.blocks) for step in plain.steps] == [(plain.kernel, 1, plain.blocks)]
    plan = explain(1030, *PROBLEM[1:], "h100", schedule="body=1024", norm=True, gathered_k=4096, out_dtype="float32")
    assert plan.problem.endswith("activations, norm, float32 output")
    assert [(step.first_token, step.tokens) for step in plan.steps if step.schedule] == [(0, 1024), (1024, 6)]
    assert [step.kernel.split("/")[0] for step in plan.steps if not step.schedule] == ["normalize", "gather"]
    assert str(plan).count("  launch  ") == 4


def test_a_schedule_may_be_forced_in_any_form():
    rival = explain(*PROBLEM, "h100").runners_up[-1]
    text = ",".join(f"{knob}={value}" for knob, value in rival.schedule.items())
    for schedule in (rival, rival.schedule, text):
        plan = explain(*PROBLEM, "h100", schedule=schedule)
        assert (plan.schedule, plan.chosen_by, plan.runners_up) == (rival.schedule, "caller", ())


def test_types_reach_the_kernels_name():
    plan = explain(1, 64, 256, "int4-g32-zeros", "h100", dtype="float16", scale_dtype="float16", zero_dtype="float16")
    assert "fractional" in plan.kernel
    assert "fp16" in plan.kernel


def test_a_split_over_blocks_needs_workspace_without_clusters():
    with pytest.raises(ValueError, match="workspace"):
        explain(*PROBLEM, "a100", schedule={"k_blocks": 2})
    assert explain(*PROBLEM, "a100", schedule={"k_blocks": 2}, workspace_bytes=1 << 20).workspace_bytes > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"m": -1}, "m is -1"),
        ({"n": 1 << 40}, str(1 << 40)),
        ({"k": 1 << 70}, "k is"),
        ({"format": "int5"}, "int5"),
        ({"device": "abacus"}, "h100"),
        ({"dtype": "float32"}, "float32"),
        ({"schedule": {"k_split": 99}}, "k_split"),
        ({"gate": "relu"}, "gate is 'relu'"),
        ({"gate": "silu", "n": 63}, "odd N"),
        ({"out_dtype": "float16"}, "out_dtype is float16"),
        ({"workspace_bytes": -1}, "workspace_bytes is -1"),
        ({"activations": "int4"}, "activations is 'int4'"),
        ({"activations": "int8"}, "the weight is nvfp4"),
        ({"activations": "fp8", "format": "fp8-block", "operation": "scaled_mm"}, "activations is 'fp8'"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        explain(**{"m": 1, "n": 64, "k": 256, "format": "nvfp4", "device": "h100", **arguments})

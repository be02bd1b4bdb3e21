"""Routing tables and settings."""

import os
from collections.abc import Callable
from dataclasses import FrozenInstanceError, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import bitmill
from bench_support import GPU, gpu_document, timing
from bitmill import Plan, Route, Routing, RoutingTable
from bitmill.cli.bench import run
from bitmill.cli.bench.report import render
from bitmill.cli.bench.settings import Settings
from bitmill.timing import Arm, measure
from routing_support import H100, K, N, entry, ranges, write_table
from support import normal, random_weight, run_python


def plan(m: int = 1, device: str = "h100", **options: Any) -> Plan:
    return bitmill.explain(m, N, K, "nvfp4", device, **options)


@pytest.fixture
def file(tmp_path: Path) -> Path:
    return write_table(tmp_path / "routes.json", entry({(1, 8): "k_split=2", (9, 16): "k_split=4"}))


def test_a_route_has_the_files_fields(file: Path) -> None:
    table = RoutingTable.load(file)
    first, _ = table.routes()
    assert first == Route(H100, 132, "matmul", "nvfp4", N, K, 1, 8, "k_split=2", 8.0, 10.0, 11, "")
    assert (len(table), repr(table)) == (2, f"RoutingTable(routes=2, problems=1, gpus=['{H100}'])")
    with pytest.raises(FrozenInstanceError):
        first.n = 1


@pytest.mark.parametrize("name", ["copy.json", "größe [b].json", os.fsdecode(b"\xff.json")])
def test_a_table_survives_saving(file: Path, name: str) -> None:
    copy = file.with_name(name)
    with pytest.raises(ValueError, match="cannot read"):
        RoutingTable.load(copy)
    for table in (RoutingTable(), RoutingTable.load(str(file))):
        table.save(copy)
        assert RoutingTable.load(copy).routes() == table.routes()


def test_a_bom_and_crlf_change_nothing(file: Path) -> None:
    table = RoutingTable.load(file)
    table.save(file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert RoutingTable.load(file).routes() == table.routes()


def test_the_newer_route_stays(file: Path, tmp_path: Path) -> None:
    table = RoutingTable.load(file)
    newer = RoutingTable.load(write_table(tmp_path / "newer.json", entry({(5, 12): "k_split=1"})))
    table.merge(newer)
    table.merge(table)
    assert ranges(table) == [(1, 4, "k_split=2"), (5, 12, "k_split=1"), (13, 16, "k_split=4")]
    assert len(newer) == 1


def test_the_shipped_table_is_a_copy_that_this_build_understands(file: Path) -> None:
    shipped = RoutingTable.shipped()
    assert not any(route.skipped for route in shipped.routes())
    shipped.merge(RoutingTable.load(file))
    assert len(RoutingTable.shipped()) == len(shipped) - 2


def test_another_gpu_skips_with_a_reason(file: Path) -> None:
    assert not RoutingTable.load(file).routes("H100")[0].skipped
    assert H100 in RoutingTable.load(file).routes("a100")[0].skipped
    bitmill.set_table(file)
    assert plan(device="a100").chosen_by == "cost model"
    assert H100 in plan(device="a100").reason


def test_the_order_of_authority(file: Path) -> None:
    assert plan().chosen_by == "cost model"
    bitmill.set_table(file)
    assert (plan(9).chosen_by, plan(9).schedule["k_split"], plan(17).chosen_by) == ("user table", 4, "cost model")
    assert f"\n  reason     {plan(9).reason}\n" in str(plan(9))
    bitmill.set_overrides(["m=9:k_split=1", f"n={N},m=9-10:k_split=2"])
    assert [(plan(m).chosen_by, plan(m).schedule["k_split"]) for m in (9, 10, 11)] == [
        ("override", 1),
        ("override", 2),
        ("user table", 4),
    ]
    assert plan(9, schedule="k_split=2").chosen_by == "caller"
    bitmill.set_overrides(None)
    bitmill.use_tables(False)
    assert plan(9).chosen_by == "cost model"


def test_the_users_table_is_a_copy(file: Path) -> None:
    table = RoutingTable()
    bitmill.set_table(table)
    table.merge(RoutingTable.load(file))
    assert plan().chosen_by == "cost model"


def test_a_policy_holds_for_one_question_or_for_all() -> None:
    assert (plan(policy="published").chosen_by, plan().chosen_by) == ("published rule", "cost model")
    bitmill.set_policy("published")
    assert (plan(policy="measured").chosen_by, plan().chosen_by) == ("cost model", "published rule")


def test_the_settings_read_back(file: Path) -> None:
    assert bitmill.get_routing() == Routing("measured", "", True, "off", 0)
    bitmill.set_table(file)
    bitmill.use_tables(False)
    bitmill.set_overrides("m=1:k_split=2;tile=0")
    bitmill.set_policy("published")
    bitmill.set_log_level("routes")
    assert bitmill.get_routing() == Routing("published", "m=1:k_split=2; tile=0", False, "routes", 2)


def test_routes_that_this_build_lacks_give_one_warning(tmp_path: Path) -> None:
    known, unknown = entry({(1, 8): "k_split=2"}), entry({(1, 8): "tile=0", (9, 16): "tile=1"}, format="int5")
    with pytest.warns(RuntimeWarning, match="skips 2 of the table's 3 routes.*int5") as caught:
        bitmill.set_table(write_table(tmp_path / "routes.json", known, unknown))
    assert [warning.filename for warning in caught] == [__file__]
    assert plan().chosen_by == "user table"


def test_a_refused_setting_leaves_the_old_one(file: Path) -> None:
    bitmill.set_table(file)
    bitmill.set_overrides("tile=0")
    before = bitmill.get_routing()
    file.write_text("{")
    with pytest.raises(ValueError, match=r"routes\.json.*not valid JSON"):
        bitmill.set_table(file)
    with pytest.raises(ValueError, match="k_split=99"):
        bitmill.set_overrides(["tile=1", "k_split=99"])
    assert bitmill.get_routing() == before


@pytest.mark.parametrize(
    ("function", "argument", "error", "message"),
    [
        (RoutingTable.load, 3, TypeError, "path is 3"),
        (RoutingTable.load, "", ValueError, "path is ''"),
        (RoutingTable.load, "a\0b", ValueError, "path is"),
        (RoutingTable().merge, "routes.json", TypeError, "newer is of type str"),
        (RoutingTable().routes, "abacus", ValueError, "h100"),
        (bitmill.use_tables, "off", TypeError, "use is 'off'"),
        (bitmill.set_overrides, {"k_split": 2}, TypeError, "overrides is"),
        (bitmill.set_overrides, [3], TypeError, "an override is 3"),
        (bitmill.set_overrides, "tile=0\0", ValueError, "an override is"),
        (bitmill.set_policy, "fastest", ValueError, "fastest"),
        (bitmill.set_log_level, "debug", ValueError, "'off' or 'routes'"),
        (lambda policy: plan(policy=policy), "fastest", ValueError, "fastest"),
    ],
)
def test_bad_arguments_are_named(
    function: Callable[[Any], Any], argument: Any, error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        function(argument)


def test_an_invalid_variable_is_named_until_it_is_replaced(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("BITMILL_POLICY", "fastest")
    run_python("""
import bitmill, pytest
with pytest.raises(ValueError, match="BITMILL_POLICY"):
    bitmill.explain(1, 64, 64, "nvfp4", "h100")
bitmill.set_policy("measured")
bitmill.explain(1, 64, 64, "nvfp4", "h100")
""")


def test_a_plan_can_be_made_as_before_it_had_a_reason() -> None:
    *released, reason, steps = fields(Plan)
    assert (reason.name, steps.name) == ("reason", "steps")
    assert Plan(*(getattr(plan(), field.name) for field in released)) == replace(plan(), reason="")


def test_an_arm_may_shorten_its_chains(device: str, rng: np.random.Generator) -> None:
    w, _ = random_weight(rng, 64, 256, device)
    short, negative = measure(w, [Arm(chain_us=50), Arm(chain_us=-1)], 1)
    assert (short.error, short.median_us > 0) == (None, True)
    assert "chain_us is -1" in str(negative.error)


def test_bench_shows_the_routes_in_force(file: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    w = bitmill.quantize(np.ones((N, K), np.float32), "nvfp4")
    monkeypatch.setattr(bitmill.Weight, "device", "h100")  # the planner needs only a GPU's name
    settings = Settings(GPU, 1, [1, 9], "bfloat16", None, 1)
    bitmill.set_table(file)
    bitmill.set_overrides("m=1:k_split=1")
    shown = [run._route(w, m, settings) for m in settings.ms]
    assert [each["chosen_by"] for each in shown] == ["override", "user table"]
    assert all(f"k_split={split}," in each["schedule"] for each, split in zip(shown, (1, 4), strict=True))
    assert run._route(w, 1, replace(settings, schedule="cublaslt=1"))["schedule"] == "cublaslt=1"

    document = gpu_document({1: timing(5)})
    document["runs"][0]["layers"][0]["chosen_by"] = "override"
    assert "chosen   1 by the override" in render(document)


def test_a_product_logs_its_route_once(gpu: str, rng: np.random.Generator, capfd: pytest.CaptureFixture[str]) -> None:
    w, _ = random_weight(rng, 64, 2048, gpu)
    x = bitmill.to_device(normal(rng, (1, 2048)), gpu)
    bitmill.set_overrides("k_split=2")
    bitmill.set_log_level("routes")
    for _ in range(2):
        bitmill.matmul(x, w)
    (line,) = capfd.readouterr().err.splitlines()
    assert "k_split=2" in line
    assert "override" in line

"""Routing tables that earlier releases stored."""

import json
from pathlib import Path

from bitmill import RoutingTable

# Saved by 0.1.0, with every field, operation and key of a schedule. Never edit it; add a file for a new version.
VERSION_1 = Path(__file__).parent / "saved" / "routes_v1.json"
DEVICES = {"NVIDIA H100 80GB HBM3": "h100", "NVIDIA H200": "h200", "NVIDIA A100-SXM4-80GB": "a100"}


def test_every_route_of_version_1_is_read_and_can_run():
    expected = []
    for problem in json.loads(VERSION_1.read_text())["problems"]:
        for route in problem["routes"]:
            last = route.get("evidence", [{}])[-1]
            subject = (problem[name] for name in ("gpu", "sms", "operation", "format", "n", "k"))
            times = (last.get(name, 0) for name in ("us", "default_us", "samples"))
            expected.append((*subject, *route["m"], route["schedule"], *times, ""))
    table = RoutingTable.load(VERSION_1)
    found = [route for gpu, device in DEVICES.items() for route in table.routes(device) if route.gpu == gpu]
    assert sorted(tuple(vars(route).values()) for route in found) == sorted(expected)


def test_a_merge_into_version_1_keeps_all_its_evidence(tmp_path):
    path = tmp_path / "routes.json"
    path.write_bytes(VERSION_1.read_bytes())
    RoutingTable().merge_into(path)
    assert json.loads(path.read_text())["problems"] == json.loads(VERSION_1.read_text())["problems"]

"""The options of benchmarks/peers.py. Its timings need a GPU, and no test runs them."""

import importlib
import sys
from pathlib import Path

import pytest

from support import need_torch


@pytest.fixture
def parse(monkeypatch):
    monkeypatch.setattr(need_torch("cpu").cuda, "is_available", lambda: True)
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")

    def parse(command_line):
        monkeypatch.setattr(sys, "argv", ["peers.py", *command_line.split()])
        return importlib.import_module("peers").parse_arguments()

    return parse


@pytest.mark.parametrize(
    "command_line",
    ["--shape 8,32 --shape 16,64 -f nvfp4,int4-g32 -m 1,16", "--shape 8,32 16,64 --format nvfp4 int4-g32 -m 1 16"],
)
def test_lists_take_either_form(parse, command_line):
    arguments = parse(command_line)
    assert (arguments.shape, arguments.format, arguments.m) == ([(8, 32), (16, 64)], ["nvfp4", "int4-g32"], [1, 16])


def test_the_default_is_every_format_on_one_block(parse):
    arguments = parse("")
    assert (len(arguments.shape), len(arguments.format), arguments.m) == (4, 6, [1, 8, 16])

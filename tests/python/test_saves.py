"""Saves that meet other saves, or a signal. Nothing may be lost, and nothing left behind."""

import fcntl
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from bitmill import RoutingTable
from bitmill._files import write_file
from routing_support import Command, entry, ranges, write_table

# Each of the processes runs the command for its own tables, once all of them are ready.
MERGE = """
import sys
from pathlib import Path
from bitmill.cli.routes import merge
print(flush=True)
sys.stdin.read()
for name in sys.argv[2:]:
    merge(Path(sys.argv[1]), [Path(name)])
"""

# With a second thread, which takes a signal that the first one blocks.
SAVE_FOR_EVER = """
import signal, threading
from bitmill import RoutingTable
for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(each, signal.SIG_DFL)
threading.Thread(target=threading.Event().wait).start()
table = RoutingTable.load("table")
table.save("out/all.json")
print(flush=True)
while True:
    table.save("out/all.json")
"""
# A limit on the size of files ends the process in the middle of a write, with no chance to tidy up.
KILLED_IN_THE_WRITE = """
import resource, signal
from bitmill import RoutingTable
from bitmill._files import write_file
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
"""


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()


def table(name, schedules, **changes):
    return RoutingTable.load(write_table(Path(name), entry(schedules, **changes)))


def names():
    return sorted(path.name for path in Path("out").iterdir())


def test_merges_at_once_keep_every_route():
    Path("link.json").symlink_to("out/all.json")
    runs = []
    for run, output in enumerate(["out/all.json", "link.json"] * 2):
        inputs = [write_table(Path(f"{n}.json"), entry({(1, 8): "k_split=2"}, n=n)) for n in range(run + 1, 81, 4)]
        command = [sys.executable, "-c", MERGE, output, *inputs]
        runs.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    for run in runs:
        run.stdout.readline()
    for run in runs:
        run.stdin.close()
    for run in runs:
        with run:
            assert run.wait() == 0
    assert [route.n for route in RoutingTable.load("link.json").routes()] == list(range(1, 81))
    assert names() == ["all.json"]


def test_a_file_lies_between_the_older_and_the_newer_routes():
    write_table(Path("out/all.json"), entry({(1, 8): "file", (99, 99): "of_a_later_release=1"}))
    table("newer", {(1, 4): "newer"}).merge_into("out/all.json", older=table("older", {(1, 16): "older"}))
    expected = [(1, 4, "newer"), (5, 8, "file"), (9, 16, "older"), (99, 99, "of_a_later_release=1")]
    assert ranges(RoutingTable.load("out/all.json")) == expected
    with pytest.raises(TypeError, match="older is of type str"):
        RoutingTable().merge_into("out/all.json", older="older")


def test_an_output_among_the_inputs_has_its_place_and_is_never_stale(monkeypatch, capsys):
    for name, most in (("a", 16), ("all", 8), ("b", 4)):
        table(name, {(1, most): name})
    merge_into = RoutingTable.merge_into

    def after_another_run(*arguments, **options):
        merge_into(table("other", {(7, 8): "other"}), "all")
        merge_into(*arguments, **options)

    monkeypatch.setattr(RoutingTable, "merge_into", after_another_run)
    Command(monkeypatch, capsys)("routes", "merge", "all", "a", "./all", "b")
    assert ranges(RoutingTable.load("all")) == [(1, 4, "b"), (5, 6, "all"), (7, 8, "other"), (9, 16, "a")]


def test_an_empty_file_has_no_routes_to_keep():
    Path("out/made-by-mktemp").touch()
    table("newer", {(1, 4): "newer"}).merge_into("out/made-by-mktemp")
    assert ranges(RoutingTable.load("out/made-by-mktemp")) == [(1, 4, "newer")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"bitmill_routes": 1', '"bitmill_routes": 2', "upgrade bitmill"),
        ('"schedule"', '"hint": 1, "schedule"', "unknown field"),
        ("]}]}]}", ']}]}], "problems": []}', "same field twice"),
        ("]}]}]}", ']}], "routes": []}]}', "same field twice"),
    ],
)
def test_a_file_that_a_merge_would_not_keep_whole_is_left_alone(old, new, message):
    path = write_table(Path("out/all.json"), entry({(1, 8): "a:b"}))
    path.write_text(content := path.read_text().replace(old, new))
    with pytest.raises(ValueError, match=message):
        table("newer", {(9, 9): "newer"}).merge_into(path)
    assert (path.read_text(), names()) == (content, ["all.json"])
    with path.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # it was let go


def test_the_longest_name_can_be_saved_over():
    for _ in range(2):
        RoutingTable().save(Path("out", "x" * os.pathconf("out", "PC_NAME_MAX")))
    assert len(names()) == 1


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL], ids=lambda s: s.name)
def test_a_signal_while_the_draft_has_a_name(sent):
    saved = table("table", {(1, 8): "k_split=2"})
    with subprocess.Popen([sys.executable, "-c", SAVE_FOR_EVER], stdout=subprocess.PIPE) as run:
        try:
            run.stdout.readline()
            for _ in range(5000):  # until it is stopped at that moment
                run.send_signal(signal.SIGSTOP)
                os.waitpid(run.pid, os.WUNTRACED)
                if len(names()) > 1:
                    break
                run.send_signal(signal.SIGCONT)
                time.sleep(1e-4)
        finally:
            run.send_signal(sent)
            run.send_signal(signal.SIGCONT)
        assert run.wait() == -sent
    if sent == signal.SIGKILL:  # which nothing can put off, so the next save tidies up
        saved.save("out/all.json")
    assert (names(), ranges(RoutingTable.load("out/all.json"))) == (["all.json"], ranges(saved))


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("save", ["RoutingTable.load('table').merge_into('out/a')", "write_file('out/a', bytes(999))"])
def test_a_process_that_dies_in_the_write_leaves_nothing(save, exists):
    table("table", {(1, 8): "k_split=2"})
    if exists:
        RoutingTable().save("out/a")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    run = subprocess.run([sys.executable, "-B", "-c", KILLED_IN_THE_WRITE + save], check=False)
    assert run.returncode == -signal.SIGXFSZ
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_any_file_is_written_from_its_pieces():
    Path("link").symlink_to("out/a")
    write_file("link", b"old")
    Path("out/a").chmod(0o640)
    write_file("link", b"a", bytearray(b"b"), b"", np.array([[99], [100]], np.uint8))
    assert (Path("out/a").read_bytes(), Path("out/a").stat().st_mode & 0o777, names()) == (b"abcd", 0o640, ["a"])
    with pytest.raises(FileNotFoundError, match="absent/a"):
        write_file("absent/a", b"")
    with pytest.raises(OSError, match="it is not a file"):
        write_file("out", b"")
    with pytest.raises(TypeError):
        write_file("link", np.zeros(4, np.uint8)[::2])

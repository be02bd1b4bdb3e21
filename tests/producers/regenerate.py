"""Usage: regenerate.py [CASE...]

Has the producers write those of the small checkpoints in tests/python/data/producers again, or all of them.
"""

import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import ml_dtypes
from cases import CASES, HERE, checkpoint_path, produce
from compare import assert_as_produced, read_values
from safetensors import safe_open
from source import write_source

DATA = HERE.parent / "python" / "data" / "producers"
KEPT_FILES = ("model.*", "config.json", "*quant*.json")


def describe(case, out):
    """All from the case and the producer, and nothing from bitmill."""
    path = out / f"{case.name}.safetensors"
    values = read_values(path)
    weights = {name: each for name, each in values.items() if ":" not in name}
    with safe_open(path, "pt") as file:
        versions = dict(sorted(file.metadata().items()))
    origin = {"path": checkpoint_path(case, Path()).as_posix(), "versions": versions}
    if case.refusal:
        return origin | {"refusal": case.refusal}
    if not case.rounds_once:  # the last bits differ
        weights = {name: each.astype(ml_dtypes.bfloat16) for name, each in weights.items()}
    (dtype,) = {each.dtype.name for each in weights.values()}
    return origin | {
        "format": case.format,
        "other_formats": {name: case.format_of(name) for name in weights if case.format_of(name) != case.format},
        "activations": case.activations,
        "act_order": case.act_order,
        "dtype": dtype,
        # Adding 0 turns -0 into 0.
        "sha256": {
            name: hashlib.sha256((each.astype("<f4") + 0).tobytes()).hexdigest() for name, each in weights.items()
        },
        "input_scales": {name.partition(":")[0]: each.item() for name, each in values.items() if ":" in name},
    }


def keep(cases, out):
    """Replaces the files of these cases, and removes those of cases that are no longer kept."""
    others = {case.name for case in CASES if case.kept and case not in cases}
    expected = json.loads((DATA / "expected.json").read_text())
    expected = {name: each for name, each in expected.items() if name in others}
    expected |= {case.name: describe(case, out) for case in cases}
    for folder in DATA.glob("*/"):
        if folder.name not in others:
            shutil.rmtree(folder)
    for case in cases:
        (DATA / case.name).mkdir()
        for file in {file for pattern in KEPT_FILES for file in (out / case.name).glob(pattern)}:
            shutil.copyfile(file, DATA / case.name / file.name)
    (DATA / "expected.json").write_text(json.dumps(expected, indent=1, sort_keys=True) + "\n")


def main(*names):
    kept = {case.name: case for case in CASES if case.kept}
    if unknown := [name for name in names if name not in kept]:
        sys.exit(f"No kept case is called {', '.join(unknown)}. Choose from: {', '.join(kept)}")
    cases = [case for name, case in kept.items() if name in names or not names]
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "source"), Path(scratch)
        write_source("corner", source)
        for producer in dict.fromkeys(case.producer for case in cases):
            produce([case for case in cases if case.producer == producer], source, out)
        for case in cases:  # a digest could not say where they differ
            assert_as_produced(case, source, out)
        keep(cases, out)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Has the producers write the small checkpoints in tests/python/data/producers again."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from cases import CASES, HERE, PRODUCERS, checkpoint_path, produce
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
    (dtype,) = {each.dtype.name for each in weights.values()}
    with safe_open(path, "pt") as file:
        versions = dict(sorted(file.metadata().items()))
    return {
        "path": checkpoint_path(case, Path()).as_posix(),
        "versions": versions,
        "format": case.format,
        "activations": case.activations,
        "act_order": case.act_order,
        "dtype": dtype,
        # Adding 0 turns -0 into 0.
        "sha256": {
            name: hashlib.sha256((each.astype("<f4") + 0).tobytes()).hexdigest() for name, each in weights.items()
        },
        "input_scales": {name.partition(":")[0]: each.item() for name, each in values.items() if ":" in name},
    }


def main():
    cases = [case for case in CASES if case.kept]
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "source"), Path(scratch)
        write_source("corner", source)
        for producer in PRODUCERS:
            produce([case for case in cases if case.producer == producer], source, out)
        for case in cases:  # a digest could not say where they differ
            assert_as_produced(case, source, out)

        for folder in DATA.glob("*/"):
            shutil.rmtree(folder)
        for case in cases:
            (DATA / case.name).mkdir(parents=True)
            for file in {file for pattern in KEPT_FILES for file in (out / case.name).glob(pattern)}:
                shutil.copyfile(file, DATA / case.name / file.name)
        expected = {case.name: describe(case, out) for case in cases}
    (DATA / "expected.json").write_text(json.dumps(expected, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()

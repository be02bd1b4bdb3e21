"""Usage: write.py SOURCE OUT CASE...

Has each case's producer write OUT/CASE/ from the dense model in SOURCE. Its own dequantized weights, by the names that
bitmill must give them, go to OUT/CASE.safetensors, with each static activation scale as "NAME:input_scale".
"""

import gc
import importlib
import sys
from importlib.metadata import version
from pathlib import Path

import torch
from cases import CASES, PRODUCERS
from safetensors.torch import save_file


def main(source, out, *names):
    for case in (case for case in CASES if case.name in names):
        producer = PRODUCERS[case.producer]
        torch.manual_seed(0)
        writer = importlib.import_module(producer.writer)
        gc.freeze()  # the producers collect garbage all the time, which is slow if it visits every imported module
        values = writer.write(Path(source), Path(out, case.name), **case.options)
        values = {name: each.detach().clone(memory_format=torch.contiguous_format) for name, each in values.items()}
        versions = {package: version(package) for package in producer.packages}
        save_file(values, Path(out, f"{case.name}.safetensors"), versions)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""benchmarks/quality.py computes what its table says."""

import math
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from hf_support import dense_checkpoint, load, torch

quality = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "quality.py")))


def test_scores_of_a_window():
    dense, rounded = torch.tensor(
        [[[0.75, 0.25], [0.75, 0.25]], [[0.75, 0.25], [0.25, 0.75]]], dtype=torch.float64
    ).log()
    loss, rise, divergence, agreement = quality.scores(rounded, dense, torch.tensor([1, 0, 0]))
    expected = [-math.log(0.75 * 0.25) / 2, math.log(3) / 2, math.log(3) / 4, 0.5]
    assert [loss, rise, divergence, agreement] == pytest.approx(expected, rel=2**-48)


def test_a_row_gives_means_and_standard_errors():
    by_window = torch.tensor([[2.0, -0.1, 0.2, 0.7], [4.0, 0.1, 0.4, 0.9]], dtype=torch.float64)
    assert quality.row("x", 4.5, by_window) == "| x | 4.50 | 20.09 | +0.0% ± 10.0 | 0.30 ± 0.10 | 80.0% ± 10.0 |"


@pytest.mark.parametrize(("case", "bits"), [("int4-g32-zeros", 4 + 20 / 32), ("nvfp4", 4.5), ("int8-g32", 8.5)])
def test_bits_per_weight(tmp_path, case, bits):
    _, options = quality.case(f"{case},head={case}")
    model = load(dense_checkpoint(tmp_path, "llama"), **options)
    assert "lm_head" in model.bitmill_report.formats
    assert quality.bits_per_weight(model) == bits

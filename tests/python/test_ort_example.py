"""The C++ example, built against the package and the library in onnxruntime's wheel."""

import shutil
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import bitmill
from ort_support import assert_close, make_model, onnxruntime
from test_onnx import FP8, helper

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(shutil.which("cmake") is None, reason="no cmake")
def test_it_runs_a_model_that_onnxruntime_alone_cannot(rng, tmp_path):
    (library,) = Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so.*")
    (tmp_path / "libonnxruntime.so.1").symlink_to(library)  # the name that it gives itself
    options = {
        "CMAKE_PREFIX_PATH": bitmill.install_prefix(),
        "ORT_HEADERS": ROOT / "third_party/onnxruntime",
        "ORT_LIBRARY": tmp_path / "libonnxruntime.so.1",
    }
    defines = [f"-D{name}={value}" for name, value in options.items()]
    subprocess.run(["cmake", "-S", ROOT / "examples/onnxruntime", "-B", tmp_path, *defines], check=True)
    subprocess.run(["cmake", "--build", tmp_path], check=True)

    codes, scales = rng.normal(size=(24, 128)).astype(ml_dtypes.float8_e4m3fn), np.full((24, 1), 0.5, "float32")
    nodes = [
        helper.make_node("Cast", ["x"], ["a"], to=10),
        helper.make_node(FP8, ["a", "B", "scales"], ["b"], domain="com.microsoft"),
        helper.make_node("Cast", ["b"], ["y"], to=1),
    ]
    model = make_model(nodes, {"B": codes, "scales": scales}, ["x"])
    model.graph.input[0].CopyFrom(helper.make_tensor_value_info("x", 1, ["M", 128]))
    (tmp_path / "model.onnx").write_bytes(model.SerializeToString())
    printed = subprocess.check_output([tmp_path / "example", bitmill.ort.library_path(), tmp_path / "model.onnx"])
    assert_close(np.array(printed.split(), "float64"), codes.astype("float64").sum(1) / 2, 2e-3)

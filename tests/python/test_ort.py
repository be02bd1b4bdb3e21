"""The ONNX Runtime plug-in's three matmul operators, and how it takes its place in a session."""

import gc
import itertools
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

import bitmill
from ort_support import (
    CPU,
    CUDA,
    ROUTES,
    assert_close,
    make_model,
    one_node,
    onnxruntime,
    open_session,
    profiled,
    providers_for,
    run,
    stock,
)
from test_onnx import E2M1, FP4, FP8, NBITS, helper, onnx, save, tensor, value_info

NBITS_ROLES = ("x", "B", "scales", "zeros", "g_idx", "bias")
SHARES = {"float32": 1e-5, "float16": 2e-3, "bfloat16": 1.6e-2}


@pytest.fixture(params=ROUTES)
def route(request):
    providers_for(request.param)
    return request.param


def usual_dtype(route):
    return "float16" if route == "cuda" else "float32"


def packed(fields, bits):
    """Along the last axis, low bits first, in whole bytes."""
    per_byte = 8 // bits
    fields = np.pad(fields, [(0, 0)] * (fields.ndim - 1) + [(0, -fields.shape[-1] % per_byte)])
    return (fields.reshape(*fields.shape[:-1], -1, per_byte) << np.arange(0, 8, bits)).sum(-1).astype("uint8")


def nbits(rng, n, k, block, bits=4, zeros=None, g_idx=False, bias=False, dtype="float32"):
    """A node's parts, and the weight that they stand for."""
    groups = -(-k // block)
    codes, scales = (
        rng.integers(0, 1 << bits, (n, groups * block)),
        (rng.uniform(-1, 1, (n, groups)) / 2**bits).astype(dtype),
    )
    points = rng.integers(0, 1 << bits, (n, groups)) if zeros else np.full((n, groups), 1 << bits - 1)
    if zeros == "float":
        points = (points + rng.uniform(-0.5, 0.5, points.shape)).astype(dtype)
    order = rng.permutation(k) // block if g_idx else np.arange(k) // block
    parts = {
        "B": packed(codes, bits).reshape(n, groups, -1),
        "scales": scales,
        "N": n,
        "K": k,
        "bits": bits,
        "block_size": block,
    }
    parts["zeros"] = packed(points, bits) if zeros == "packed" else points if zeros else None
    parts["g_idx"] = order.astype("int32") if g_idx else None
    parts["bias"] = rng.normal(size=n).astype(dtype) if bias else None
    return parts, (codes[:, :k] - points.astype("float64")[:, order]) * scales.astype("float64")[:, order]


def exact(x, weight, parts):
    return x.astype("float64") @ weight.T + (0 if parts.get("bias") is None else parts["bias"].astype("float64"))


def check_nbits(rng, route, folder, m, n, k, block, level=0, dtype=None, **kinds):
    dtype = dtype or usual_dtype(route)
    parts, weight = nbits(rng, n, k, block, dtype=dtype, **kinds)
    feeds = {"x": rng.normal(size=(m, k)).astype(dtype)}
    model = one_node(NBITS, NBITS_ROLES, parts | {"accuracy_level": level}, feeds)
    y, ours = profiled(model, feeds, route, folder)
    assert ours == 1
    scale = np.sqrt(k) * np.abs(weight).max() / np.abs(y.astype("float64")).max()  # a lone output may be near 0
    share = max(SHARES[dtype], 2e-2 if level == 4 else 0) * max(scale, 1)
    assert_close(y, exact(feeds["x"], weight, parts), share)
    return model, feeds, y, share


# The shapes of onnxruntime's own tests of this operator.
@pytest.mark.parametrize("block", [16, 32, 64, 128, 256])
@pytest.mark.parametrize("level", [0, 4])
def test_its_own_grid_matches_onnxruntime(rng, tmp_path, block, level):
    kinds = itertools.cycle(
        [{}, {"zeros": "packed"}, {"zeros": "float"}, {"g_idx": True}, {"zeros": "packed", "bias": True}]
    )
    for m, n, k in itertools.product([1, 2, 100], [1, 2, 32, 288], [16, 32, 64, 128, 256, 1024, 93, 1234]):
        model, feeds, y, share = check_nbits(rng, "provider", tmp_path, m, n, k, block, level, **next(kinds))
        assert_close(y, stock(model, feeds), 2 * share)


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("dtype", SHARES)
def test_every_kind_of_nbits(rng, route, tmp_path, bits, dtype):
    if route == "cuda" and dtype == "float32":
        pytest.skip("such a node stays with onnxruntime")
    for zeros, g_idx, m in itertools.product([None, "packed", "float"], [False, True], [1, 70]):
        check_nbits(rng, route, tmp_path, m, 40, 200, 32, dtype=dtype, bits=bits, zeros=zeros, g_idx=g_idx, bias=m == 1)


def test_accuracy_level_4_alone_rounds_x(rng, tmp_path):
    parts, _ = nbits(rng, 48, 256, 32)
    x = rng.normal(size=(3, 256)).astype("float32")
    weight = bitmill.Weight.from_tensors("matmul-nbits", parts["B"].reshape(48, -1), parts["scales"], group_size=32)
    for level in range(5):
        y, _ = profiled(
            one_node(NBITS, NBITS_ROLES, parts | {"accuracy_level": level}, {"x": x}), {"x": x}, "provider", tmp_path
        )
        np.testing.assert_array_equal(y, bitmill.matmul(x, weight, activations="int8" if level == 4 else None))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize(("block", "a_scale"), [(128, None), (32, None), (512, None), (128, 0.25)])
def test_fp8(rng, route, tmp_path, dtype, block, a_scale):
    n, k = 48, 320
    codes = (rng.normal(size=(n, k)) * 50).astype(ml_dtypes.float8_e4m3fn)
    parts = {"B": codes, "scales": rng.uniform(1e-3, 4e-3, (n, -(-k // block))).astype("float32"), "block_size": block}
    parts |= {"a_scale": a_scale and np.float32(a_scale), "bias": rng.normal(size=n).astype(dtype)}
    for m in 1, 70:
        x = seen = rng.normal(size=(m, k)).astype(dtype)
        if a_scale:
            seen = (x.astype("float32") / a_scale).astype(codes.dtype).astype("float64") * a_scale
        model = one_node(FP8, ("x", "B", "scales", "a_scale", "bias"), parts, {"x": x})
        y, ours = profiled(model, {"x": x}, route, tmp_path)
        assert ours == 1
        assert_close(
            y, exact(seen, codes.astype("float64") * parts["scales"][:, np.arange(k) // block], parts), SHARES[dtype]
        )
        if route == "cuda":
            assert_close(y, stock(model, {"x": x}, route), 2 * SHARES[dtype])


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("block", [16, 64])
def test_fp4(rng, route, tmp_path, dtype, block):
    n, k = 48, 320
    codes, scales = rng.integers(0, 16, (n, k)), rng.uniform(1, 9, (n, k // block)).astype(ml_dtypes.float8_e4m3fn)
    parts = {"B": packed(codes, 4), "scales": scales.view("uint8"), "global": np.float32(0.01), "block_size": block}
    parts |= {"a_scale": np.float32(3), "bias": rng.normal(size=n).astype(dtype)}
    for m in 1, 70:
        x = rng.normal(size=(m, k)).astype(dtype)
        model = one_node(FP4, ("x", "B", "scales", "global", "a_scale", "bias"), parts, {"x": x})
        y, ours = profiled(model, {"x": x}, route, tmp_path)
        assert ours == 1
        assert_close(y, exact(x, E2M1[codes] * scales.astype("float64").repeat(block, 1) * 0.01, parts), SHARES[dtype])
        if route == "cuda":
            assert_close(y, stock(model, {"x": x}, route), 2 * SHARES[dtype])


def test_any_rank_and_a_bias_that_is_an_input(rng, route):
    dtype = usual_dtype(route)
    parts, weight = nbits(rng, 24, 64, 32, bias=True, dtype=dtype)
    feeds = {"x": np.zeros((1, 64), dtype), "bias": parts["bias"]}
    model = one_node(NBITS, NBITS_ROLES, parts, feeds)
    model.graph.input[1].type.tensor_type.shape.dim.add(dim_value=24)
    session = open_session(model, route)
    for shape in (64,), (2, 3, 64), (0, 64), (2, 0, 64):
        x = rng.normal(size=shape).astype(dtype)
        assert_close(run(session, feeds | {"x": x}), exact(x, weight, parts), SHARES[dtype])
    with pytest.raises(Exception, match=r"last axis of A has 65 values.*need 64"):
        run(session, feeds | {"x": np.zeros((1, 65), dtype)})


@pytest.mark.parametrize("route", ROUTES[:2])
@pytest.mark.parametrize("cause", ["is not a constant", "finite", "is empty"])
def test_a_node_that_it_cannot_take_stays_with_onnxruntime(rng, route, tmp_path, capfd, cause):
    parts, _ = nbits(rng, 24, 64, 32)
    feeds = {"x": rng.normal(size=(2, 64)).astype("float32")}
    if cause == "is not a constant":
        feeds["scales"] = parts["scales"]
    elif cause == "finite":
        parts["scales"][3, 1] = np.nan
    else:
        parts["B"] = parts["B"][:0]
    model = one_node(NBITS, NBITS_ROLES, parts, feeds)
    y, ours = profiled(model, feeds, route, tmp_path)
    assert ours == 0
    np.testing.assert_array_equal(y, stock(model, feeds))
    said = capfd.readouterr().err
    assert 'leaves the MatMulNBits node "layer" to onnxruntime' in said
    assert cause in said


def nbits_node(prefix, x, y, parts):
    sizes = {name: parts[name] for name in ("N", "K", "block_size")}
    return helper.make_node(NBITS, [x, prefix + "B", prefix + "scales"], [y], domain="com.microsoft", **sizes)


def chain(rng, dtype):
    """Two unnamed nodes that share a weight, an Add between them, and what they compute."""
    parts, weight = nbits(rng, 64, 64, 32, dtype=dtype)
    added = rng.normal(size=64).astype(dtype)
    nodes = [
        nbits_node("", "x", "a", parts),
        helper.make_node("Add", ["a", "added"], ["b"]),
        nbits_node("", "b", "y", parts),
    ]
    model = make_model(nodes, {"B": parts["B"], "scales": parts["scales"], "added": added}, ["x"], dtype=dtype)
    return model, lambda x: (x.astype("float64") @ weight.T + added) @ weight.T


@pytest.mark.parametrize("external", [False, True])
def test_a_file_among_other_nodes_from_many_threads(rng, route, tmp_path, external):
    dtype = usual_dtype(route)
    model, compute = chain(rng, dtype)
    (tmp_path / "ünï").mkdir()
    path = save(model, tmp_path / "ünï", external)
    xs = rng.normal(size=(16, 5, 64)).astype(dtype)
    assert profiled(path, {"x": xs[0]}, route, tmp_path)[1] == 2
    session = open_session(path, route)
    gc.collect()
    with ThreadPoolExecutor(4) as pool:
        for x, y in zip(xs, pool.map(lambda x: run(session, {"x": x}), xs), strict=True):
            assert_close(y, compute(x), 2 * SHARES[dtype])


def test_the_same_options_serve_models_in_other_folders(rng, route, tmp_path):
    dtype, options = usual_dtype(route), onnxruntime.SessionOptions()
    x = rng.normal(size=(2, 64)).astype(dtype)
    for name in "ab":
        (tmp_path / name).mkdir()
        model, compute = chain(rng, dtype)
        session = open_session(save(model, tmp_path / name, external=True), route, options)
        assert_close(run(session, {"x": x}), compute(x), 2 * SHARES[dtype])


def test_branches_have_their_own_weights_under_one_name_and_an_outer_one(rng, tmp_path):
    (outer, first), *inner = (nbits(rng, 64, 64, 32) for _ in range(3))
    graphs = [
        helper.make_graph(
            [nbits_node("outer_", "x", "a", outer), nbits_node("", "a", "out", parts)],
            "branch",
            [],
            [value_info("out")],
            [tensor(name, parts[name]) for name in ("B", "scales")],
        )
        for parts, _ in inner
    ]
    node = helper.make_node("If", ["which"], ["y"], then_branch=graphs[0], else_branch=graphs[1])
    model = make_model([node], {f"outer_{name}": outer[name] for name in ("B", "scales")}, ["x"])
    model.graph.input.append(helper.make_tensor_value_info("which", onnx.TensorProto.BOOL, []))
    x = rng.normal(size=(2, 64)).astype("float32")
    for which, (_, second) in zip([True, False], inner, strict=True):
        y, ours = profiled(model, {"x": x, "which": np.array(which)}, "provider", tmp_path)
        assert ours == 2
        assert_close(y, x @ first.T @ second.T, 1e-5)


def test_it_takes_onnxruntimes_arguments(rng):
    model = chain(rng, "float32")[0].SerializeToString()
    for arguments in [
        {},
        {"providers": [CPU]},
        {"providers": [(CPU, {})]},
        {"providers": [CPU], "provider_options": [{}]},
    ]:
        session = bitmill.ort.InferenceSession(model, **arguments)
        assert type(session) is onnxruntime.InferenceSession
        assert session.get_providers() == [bitmill.ort.PROVIDER, CPU]
    assert onnxruntime.InferenceSession(model, providers=[CPU]).get_providers() == [CPU]


@pytest.mark.parametrize("linked", ["*", "*.onnx"])
def test_files_may_be_links_as_in_the_hubs_cache(rng, route, tmp_path, linked):
    dtype, (blobs, snapshot) = usual_dtype(route), (tmp_path / name for name in ("blobs", "snapshot"))
    blobs.mkdir(), snapshot.mkdir()
    model, compute = chain(rng, dtype)
    path = save(model, snapshot, external=True)
    for number, file in enumerate(list(snapshot.glob(linked))):
        file.symlink_to(file.rename(blobs / str(number)))
    x = rng.normal(size=(2, 64)).astype(dtype)
    assert_close(run(open_session(path, route), {"x": x}), compute(x), 2 * SHARES[dtype])


def test_saving_the_optimized_model_is_refused(rng, tmp_path):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "saved.onnx")
    with pytest.raises(ValueError, match=r"optimized_model_filepath.*cannot be saved"):
        open_session(chain(rng, "float32")[0], "provider", options)
    assert not list(tmp_path.iterdir())


def test_a_damaged_file_is_an_error(route, tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"not a model")
    with pytest.raises(Exception, match=r"model\.onnx"):
        open_session(tmp_path / "model.onnx", route)


def test_cuda_graphs_follow_new_inputs(rng):
    providers_for("cuda")
    model, compute = chain(rng, "float16")
    session = bitmill.ort.InferenceSession(model.SerializeToString(), providers=[(CUDA, {"enable_cuda_graph": "1"})])
    x, y = (onnxruntime.OrtValue.ortvalue_from_numpy(np.zeros((3, 64), "float16"), "cuda", 0) for _ in range(2))
    binding = session.io_binding()
    binding.bind_ortvalue_input("x", x)
    binding.bind_ortvalue_output("y", y)
    for values in rng.normal(size=(5, 3, 64)).astype("float16"):
        x.update_inplace(values)
        session.run_with_iobinding(binding)
        assert_close(y.numpy(), compute(values), 4e-3)

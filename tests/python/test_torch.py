import gc

import numpy as np
import pytest

import bitmill
from bitmill import Weight, matmul, quantize
from support import assert_product, assert_same_bits, dequantized, normal, random_weight, run_python, to_torch

torch = pytest.importorskip("torch", reason="no torch")
needs_cuda = pytest.mark.skipif(not (torch.cuda.is_available() and bitmill.devices()), reason="no GPU")

SLEEP_CYCLES = 100_000_000  # long enough for anything on another stream to overtake


def tensor(rng, shape, device):
    return to_torch(normal(rng, shape, "bfloat16"), device)


@pytest.fixture
def graph():
    gc.collect()  # freeing another test's bitmill.Array would end a capture
    return torch.cuda.CUDAGraph()


def test_a_linear_layer_is_quantized_as_it_is(device, rng):
    x = tensor(rng, (2, 3, 96), device)
    layer = torch.nn.Linear(96, 40, device=device, dtype=torch.bfloat16)
    w = quantize(layer.weight, "int8-g32", scale_dtype=torch.float32)
    assert w.scale_dtype == "float32"
    for mode in (torch.no_grad, torch.inference_mode):
        with mode():
            y = matmul(x, w, layer.bias)
        assert (type(y), y.device) == (torch.Tensor, x.device)
        assert_product(y, x, dequantized(w), layer.bias)


@pytest.mark.parametrize("name", ["x", "bias", "out"])
def test_a_gradient_is_never_lost_silently(name, device, rng):
    w, _ = random_weight(rng, 8, 32, device)
    arguments = {"x": tensor(rng, (2, 32), device), "bias": tensor(rng, 8, device), "out": tensor(rng, (2, 8), device)}
    arguments[name].requires_grad_()
    with pytest.raises(RuntimeError, match=f"{name} requires a gradient"):
        matmul(w=w, **arguments)


def test_tensors_without_plain_memory(rng):
    w, values = random_weight(rng, 8, 32, "cpu")
    with pytest.raises(ValueError, match="x is on meta"):
        matmul(torch.empty(2, 32, device="meta"), w)
    with pytest.raises(TypeError, match="to_dense"):
        matmul(torch.eye(32).to_sparse(), w)
    numbers = torch.randn(2, 32, dtype=torch.complex64)
    assert_product(matmul(numbers.conj().imag, w), -numbers.imag.numpy(), values)


def test_the_default_device_does_not_move_results(rng):
    x = tensor(rng, (2, 32), "cpu")
    with torch.device("meta"):
        assert matmul(x, quantize(x, "nvfp4")).is_cpu


def test_torch_types_for_codes_and_scales():
    if not hasattr(torch, "float4_e2m1fn_x2"):
        pytest.skip("this torch has no FP4")
    pairs = torch.full((2, 8), 0x72, dtype=torch.uint8).view(torch.float4_e2m1fn_x2)
    scales = torch.full((2, 1), 128, dtype=torch.uint8).view(torch.float8_e8m0fnu)
    assert Weight.from_codes("mxfp4", pairs, scales).dequantize().tolist() == [[2.0, 12.0] * 8] * 2


def test_torch_reads_our_arrays(device, rng):
    expected = tensor(rng, (2, 32), device)
    assert torch.equal(torch.from_dlpack(bitmill.to_device(bitmill.to_numpy(expected), device)), expected)


def test_a_missing_gpu_is_explained(rng):
    with pytest.raises(RuntimeError, match="; "):
        quantize(tensor(rng, (2, 32), "cpu"), "nvfp4").to(torch.device("cuda:63"))


@needs_cuda
def test_weights_come_from_torchs_allocator(rng):
    on_cpu, _ = random_weight(rng, 512, 512, "cpu")
    before = torch.cuda.memory_allocated()
    w = on_cpu.to("cuda")
    assert torch.cuda.memory_allocated() - before >= w.nbytes
    assert w.dequantize().is_cuda
    del w
    assert torch.cuda.memory_allocated() <= before


@needs_cuda
@pytest.mark.parametrize("named_by", ["context", "object", "handle"])
def test_work_is_ordered_on_the_callers_stream(named_by, rng):
    w, values = random_weight(rng, 64, 256, "cuda")
    source = tensor(rng, (2, 3, 256), "cuda")
    x = torch.zeros(3, 2, 256, dtype=source.dtype, device="cuda").transpose(0, 1)  # needs a copy, on the same stream
    stream = torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(SLEEP_CYCLES)
        x.copy_(source)
        y = matmul(x, w) if named_by == "context" else None
    if y is None:
        y = matmul(x, w, stream=stream if named_by == "object" else stream.cuda_stream)
    assert torch.cuda.current_stream() == torch.cuda.default_stream()
    stream.synchronize()
    assert_product(y, source, values)


@needs_cuda
def test_quantize_waits_for_the_current_stream(rng):
    source = tensor(rng, (64, 256), "cuda")
    dense = torch.zeros_like(source)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(SLEEP_CYCLES)
        w = quantize(dense.copy_(source), "nvfp4", device="cpu")
    assert_same_bits(w.dequantize(), quantize(source, "nvfp4").dequantize())


@needs_cuda
def test_a_graph_sees_new_inputs_and_refills(graph, rng):
    w = quantize(tensor(rng, (256, 256), "cuda") / 16, "int4-g128")
    x = tensor(rng, (4, 256), "cuda")
    with torch.cuda.graph(graph):
        y = matmul(matmul(x, w), w)
    matmul(tensor(rng, (8192, 256), "cuda"), w).fill_(np.nan)
    x.copy_(tensor(rng, (4, 256), "cuda"))
    w.refill(tensor(rng, (256, 256), "cuda") / 16)
    graph.replay()
    assert_same_bits(y, matmul(matmul(x, w), w))


@needs_cuda
@pytest.mark.parametrize("m", [3, 300])
@pytest.mark.parametrize("scale_is", ["computed", "number", "tensor"])
def test_a_graph_holds_fp8_activations_and_their_workspace(scale_is, m, graph, rng):
    w = quantize(tensor(rng, (256, 256), "cuda") / 16, "fp8-channel")
    x = tensor(rng, (m, 256), "cuda")
    scale = {"computed": None, "number": 0.03, "tensor": torch.tensor(0.03, device="cuda")}[scale_is]

    def two_layers():
        options = {"activations": "fp8", "activation_scale": scale}
        return matmul(matmul(x, w, **options), w, **options)

    with torch.cuda.graph(graph):
        y = two_layers()
    matmul(tensor(rng, (8192, 256), "cuda"), w, activations="fp8").fill_(np.nan)
    x.copy_(tensor(rng, (m, 256), "cuda"))
    if scale_is == "tensor":
        scale.fill_(0.05)
    graph.replay()
    assert y.isfinite().all()
    assert_same_bits(y, two_layers())


@needs_cuda
def test_fp8_activations_keep_their_options_on_a_named_stream(rng):
    w = quantize(tensor(rng, (64, 256), "cuda"), "fp8-channel")
    source = tensor(rng, (5, 256), "cuda")
    x, stream = torch.zeros_like(source), torch.cuda.Stream()
    options = {"activations": "fp8", "activation_scale": 0.03}
    expected = matmul(source, w, **options)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(SLEEP_CYCLES)
        x.copy_(source)
    y = matmul(x, w, stream=stream, **options)
    stream.synchronize()
    assert_same_bits(y, expected)


@needs_cuda
def test_the_first_call_may_be_captured():
    run_python("""
import torch, bitmill
w = bitmill.quantize(torch.randn(256, 512, device="cuda"), "int4-g128")
x = torch.randn(1, 512, device="cuda").half()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    y = bitmill.matmul(x, w)
graph.replay()
assert torch.equal(y, bitmill.matmul(x, w))
""")


@needs_cuda
def test_a_refill_under_capture_is_refused_and_spares_the_graph(graph, rng):
    dense = tensor(rng, (64, 256), "cuda")
    w = quantize(dense, "nvfp4")
    with torch.cuda.graph(graph):
        with pytest.raises(ValueError, match="captured"):
            w.refill(dense)
        y = matmul(dense, w)
    graph.replay()
    assert_same_bits(y, matmul(dense, w))


@needs_cuda
def test_another_gpu_leaves_the_current_one_alone(rng):
    if len(bitmill.devices()) < 2:
        pytest.skip("one GPU")
    w, values = random_weight(rng, 64, 256, "cuda:0")
    x = tensor(rng, (3, 256), "cuda:1")
    assert_product(matmul(x, w.to("cuda:1")), x, values)
    assert torch.cuda.current_device() == 0

"""What the plug-ins share, with no engine. tests/engines has the engines."""

import sys
import types

import pytest

torch = pytest.importorskip("torch", reason="no torch")

import bitmill  # noqa: E402
from bitmill import plugins  # noqa: E402
from bitmill.checkpoints.schemes import Scheme  # noqa: E402
from bitmill.plugins import schemes  # noqa: E402
from bitmill.plugins.linear import Linear  # noqa: E402
from bitmill.plugins.recipes import recipe_for  # noqa: E402
from bitmill.plugins.tables import Shard  # noqa: E402
from load_support import gptq_config  # noqa: E402
from torch_support import compiled  # noqa: E402


@pytest.fixture
def engine(monkeypatch):
    monkeypatch.setenv("BITMILL_PLUGIN", "1")
    monkeypatch.setitem(sys.modules, "vllm", types.SimpleNamespace(__version__="99.0.0"))


def test_an_untested_engine_runs_its_own_kernels(engine, caplog):
    plugins.register_vllm()
    assert "it is version 99.0.0, and this bitmill was tested with" in caplog.text
    assert "bitmill.plugins.vllm" not in sys.modules


@pytest.mark.parametrize(
    ("name", "value"), [("BITMILL_PLUGIN", "yes"), ("BITMILL_QUANTIZE", "int5"), ("BITMILL_SKIP", "(")]
)
def test_a_bad_variable_is_named(engine, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ValueError, match=name):
        plugins.register_vllm()


def test_an_unknown_setting_leaves_the_layer_to_the_engine():
    with pytest.raises(schemes.Declined, match="novelty is 3, a setting that bitmill does not know"):
        schemes.read_scheme(gptq_config(novelty=3), "proj")


@pytest.mark.parametrize(
    ("scheme", "taken", "quantizing"),
    [
        (Scheme("fp8", "channel", "fp8-token"), {80, 90}, {90}),
        (Scheme("fp8", "channel"), {80, 89, 90, 100}, set()),
        (Scheme("nvfp4", (1, 16), "nvfp4"), {80, 89, 90}, set()),
        (Scheme("int8", "channel", "int8"), {80, 89, 90}, {80, 89, 90}),
        (Scheme("int4", (1, 128), "fp8-token"), {80, 90}, {90}),
        (Scheme("int8", "channel", "int8-g128"), set(), set()),
    ],
)
def test_an_engine_keeps_what_it_has_faster_tensor_cores_for(monkeypatch, scheme, taken, quantizing):
    found = {}
    for capability in (80, 89, 90, 100):
        monkeypatch.setattr(schemes, "_capability", lambda *_, capability=capability: capability)
        try:
            found[capability] = schemes.check_layer("proj", scheme, torch.bfloat16, torch.device("cuda"))
        except schemes.Declined:
            continue
    assert found.keys() == taken
    assert {capability for capability, each in found.items() if each.activations} == quantizing


@pytest.mark.parametrize(
    ("format", "kind", "is_taken"),
    [
        ("int4-g128", "fp8", True),
        ("nvfp4", "fp8", True),
        ("int4-g128-zeros", "int8", True),
        ("int4-g32", "fp8", False),
        ("nvfp4", "int8", False),
        ("int8-channel-zeros", "int8", False),
    ],
)
def test_activations_are_quantized_only_where_tensor_cores_gain(monkeypatch, format, kind, is_taken):
    monkeypatch.setenv("BITMILL_QUANTIZE", format)
    monkeypatch.setenv("BITMILL_ACTIVATIONS", kind)
    assert recipe_for(None, torch.bfloat16, Shard((64,), 256, 64, 256)).activations == (kind if is_taken else None)


def test_one_traced_graph_chooses_the_activations_for_each_batch(device):
    shard, layer = Shard((64,), 256, 64, 256), torch.nn.Module()
    linear = Linear(recipe_for(Scheme("fp8", "channel", "fp8-token"), torch.bfloat16, shard), shard, invariant=False)
    with torch.device(device):
        linear.create_weights(layer)
        layer.weight.copy_(torch.randn(64, 256))
        layer.weight_scale.fill_(0.5)
        x = torch.randn(65, 256).bfloat16()
    weight = bitmill.Weight.from_codes("fp8-channel", layer.weight.data, layer.weight_scale.data)
    linear.pack(layer)
    run = compiled(lambda x: linear.apply(layer, x, None), dynamic=True)
    assert torch.equal(run(x), bitmill.matmul(x, weight, activations="fp8", fast_accumulation=True))
    with torch._dynamo.config.patch(error_on_recompile=True):
        assert torch.equal(run(x[:64]), bitmill.matmul(x[:64], weight))
    assert not torch.equal(run(x)[:64], run(x[:64]))

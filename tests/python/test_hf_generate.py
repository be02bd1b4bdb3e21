"""`generate` from a graph gives what transformers' own loop gives. On the CPU the same steps run uncaptured."""

import copy
import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from inspect import signature

import pytest

from hf_support import MODELS, VOCABULARY, dense_checkpoint, edit_tensors, load, torch, transformers
from support import need_torch

# isort: split
from bitmill.hf.generation import decoder, graph, method, step

LAYER_TYPES = {"layer_types": ["sliding_attention", "full_attention"], "sliding_window": 5}
WINDOWED = LAYER_TYPES | {"use_sliding_window": True}
EXPERTS = {"num_experts_per_tok": 2, "moe_intermediate_size": 32}
LLAMA3 = {"rope_type": "llama3", "rope_theta": 1e4, "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
GRANITE = {"embedding_multiplier": 3.0, "residual_multiplier": 0.5, "attention_multiplier": 0.1, "logits_scaling": 2.0}
GLM = {"n_routed_experts": 4, "first_k_dense_replace": 1, "use_qk_norm": True}
FAMILIES = {
    "Llama": {"attention_bias": True, "rope_parameters": LLAMA3 | {"original_max_position_embeddings": 16}},
    "Mistral": {"sliding_window": 6},
    "Qwen2": WINDOWED | {"tie_word_embeddings": True},
    "Qwen3": WINDOWED,
    "Mixtral": {"num_experts_per_tok": 2, "num_local_experts": 4},
    "Qwen2Moe": EXPERTS | {"num_experts": 4, "shared_expert_intermediate_size": 96},
    "Qwen3Moe": EXPERTS | {"num_experts": 4, "norm_topk_prob": True, "mlp_only_layers": [0]},
    "Glm4Moe": EXPERTS | GLM,
    "GptOss": LAYER_TYPES | {"num_experts_per_tok": 2, "num_local_experts": 4},
    "GraniteMoe": GRANITE | {"num_experts_per_tok": 2, "num_local_experts": 4},
}
CACHE = "cache" if "cache" in signature(transformers.LlamaModel.forward).parameters else "past_key_values"
GREEDY = {"max_new_tokens": 12, "do_sample": False, "eos_token_id": None}
# On a GPU the two loops round differently. A wrong position, mask or weight moves the logits by far more than this.
MOST_REGRET = {torch.float32: 1e-4, torch.float16: 0.03, torch.bfloat16: 0.25}


@pytest.fixture(autouse=True)
def _steps_on_the_cpu(monkeypatch):
    monkeypatch.setattr(method, "DEVICE_TYPES", ("cpu", "cuda"))


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """With heads that a GPU takes, and values that a router's copy holds exactly."""
    folders = {}

    def vary(tensors):
        for key, each in tensors.items():
            varied = torch.rand_like(each) + 0.5 if key.endswith(("_norm.weight", ".norm.weight", "sinks")) else each
            tensors[key] = varied.bfloat16().float()

    def make(name):
        if name not in folders:
            fields = {"hidden_size": 128, "num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 64}
            with pytest.MonkeyPatch.context() as patch:
                patch.setitem(MODELS, name, (f"{name}ForCausalLM", MODELS["llama"][1]))
                folders[name] = dense_checkpoint(tmp_path_factory.mktemp(name), name, **fields | FAMILIES[name])
            edit_tensors(folders[name], vary)
        return folders[name]

    return make


@pytest.fixture
def make(checkpoint, device):
    need_torch(device)
    usual = {"quantize": "int8-g32", "device": device, "dtype": "float32" if device == "cpu" else "float16"}
    return lambda name="Llama", **options: load(checkpoint(name), **usual | options)


@pytest.fixture
def model(make):
    return make()


@pytest.fixture
def captures(monkeypatch):
    """Gets an item for each step that is not a replay."""
    seen, run = [], graph.Graph.run
    monkeypatch.setattr(graph.Graph, "run", lambda self, work: (self._replay or seen.append(1), run(self, work)))
    return seen


def prompts(model, padding=(0, 3, 7), length=8):
    ids = torch.randint(3, VOCABULARY, (len(padding), length), generator=torch.Generator().manual_seed(length))
    mask = (torch.arange(length) >= torch.tensor(padding)[:, None]).long()
    return {"input_ids": (ids * mask).to(model.device), "attention_mask": mask.to(model.device)}


def generate(model, inputs=None, **options):
    tokens = model.generate(**inputs or prompts(model), **GREEDY | options)
    assert model.bitmill_fallback == ("disable_compile is set" if options.get("disable_compile") else None)
    return tokens


def assert_greedy(model, inputs=None, **options):
    """Equal tokens in float32. In 16 bits, each must be the best or all but, after the tokens before it."""
    inputs = inputs or prompts(model)
    tokens, first = generate(model, inputs, **options), inputs["input_ids"].shape[1]
    if model.dtype == torch.float32:
        assert torch.equal(tokens, generate(model, inputs, disable_compile=True, **options))
    mask = torch.cat([inputs["attention_mask"], torch.ones_like(tokens[:, first:])], 1)
    with torch.no_grad():
        logits = model(tokens, attention_mask=mask, position_ids=(mask.cumsum(1) - 1).clamp(0)).logits.float()
    logits = logits[:, first - 1 : -1]
    regret = logits.amax(-1) - logits.gather(-1, tokens[:, first:, None])[..., 0]
    is_near = regret <= MOST_REGRET[model.dtype]
    # A router's near tie may go either way.
    assert is_near.float().mean() >= (0.9 if hasattr(model.config, "num_experts_per_tok") else 1), regret
    return tokens


class Recorder:
    def __init__(self):
        self.calls = []

    def put(self, tokens):
        self.calls.append((tokens.device.type, tokens.dtype, tokens.tolist()))

    def end(self):
        self.calls.append("end")


@pytest.mark.parametrize("name", FAMILIES)
def test_each_family_gives_the_greedy_tokens(name, make):
    model = make(name)
    assert_greedy(model)
    assert_greedy(model, prompts(model, [0], 1))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Llama", {"quantize": {"*": "int4-g32", "lm_head": "int8-channel"}}),
        ("Llama", {"invariant": True, "attn_implementation": "eager"}),
        ("Qwen2", {"quantize": {"*": "int8-g32", "k_proj": None, "down_proj": "nvfp4", "up_proj": None}}),
        ("GptOss", {"quantize": {"experts": "mxfp4"}, "dtype": "bfloat16"}),
        ("Qwen3Moe", {"dtype": "bfloat16"}),
    ],
)
def test_other_formats_and_unfused_halves(name, options, make):
    assert_greedy(make(name, **options))


@pytest.mark.parametrize("name", ["Llama", "Qwen3", "Mixtral", "Qwen3Moe", "GptOss"])
def test_no_kernel_of_torch_lies_between_the_launches_of_the_blocks(name, checkpoint, monkeypatch):
    model, profile, seen = load(checkpoint(name), quantize="int8-g32", dtype="bfloat16"), torch.profiler.profile, set()
    call = step.Step.__call__

    def watched(self):
        x = self._trunk.embed_tokens(self.choice.tokens)
        with profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profiler:
            for half in self._halves:
                x = half(x)
        seen.update(event.name.removeprefix("aten::") for event in profiler.events())
        call(self)

    monkeypatch.setattr(step.Step, "__call__", watched)
    generate(model, max_new_tokens=2)
    views = {"as_strided", "select", "slice", "transpose", "unsqueeze", "detach", "view", "alias"}
    assert seen - views <= {"empty", "new_empty"}


@pytest.mark.parametrize(
    "options",
    [
        {"do_sample": True, "top_k": 0},
        {"do_sample": True, "temperature": 0.7, "top_k": 20, "top_p": 0.9, "min_p": 0.05, "repetition_penalty": 1.3},
        {"do_sample": True, "num_return_sequences": 2, "eos_token_id": list(range(40))},
        {"do_sample": True, "min_new_tokens": 4, "eos_token_id": list(range(70))},
        {"repetition_penalty": 5.0},
    ],
)
def test_sampling_follows_the_seed_as_transformers_does(options, model):
    def run(seed, **more):
        torch.manual_seed(seed)
        return generate(model, **options, **more), torch.rand(4, device=model.device)

    (first, after), (again, _), (expected, expected_after) = run(1), run(1), run(1, disable_compile=True)
    assert torch.equal(first, again)
    assert torch.equal(first, run(2)[0]) != options.get("do_sample", False)
    if model.dtype == torch.float32 or torch.equal(first, expected):
        assert torch.equal(first, expected)
        assert torch.equal(after, expected_after)
    assert torch.equal(first[:, :11], expected[:, :11])  # the third new token is the first from a graph


@pytest.mark.parametrize("last", [0, 1, 2, 6, 10, 11])
def test_stop_tokens_end_the_text_and_the_stream(last, model):
    free = generate(model)
    stops = [int(free[0, 8 + last]), int(free[1, 8 + last // 2]), int(free[2, 8])]
    is_stop = torch.isin(free[:, 8:], torch.tensor(stops, device=free.device))
    is_padding = is_stop.cumsum(1) - is_stop.long() > 0
    new = free[:, 8:].masked_fill(is_padding, 1)[:, ~is_padding.all(0)]
    ours, theirs = Recorder(), Recorder()
    tokens = generate(model, eos_token_id=stops, pad_token_id=1, streamer=ours)
    assert torch.equal(tokens, torch.cat([free[:, :8], new], 1))
    assert ours.calls[1:] == [*(("cpu", torch.int64, each) for each in new.T.tolist()), "end"]
    if model.dtype == torch.float32:
        generate(model, eos_token_id=stops, pad_token_id=1, streamer=theirs, disable_compile=True)
        assert ours.calls == theirs.calls


@pytest.mark.parametrize("name", ["Llama", "GptOss"])
def test_the_cache_grows_with_the_text(name, make, captures, monkeypatch):
    model = make(name)
    penalized = generate(model, repetition_penalty=2.0, max_new_tokens=30)
    monkeypatch.setattr(decoder, "_LEAST_ROOM", 4)
    assert_greedy(model, max_new_tokens=30)
    assert len(captures) > 4
    assert torch.equal(generate(model, repetition_penalty=2.0, max_new_tokens=30), penalized)


def test_similar_calls_share_a_graph_and_others_do_not(model, captures):
    with torch.inference_mode():
        generate(model)
    model(**prompts(model), output_hidden_states=True)  # leaves transformers' own hooks behind
    generate(model)
    captures.clear()
    assert_greedy(model, prompts(model, (5, 0, 1), 20), max_new_tokens=7)
    assert not captures
    assert_greedy(model, prompts(model, (0, 1)))
    for temperature in (0.5, 0.5, 2.0):
        generate(model, prompts(model, (0, 1)), do_sample=True, temperature=temperature)
    assert len(captures) == 3


def _replace_down(model):
    mlp = model.model.layers[0].mlp
    mlp.down_proj = type(mlp.down_proj).from_linear(torch.nn.Linear(160, 128, False, model.device), "int4-g32")


CHANGES = {
    "refill": ("Llama", lambda model: model.model.layers[0].self_attn.v_proj.weight.refill(torch.randn(64, 128) / 4)),
    "bias": ("Llama", lambda model: model.model.layers[0].self_attn.v_proj.bias.data.add_(1)),
    "module": ("Llama", _replace_down),
    "data": ("Llama", lambda model: setattr(model.lm_head.weight, "data", model.lm_head.weight.data.flip(0))),
    "field": ("Llama", lambda model: setattr(model.model.layers[0].self_attn, "scaling", 0.01)),
    "rope": ("Llama", lambda model: model.model.rotary_emb.inv_freq.mul_(3)),
    "router": ("Mixtral", lambda model: model.model.layers[0].mlp.gate.weight.data.neg_()),
    "move": ("Qwen3Moe", lambda model: (lambda device: model.cpu().to(device))(model.device)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_of_the_model_reaches_the_next_call(change, make):
    name, apply = CHANGES[change]
    model = make(name)
    before = generate(model)
    apply(model)
    assert torch.equal(assert_greedy(model.eval()), before) == (change == "move")


def test_memory_is_kept_only_up_to_a_limit_and_goes_with_the_model(make, monkeypatch):
    model = make()
    monkeypatch.setattr(method, "_MOST_KEPT_BYTES", 1000)
    assert torch.equal(generate(model), generate(model))
    assert not method._graphs[model].memory._held
    references = weakref.ref(model), weakref.ref(method._graphs[model])
    del model
    gc.collect()
    assert [each() for each in references] == [None, None]


def test_copies_and_threads_have_graphs_of_their_own(model):
    expected = generate(model)
    for other in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert torch.equal(generate(other), expected)
    with ThreadPoolExecutor(2) as pool:
        assert all(torch.equal(each, expected) for each in pool.map(generate, [model] * 4))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (lambda _: {"return_dict_in_generate": True, "output_scores": True}, "return_dict_in_generate"),
        (lambda _: {"no_repeat_ngram_size": 2}, "NoRepeatNGramLogitsProcessor"),
        (lambda _: {"max_time": 1e3}, "MaxTimeCriteria"),
        (lambda _: {"use_cache": False}, "cache is not the default"),
        (lambda model: {CACHE: transformers.DynamicCache(config=model.config)}, "a cache is given"),
        (lambda model: {"attention_mask": prompts(model)["attention_mask"].flip(1)}, "not all on the left"),
        (lambda model: {"position_ids": prompts(model)["attention_mask"].cumsum(1) + 900}, "position_ids"),
        (lambda model: {"inputs_embeds": model.model.embed_tokens(prompts(model)["input_ids"])}, "inputs_embeds"),
    ],
)
def test_other_requests_are_left_to_transformers(options, reason, model):
    model.generate(**prompts(model) | GREEDY | options(model))
    assert reason in model.bitmill_fallback


def test_beams_are_left_to_transformers(model, captures):
    model.generate(**prompts(model), **GREEDY, num_beams=2)
    assert not captures


def _patch_forward(model, monkeypatch):
    kind = type(model.model.norm)
    monkeypatch.setattr(kind, "forward", lambda self, x, forward=kind.forward: -forward(self, x))


def _add_adapter(model, _):
    model.add_adapter(pytest.importorskip("peft", reason="no peft").LoraConfig(target_modules=["q_proj"]))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda model, _: model.model.layers[1].register_forward_hook(lambda *_: None), "hooked"),
        (lambda model, _: model.register_forward_pre_hook(lambda *_: None), "hooked"),
        (lambda model, _: model.model.layers[1].mlp.experts[2].down_proj.leave(), "one after another"),
        (lambda model, _: setattr(model.model.rotary_emb, "rope_type", "proportional"), "RoPE"),
        (lambda model, _: setattr(model.model.layers[0].self_attn, "soft_cap", 3.0), "soft_cap"),
        (lambda model, _: model.train(), "training"),
        (_patch_forward, "patched"),
        (_add_adapter, "peft"),
    ],
)
def test_other_models_are_left_to_transformers(change, reason, make, monkeypatch):
    model = make("Mixtral")
    generate(model)
    change(model, monkeypatch)
    model.generate(**prompts(model), **GREEDY)
    assert reason in model.bitmill_fallback


def test_a_gpu_replays_one_graph_and_its_memory_does_not_grow(checkpoint, gpu, monkeypatch):
    need_torch(gpu)
    model, replays, replay = (
        load(checkpoint("Qwen3Moe"), quantize="int4-g32", device=gpu),
        [],
        torch.cuda.CUDAGraph.replay,
    )
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda self: (replays.append(1), replay(self))[1])
    expected = generate(model)
    assert len(replays) == GREEDY["max_new_tokens"] - 2
    reserved = []
    for index in range(12):
        generate(model, do_sample=True, temperature=0.5 + index / 10)
        reserved.append(torch.cuda.memory_reserved())
    assert reserved[-1] <= reserved[5]
    generate(model)
    torch.cuda.empty_cache()
    with torch.cuda.stream(torch.cuda.Stream()):
        assert torch.equal(generate(model).cpu(), expected.cpu())


def test_sampling_from_nan_raises_as_transformers_does(model):
    with torch.no_grad():
        model.model.norm.weight.fill_(torch.nan)
    with pytest.raises(RuntimeError, match="inf or NaN"):
        generate(model, do_sample=True)

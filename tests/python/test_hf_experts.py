import copy

import pytest

from bitmill import CheckpointError
from hf_support import (
    PROJECTIONS,
    STACKS,
    assert_same_model,
    dense_checkpoint,
    distance,
    edit_config,
    edit_tensors,
    fp8_blocks,
    fp8_stacks,
    fp8_static,
    gpt_oss_mxfp4,
    gptq_act_order,
    load,
    logits,
    logits_bound,
    modelopt_nvfp4,
    random_fp4,
    rewrite,
    rounded_twin,
    tokens,
    torch,
)
from support import need_torch
from tiny_models import architectures, tiny_model
from torch_support import Linear


def expert_layers(model):
    assert not [name for name, each in model.named_parameters() if each.ndim == 3]
    return [name for name, each in model.named_modules() if ".experts." in name and isinstance(each, Linear)]


@pytest.mark.parametrize("write", [fp8_blocks, gptq_act_order, modelopt_nvfp4])
@pytest.mark.parametrize("kind", ["mixtral", "qwen2_moe"])
def test_experts_stored_one_by_one(kind, write, tmp_path):
    quantized, twin = write(dense_checkpoint(tmp_path / kind, kind))
    model = load(quantized)
    assert len(expert_layers(model)) == 2 * 4 * 3
    assert model.model.layers[1].mlp.experts[3].down_proj.out_features == 64
    assert_same_model(model, twin)


def test_gpt_oss(tmp_path):
    quantized, twin = gpt_oss_mxfp4(dense_checkpoint(tmp_path / "gpt_oss", "gpt_oss"))
    model = load(quantized)
    assert list(model.bitmill_report.formats) == sorted(
        expert_layers(model), key=list(model.bitmill_report.formats).index
    )
    assert list(model.bitmill_report.formats.values()) == ["mxfp4"] * 16
    assert "model.layers.*.self_attn.q_proj (2)" in str(model.bitmill_report)
    assert_same_model(model, twin)
    assert torch.equal(logits(copy.deepcopy(model)), logits(model))


@pytest.mark.parametrize("kind", ["mixtral", "llama4"])
def test_stacks_of_fp8_experts(kind, tmp_path):
    quantized, twin = fp8_stacks(dense_checkpoint(tmp_path / kind, kind, original=False))
    model = load(quantized)
    assert len(expert_layers(model)) == 16
    assert_same_model(model, twin)


@pytest.mark.parametrize(
    ("kind", "original", "count"),
    [
        ("mixtral", True, 24),
        ("qwen2_moe", True, 24),
        ("qwen2_moe", False, 16),
        ("gpt_oss", True, 16),
        ("llama4", True, 16),
    ],
)
def test_quantizing_experts(kind, original, count, tmp_path):
    dense = dense_checkpoint(tmp_path / kind, kind, original=original)
    model = load(dense, quantize="nvfp4")
    assert len(expert_layers(model)) == count
    assert any("router" in reason.lower() for reason in model.bitmill_report.dense.values())
    transposed = STACKS if kind in ("gpt_oss", "llama4") else None
    assert_same_model(model, rounded_twin(dense, "nvfp4", f"{PROJECTIONS}|{STACKS}", transposed))


def test_deepseek_v4s_mxfp4_experts_among_fp8_layers(tmp_path):
    def write(key, weight):
        n, k = weight.shape
        if ".experts." in key:
            (codes, values), block = random_fp4((n, k // 2)), (1, 32)
            codes = codes.view(torch.int8)
        else:
            codes, block = (weight * 32).to(torch.float8_e4m3fn), (128, 128)
            values = codes.float()
        scales = 2.0 ** torch.randint(-6, -4, (-(-n // block[0]), -(-k // block[1])))
        spread = scales.repeat_interleave(block[0], 0).repeat_interleave(block[1], 1)[:n, :k]
        return {key: codes, f"{key.removesuffix('weight')}scale": scales.to(torch.float8_e8m0fnu)}, values * spread

    if "deepseek_v4" not in architectures():
        pytest.skip("this transformers has no DeepSeek-V4")
    tiny_model("deepseek_v4").save_pretrained(dense := tmp_path / "dense")
    settings = {
        "quant_method": "fp8",
        "activation_scheme": "dynamic",
        "weight_block_size": [128, 128],
        "scale_fmt": "ue8m0",
    }
    quantized, twin = rewrite(dense, r"\.(w[123]|wq_[ab]|wo_[ab])\.weight$", write, settings)
    edit_config(quantized, expert_dtype="fp4")
    model = load(quantized)
    assert [model.bitmill_report.formats[name] for name in expert_layers(model)] == ["mxfp4"] * 48
    assert_same_model(model, twin)


def test_some_experts_or_whole_blocks_stay_dense(tmp_path):
    dense = dense_checkpoint(tmp_path / "mixtral", "mixtral")
    quantized, twin = fp8_static(dense, r"layers\.0\..*experts\.([01]\.w.|2\.w3)")
    model = load(quantized)
    report = model.bitmill_report
    assert len(report.formats) == 7
    assert {"model.layers.1.mlp.experts", "model.layers.0.mlp.experts.2.gate_proj"} <= report.dense.keys()
    assert_same_model(model, twin)
    report = load(dense, quantize="nvfp4", skip=["layers.0.mlp.experts", "experts.3"]).bitmill_report
    assert sum(".experts." in name for name in report.formats) == 9


def test_experts_in_16_bits_and_under_the_compiler(device, tmp_path):
    need_torch(device)
    # Every expert takes every token, so that no rounding can change a route.
    dense = dense_checkpoint(tmp_path / "gpt_oss", "gpt_oss", num_experts_per_tok=4)
    quantized, _ = gpt_oss_mxfp4(dense)
    model, exact = load(quantized, device=device, dtype="bfloat16"), load(quantized)
    assert distance(logits(model), logits(exact)) <= logits_bound(exact, torch.bfloat16)
    assert torch.equal(logits(model), logits(model))
    torch.compiler.reset()
    block, x = model.model.layers[0].mlp, model.model.embed_tokens(tokens(device)).detach()
    with torch.no_grad():
        assert torch.equal(torch.compile(block, backend="eager")(x)[0], block(x)[0])


@pytest.mark.parametrize("absent", [-1, 4, -7, 99])
def test_an_id_that_is_no_experts_adds_nothing(absent, tmp_path):
    block = load(fp8_blocks(dense_checkpoint(tmp_path / "mixtral", "mixtral"))[0]).model.layers[0].mlp.experts
    x, weights = torch.randn(3, 64), torch.tensor([[0.5, torch.nan], [0.25, 0.75], [1, torch.inf]])
    x[2] = torch.nan  # a token that is only padding
    result = block(x, torch.tensor([[0, absent], [1, 2], [absent, absent]]), weights)
    assert torch.equal(result[:1], block(x[:1], torch.tensor([[0]]), weights[:1, :1]))
    assert torch.equal(result[1:2], block(x[1:2], torch.tensor([[1, 2]]), weights[1:2]))
    assert torch.equal(result[2], torch.zeros(64))


def test_routes_of_the_wrong_shapes(tmp_path):
    block = load(fp8_blocks(dense_checkpoint(tmp_path / "mixtral", "mixtral"))[0]).model.layers[0].mlp.experts
    x, ids, weights = torch.randn(4, 64), torch.zeros(4, 2, dtype=torch.int64), torch.rand(4, 2)
    for arguments in [(x, ids), (x, ids, weights.t()), (x, ids[:3], weights[:3]), (x[None], ids[None], weights[None])]:
        with pytest.raises(ValueError, match="x, top_k_index and top_k_weights have the shapes"):
            block(*arguments)


def test_a_blocks_own_children_keep_their_names(tmp_path):
    quantized, twin = fp8_blocks(dense_checkpoint(tmp_path / "mixtral", "mixtral"))
    model = copy.deepcopy(load(quantized))
    for layer in model.model.layers:
        layer.mlp.experts.act_fn = torch.nn.ReLU()
    edit_config(twin, hidden_act="relu")
    assert_same_model(model, twin)


def test_missing_and_surplus_experts(tmp_path):
    quantized, _ = fp8_blocks(dense_checkpoint(tmp_path / "mixtral", "mixtral"))
    edit_config(quantized, num_local_experts=3)
    with pytest.raises(CheckpointError, match=r"experts\.3\.w., for which the 3 experts .* have no place"):
        load(quantized)
    edit_config(quantized, num_local_experts=4)
    lost = "model.layers.1.block_sparse_moe.experts.2.w3.weight"
    edit_tensors(quantized, lambda tensors: (tensors.pop(lost), tensors.pop(f"{lost}_scale_inv")))
    with pytest.raises(CheckpointError, match=r"no weight for model\.layers\.1\.mlp\.experts\.2\.up_proj"):
        load(quantized)


def test_an_expert_that_a_dense_block_lacks(tmp_path):
    dense = dense_checkpoint(tmp_path / "mixtral", "mixtral")
    edit_tensors(dense, lambda tensors: tensors.pop("model.layers.1.block_sparse_moe.experts.2.w3.weight"))
    with pytest.raises(CheckpointError, match="cannot join or split as MixtralForCausalLM needs"):
        load(fp8_blocks(dense, "q_proj")[0])

"""Builds a tiny model of any causal-LM architecture in transformers, by shrinking its default configuration."""

import copy
import dataclasses

from hf_support import VOCABULARY, tokens, torch, transformers

LAYERS = 4
_MOST_PARAMETERS = 30_000_000  # a model past this has a size that the tables below do not know

# Each size, with the names that configurations give it.
_SIZES = {
    1: "first_k_dense_replace num_dense_layers n_group topk_group num_expert_groups moe_layer_start_index "
    "mamba_n_groups n_groups n_shared_experts num_shared_experts",
    2: "num_experts_per_tok moe_topk moe_top_k moe_k top_k_experts num_experts_per_token zero_expert_num depth "
    "full_attention_interval index_n_heads indexer_n_heads index_num_heads linear_num_key_heads o_groups "
    "encoder_layers decoder_layers num_encoder_layers num_decoder_layers conf_num_hidden_layers num_kv_shared_layers "
    "num_layers_per_stack split_ngram_parts num_quantizers",
    LAYERS: "num_hidden_layers n_layer n_layers num_layers num_blocks max_window_layers",
    8: "qk_rope_head_dim rotary_dim mamba_n_heads mamba_num_heads mamba_chunk_size",
    16: "head_dim d_head d_kv dim_head kv_channels v_head_dim qk_head_dim swa_head_dim global_head_dim index_head_dim "
    "indexer_head_dim linear_head_dim linear_key_head_dim linear_value_head_dim mamba_d_head mamba_head_dim "
    "mamba_d_state ssm_state_size attention_head_size hidden_size_per_layer_input",
    32: "moe_intermediate_size expert_ffn_hidden_size kv_lora_rank q_lora_rank o_lora_rank hc_lowrank laurel_rank "
    "router_hidden_size mamba_dt_rank time_step_rank adapter_rank pronunciation_embed_dim shape_embed_dim",
    64: "hidden_size d_model n_embd emb_dim embedding_dim embedding_size input_embedding_size output_embedding_size "
    "word_embed_proj_dim lru_width out_hidden_size backbone_hidden_size ple_embed_dim hidden_size_global mlp_dim "
    "moe_hidden_size projector_hidden_size text_hidden_size embed_dim "
    "projector_input_dim projector_output_dim adapter_in_dim adapter_out_dim adapter_input_size input_size "
    "ext_pw_out_channel depthwise_separable_out_channel nemo_conv_channels codebook_dim codebook_size",
    160: "intermediate_size intermediate_size_mlp d_ff d_inner dff dim_ff ffn_dim ffn_hidden_size encoder_ffn_dim "
    "decoder_ffn_dim dense_intermediate_size first_dense_intermediate_size mlp_only_intermediate_size "
    "shared_expert_intermediate_size shared_experts_intermediate_size shared_intermediate_size "
    "moe_shared_expert_intermediate_size feed_forward_size",
    VOCABULARY: "vocab_size decoder_vocab_size unpadded_vocab_size vocab_size_per_layer_input shape_vocab_size "
    "pronunciation_vocab_size ngram_vocab_size_base encoder_hash_byte_group_vocab audio_vocab_size",
    256: "max_position_embeddings n_positions max_seq_len",
}
_FOURS = (
    "num_attention_heads num_key_value_heads n_head n_heads num_heads num_kv_heads attention_heads "
    "encoder_attention_heads decoder_attention_heads num_encoder_attention_heads num_decoder_attention_heads "
    "swa_num_attention_heads swa_num_key_value_heads linear_num_heads linear_num_value_heads "
    "num_experts num_local_experts n_routed_experts moe_num_experts"
)
_SIZE_OF = {name: size for size, names in _SIZES.items() for name in names.split()} | dict.fromkeys(_FOURS.split(), 4)
_SIZE_OF["qk_nope_head_dim"] = 8
_KINDS_OF_LAYER = ("layer_types", "mlp_layer_types", "layers_block_type", "indexer_types")

# What the tables cannot say, by model_type. It applies to a configuration within another too.
_HEAD = {"head_dim": 16}
_ROUTED = {"num_experts_per_tok": 2}
_INDEXER = {"indexer_n_heads": 2, "indexer_kv_heads": 1, "indexer_budget": 8, "indexer_compress_ratio": 2}
_ROPE = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 2, 4]}
_ALL_SHARED = {"hidden_size_per_layer_input": 0, "vocab_size_per_layer_input": 0, "num_kv_shared_layers": LAYERS}
_FIELDS = {
    "bamba": {"attn_layer_indices": [1, 3]},
    "cohere_compass_text": {"rope_parameters": {"full_attention": _ROPE}},
    "dbrx": {
        "attn_config": {"kv_n_heads": 4, "rope_theta": 1e4, "clip_qkv": 8.0},
        "ffn_config": {"ffn_hidden_size": 64, "moe_num_experts": 4, "moe_top_k": 2},
    },
    "deepseek_v2": _ROUTED,
    "doge": {"is_moe": True, "num_experts": 16},
    "dory": {"n_input_layers": 1, "n_output_layers": 1},
    "dots1": _ROUTED | {"n_routed_experts": 4, "n_shared_experts": 1},
    "dots3_note_text": {"per_layer_config": {}},
    "dots3_note_vision_encoder": {"per_layer_config": {}},
    "ernie4_5_vl_moe_text": {
        "rope_parameters": _ROPE | {"mrope_section": [3, 3, 2]},
        "moe_intermediate_size": [32, 32],
    },
    "falcon_h1": {"mamba_d_ssm": 128},
    "gemma3n_vision": {"architecture": "test_resnet"},  # timm's smallest
    "gemma4_text": {"enable_moe_block": True, "num_experts": 4, "top_k_experts": 2, "moe_intermediate_size": 32},
    "gpt_neo": {"attention_types": [[["global", "local"], 2]]},
    "granitemoehybrid": {"layer_types": ["mamba", "attention"] * 2},
    "granitemoeshared": {"shared_intermediate_size": 32},
    "hunyuan_v1_dense": _HEAD,
    "hunyuan_v1_moe": _HEAD,
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1},
    "kolibri1_1": {"num_key_value_heads": 2},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"] * 2},
    "longcat_flash": {"head_dim": 8},
    "mamba2": {"num_heads": 8},
    "mimo_v2_flash": {"num_key_value_heads": 2, "head_dim": 24},
    "mimi": {"num_quantizers": 8, "num_filters": 4},
    "encodec": {"num_filters": 4},
    "ministral": _HEAD,
    "muse_spark_audio": {"hidden_sizes": [16] * 4},
    "nemotron": {"num_key_value_heads": 2},
    "qwen4_exp_text": _INDEXER | {"indexer_head_dim": 16},
    "reformer": {"axial_pos_embds_dim": [32, 32], "axial_pos_shape": [16, 16]},
    "step3p5": {"sliding_window": 8, "share_expert_dim": 32},
    "xmod": {"default_language": "en_XX"},
    "youtu": {"pad_token_id": None},  # transformers zeroes that row of the stored embeddings as it loads them
    "zaya": {"num_experts_per_tok": 1},
}
_FIELDS |= {f"{each}_text": {"rope_parameters": _ROPE} for each in ("glm4v", "glm_ocr", "qwen2_vl", "qwen2_5_vl")}
# An assistant drafts tokens from another model's states, and has the configuration of that model's text part.
_ASSISTED = {"gemma4_assistant": "gemma4_text", "gemma4_unified_assistant": "gemma4_unified_text"}
# These are published only as the decoder of a larger model.
_WHOLE = {"musicgen": "MusicgenForConditionalGeneration", "musicgen_melody": "MusicgenMelodyForConditionalGeneration"}


def architectures(multimodal=False):
    """With `multimodal`, those that also take images and are no causal LMs to transformers. They run on text alone."""
    auto = transformers.models.auto.modeling_auto
    causal = list(auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES)
    return (
        [each for each in auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES if each not in causal]
        if multimodal
        else causal
    )


def _shrunk(default):
    """The arguments for a tiny configuration like `default`."""
    fields = {}
    for field in dataclasses.fields(default):
        name, value = field.name, vars(default).get(field.name)
        if isinstance(value, transformers.PreTrainedConfig):
            fields[name] = {"model_type": value.model_type} | _shrunk(value)
        elif name in _KINDS_OF_LAYER and value:
            kinds = list(dict.fromkeys(value))
            fields[name] = [kinds[index % len(kinds)] for index in range(LAYERS)]
        elif name in _SIZE_OF and type(value) is int and value > 0:
            fields[name] = _SIZE_OF[name]
        elif name in ("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"):
            fields[name] = {"pad_token_id": 0, "eos_token_id": 2}.get(name, 1)
        elif name == "is_decoder":
            fields[name] = True
    return fields | _FIELDS.get(default.model_type, {})


def _randomize(model):
    """A matrix gets values that "fp8-tensor" holds exactly, however it is cut or turned: 7 times a power of two."""
    for tensor in model.state_dict().values():
        if not tensor.is_floating_point():
            continue
        if tensor.ndim > 1:
            signs = 2 * torch.randint(2, tensor.shape) - 1
            tensor.copy_(signs * 7 * 2.0 ** torch.randint(-8, -4, tensor.shape))
        else:
            noise = 0.4 * torch.rand(tensor.shape) - 0.2
            tensor.add_(torch.where(tensor == 0, noise, noise * tensor))


def _tiny_config(kind):
    config_class = transformers.CONFIG_MAPPING[kind]
    if kind in _ASSISTED:
        text = _shrunk(transformers.CONFIG_MAPPING[_ASSISTED[kind]]()) | _ALL_SHARED | {"enable_moe_block": False}
        return config_class(text_config=text | {"model_type": _ASSISTED[kind]}, backbone_hidden_size=64)
    return config_class(**copy.deepcopy(_shrunk(config_class())))


def tiny_model(kind):
    """All of its parameters are random, the norms' weights and the biases too, so that a lost one shows."""
    config = _tiny_config(kind)
    auto = transformers.AutoModelForCausalLM if kind in architectures() else transformers.AutoModelForImageTextToText
    build = getattr(transformers, _WHOLE[kind]) if kind in _WHOLE else auto.from_config
    with torch.device("meta"):
        sizes = {key: each.numel() for key, each in build(config).state_dict().items()}
    if sum(sizes.values()) > _MOST_PARAMETERS:
        raise MemoryError(f"{max(sizes, key=sizes.get)} has {max(sizes.values())} values")
    torch.manual_seed(0)
    model = build(config)
    _randomize(model)
    return model.eval()


def inputs(model):
    """The arguments for a call of a tiny model."""
    kind, ids = model.config.model_type, tokens()
    if kind in _WHOLE:
        return {"input_ids": ids, "decoder_input_ids": ids.repeat(model.config.decoder.num_codebooks, 1)}
    if kind not in _ASSISTED:
        return {"input_ids": ids}
    generator, states = torch.Generator().manual_seed(0), {}
    for attention in (layer.self_attn for layer in model.model.layers):
        shape = (2, len(ids), 4 // attention.num_key_value_groups, 5, attention.head_dim)
        states[attention.layer_type] = torch.randn(shape, generator=generator).unbind()
    return {"inputs_embeds": torch.randn(len(ids), 1, 128, generator=generator), "shared_kv_states": states}

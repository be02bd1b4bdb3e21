"""A model's linear layers from its config.json alone."""

from collections.abc import Iterator
from dataclasses import replace

from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.folder import Folder
from bitmill.cli.workload import facts
from bitmill.cli.workload.families import FAMILIES, Family, Sizes
from bitmill.cli.workload.model import HEAD, TOWER, Matrix, Model, NotAModelError, by_module
from bitmill.cli.workload.promises import quantized_as_promised

_MOST_BLOCKS = 1000
_MOST_INPUTS = 1 << 18  # a join is tried on weights with the real K, which would else take gigabytes
_INSTEAD = "pass the model with its safetensors, whose headers give the shapes, or pass those with --shape"
# Each of these adds layers to a family's usual block, or makes the blocks differ.
_RESHAPING = ("add_cross_attention", "per_layer_config", "block_configs", "draft_vocab_size", "is_encoder_decoder")


def _family_of(config: Setting, language: Setting) -> tuple[str, Family]:
    if not config["model_type"]:
        raise NotAModelError(f"{config.file} has no model_type; pass a model's config.json, as transformers writes it")
    kind = language["model_type"].word(f"{config['model_type'].word()}_text")
    if kind not in FAMILIES:
        raise ValueError(f"{config.file}: bitmill cannot derive the layers of a {kind!r} model; {_INSTEAD}")
    odd = [language[key] for key in _RESHAPING if not language[key].is_off]
    odd += [each for each in [language["moe_layer_freq"]] if each and each.value != 1]
    odd += [each for each in [config["architectures"]] if "eagle" in str(each.value).lower()]
    if odd:
        raise odd[0].fault(f", so the layers are not those of a plain {kind} model; {_INSTEAD}")
    return kind, FAMILIES[kind]


def block_of(family: Family, sizes: Sizes, index: int) -> Iterator[Matrix]:
    for half in (family.attention, family.feed_forward):
        for matrix in half(sizes, index):
            yield replace(matrix, name=f"{family.blocks}.{index}.{matrix.name}")


def configured_model(name: str, config: Setting, folder: Folder) -> Model:
    """With random weights. `folder` may have a quantizer's side file."""
    language = config
    for key in facts.language_path(config.value):
        language = language[key]
    kind, family = _family_of(config, language)
    sizes = Sizes(language, family.defaults, family.ignored)
    blocks = sizes("num_hidden_layers", "n_layer", most=_MOST_BLOCKS)
    matrices = [matrix for index in range(blocks) for matrix in block_of(family, sizes, index)]
    if facts.generates(config.value):
        matrices.append(Matrix(family.head, sizes("vocab_size"), sizes.hidden, role=HEAD))
    if odd := next((each for each in matrices if not (each.n and 0 < each.k <= _MOST_INPUTS)), None):
        raise ValueError(
            f"{config.file} gives {odd.module} N={odd.n} and K={odd.k}, where N must be positive and K from 1 to "
            f"{_MOST_INPUTS}; check its sizes, or pass the shapes with --shape"
        )
    merged = facts.language_model(config.value)
    if any(matrix.experts for matrix in matrices) and facts.top_k(merged) is None:
        raise sizes.missing("num_experts_per_tok")
    towers = [Matrix(key, 0, 0, role=TOWER) for key in facts.towers(merged)]
    modules = by_module(quantized_as_promised(matrices, config, folder))
    return Model(name, "random", modules, sizes.heads, facts.top_k(merged), kind, towers)

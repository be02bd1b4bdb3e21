"""A preset as a whole transformers model, with random weights."""

import copy
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from torch import Tensor

from bitmill._arguments import Activations, usual_activations
from bitmill.cli.workload.presets import Preset
from bitmill.hf import blocks
from bitmill.hf.experts import HALVES, Experts, stack_names
from bitmill.hf.generation.method import enable_graphs
from bitmill.torch import Linear
from bitmill.weights import quantize

# Small weights leave a token's state near its embedding, so that different tokens go to different experts.
_SIZE = 1e-3


@dataclass(frozen=True)
class Recipe:
    format: str | None  # None keeps a checkpoint's own
    head: str | None
    activations: Activations
    invariant: bool
    dtype: torch.dtype
    device: str

    def random(self, *shape: int) -> Tensor:
        return torch.empty(shape, dtype=self.dtype, device=self.device).normal_(std=_SIZE)

    def layer(self, dense: Tensor, bias: Tensor | None = None) -> Linear:
        weight = quantize(dense.detach(), self.format or "int4-g128")
        activations = usual_activations(weight.format) if self.activations == "fp8" else self.activations
        return Linear(weight, bias, activations=activations, invariant=self.invariant)


def generated_model(preset: Preset, recipe: Recipe) -> Any:
    """Only one block is rounded. The others are copies of it, in memory of their own."""
    if all(family.package != preset.model_type for family in blocks.FAMILIES.values()):
        raise ValueError(f"--generate has no preset of type {preset.model_type}; pass a checkpoint's folder or id")
    fields = {name: each for name, each in vars(preset).items() if name not in ("others", "layers", "vocabulary")}
    fields |= {"vocab_size": preset.vocabulary, "num_hidden_layers": preset.layers, "tie_word_embeddings": False}
    config = transformers.AutoConfig.for_model(**fields, **preset.others)
    with torch.device("meta"):
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=recipe.dtype).eval()
    trunk, first = model.model, model.model.layers[0]
    trunk.rotary_emb = type(trunk.rotary_emb)(config).to(recipe.device).eval()
    for part in (trunk.embed_tokens, first, trunk.norm, model.lm_head):
        _fill(part, recipe)
    trunk.embed_tokens.weight.normal_()
    _pack(first, preset, recipe)
    for index in range(1, preset.layers):
        block = copy.deepcopy(first, {id(config): config})
        own = vars(trunk.layers[index].self_attn)
        vars(block.self_attn).update(
            {name: own[name] for name in ("layer_idx", "layer_type", "sliding_window") if name in own}
        )
        trunk.layers[index] = block
    if recipe.head:
        model.lm_head = Linear.from_linear(model.lm_head, recipe.head, invariant=recipe.invariant).eval()
    enable_graphs(model)
    return model


def _fill(part: Any, recipe: Recipe) -> None:
    """All but the stacks of experts, which are never needed whole."""
    for module in part.modules():
        for name, old in list(module.named_parameters(recurse=False)) if not stack_names(module) else ():
            is_gamma = name == "weight" and old.ndim == 1
            module._parameters[name] = torch.nn.Parameter(recipe.random(*old.shape) + is_gamma, requires_grad=False)


def _pack(block: Any, preset: Preset, recipe: Recipe) -> None:
    for name, module in list(block.named_modules()):
        if type(module) is torch.nn.Linear:
            block.set_submodule(name, recipe.layer(module.weight, module.bias))
        elif stack_names(module):
            block.set_submodule(name, _experts(module, preset, recipe))
    blocks.fuse(block)
    block.to(recipe.device).eval()


def _experts(module: Any, preset: Preset, recipe: Recipe) -> Experts:
    """They are stacked on the host, as a checkpoint's are."""
    hidden, inner = preset.hidden_size, preset.others["moe_intermediate_size"]
    has_biases = "down_proj_bias" in module._parameters
    module._parameters.clear()
    experts = Experts(module, preset.others["num_experts"])
    for role, shape in {**dict.fromkeys(HALVES, (inner, hidden)), "down_proj": (hidden, inner)}.items():
        first = recipe.layer(recipe.random(*shape).cpu(), recipe.random(shape[0]).cpu() if has_biases else None)
        for index in range(len(experts)):
            experts[index][role] = Linear(
                first.weight, first.bias, activations=first.activations, invariant=first.invariant
            )
    experts.stack()
    return experts

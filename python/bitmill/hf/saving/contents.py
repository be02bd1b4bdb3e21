"""Takes a model apart into its quantized layers and the rest, checking that its config.json will account for both."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor
from transformers.pytorch_utils import Conv1D

from bitmill._arguments import read_format, usual_activations
from bitmill.arrays import to_numpy
from bitmill.checkpoints.checkpoint import Expert
from bitmill.checkpoints.writers.layout import Layer
from bitmill.hf.config import instantiate
from bitmill.hf.experts import HALVES, Experts, is_routed_outside, is_transposed, stack_names
from bitmill.hf.extras import ScaledActivation
from bitmill.hf.report import listed
from bitmill.hf.saving.names import Names
from bitmill.hf.saving.ties import untied
from bitmill.torch import Linear
from bitmill.torch.tensors import as_tensor

KEEP_STATE = "safetensors.torch.save_model() keeps the state of any model"


@dataclass
class _Parts:
    """By their names in the dense model."""

    layers: dict[str, Linear] = field(default_factory=dict)
    blocks: dict[str, Experts] = field(default_factory=dict)
    tensors: dict[str, Tensor] = field(default_factory=dict)
    activation_scales: dict[str, Tensor] = field(default_factory=dict)

    def add(self, name: str, module: Any) -> None:
        module = getattr(module, "_orig_mod", module)  # within torch.compile's wrapper
        if isinstance(module, Linear):
            self.layers[name] = module
        elif isinstance(module, Experts):
            self.blocks[name] = module
            for child, each in module.named_children():
                if not child.isdigit():
                    self.add(f"{name}.{child}", each)
        elif isinstance(module, ScaledActivation):
            self.activation_scales[f"{name}.scales"] = module.scales
            self.add(name, module.function)
        else:
            prefix = f"{name}." if name else ""
            module._save_to_state_dict(self.tensors, prefix, keep_vars=False)
            for child, each in module._modules.items():
                if each is not None:
                    self.add(prefix + child, each)


def _activations(linear: Linear) -> str | None:
    """The kind, where the layer leaves the choice to its weight."""
    if linear.activations != "fp8" or linear.activation_scale is not None:
        return linear.activations
    return usual_activations(linear.weight.format)


def _layer(name: str, module: str, linear: Linear, **facts: Any) -> Layer:
    weight = linear.weight
    return Layer(
        name,
        module,
        weight.format,
        weight.shape,
        lambda: linear.weight,
        gathered=weight.gathered_k is not None,
        bias=None if linear.bias is None else to_numpy(linear.bias.detach().cpu()),
        activations=_activations(linear),
        input_scale=None if linear.activation_scale is None else float(linear.activation_scale),
        **facts,
    )


def _halves(whole: Layer, roles: Mapping[str, str], in_turns: bool) -> list[Layer]:
    """An expert's gate and up projections, unless a cut through blocks of scales would change their format."""
    n, k = whole.shape[0] // 2, whole.shape[1]
    if whole.format == "fp8-block" and (in_turns or n % 128):
        return [whole]

    def half(role: str, rows: slice) -> Layer:
        return replace(
            whole,
            name=f"{whole.name.rpartition('.')[0]}.{roles.get(role, role)}",
            module=f"{whole.module.rpartition('.')[0]}.{role}",
            shape=(n, k),
            read=lambda: whole.read()[rows],
            bias=None if whole.bias is None else whole.bias[rows],
        )

    cuts = (slice(0, None, 2), slice(1, None, 2)) if in_turns else (slice(n), slice(n, None))
    return list(map(half, HALVES, cuts))


def _is_dense(linear: Any) -> bool:
    return bool(read_format(linear.weight.format).dense_dtype) if isinstance(linear, Linear) else False


def _dense_state(linear: Any, prefix: str = "", turned: bool = False) -> dict[str, Tensor]:
    """Of a plain layer, or of one in "bf16" or "fp16". They are on the CPU."""
    weight = linear.weight
    if _is_dense(linear):
        weight = as_tensor(weight.to("cpu").dequantize()).to(getattr(torch, read_format(weight.format).dense_dtype))
    state = {"weight": weight.t() if turned else weight, "bias": linear.bias}
    return {prefix + key: each.detach().cpu().contiguous() for key, each in state.items() if each is not None}


def _is_same(a: Tensor, b: Tensor) -> bool:
    return (a.data_ptr(), a.shape, a.stride()) == (b.data_ptr(), b.shape, b.stride()) or torch.equal(a, b)


class Contents:
    """What a model's checkpoint holds.

    Attributes:
        layers: The quantized layers, with each expert's gate and up apart, as checkpoints of single experts have them.
        stackable: The same layers, as the model holds them.
        misreading: What transformers would get wrong, without an error, of experts that are stored one by one.
        untied: The places in config.json where tie_word_embeddings must be false.
    """

    def __init__(self, model: Any, original_names: bool) -> None:
        self._parts = parts = _Parts()
        parts.add("", model)
        weights = [f"{name}.weight" for name in parts.layers]
        self._skeleton = instantiate(type(model), model.config)
        config, self.untied = untied(self._skeleton, weights)
        if self.untied:
            self._skeleton = instantiate(type(model), config)
        self._check_places()
        self._take_dense_layers()
        weights = [f"{name}.weight" for name in parts.layers]
        # Beside packed layers, transformers takes experts that are stored one by one for packed too.
        is_packed = any(not each.weight.format.startswith("fp8") for each in parts.layers.values())
        self._names = Names(self._skeleton, weights, original_names, stacked=is_packed)
        self._loose: dict[str, Tensor] = {}  # dense tensors that already have their names in the checkpoint
        self.layers = [self._plain(name, linear) for name, linear in parts.layers.items()]
        self.stackable = list(self.layers)
        self.misreading: str | None = None
        for name, block in parts.blocks.items():
            self._add_experts(name, block)

    @property
    def has_scaled_activations(self) -> bool:
        return bool(self._parts.activation_scales)

    def dense_tensors(self) -> Iterator[tuple[str, Tensor]]:
        tensors = self._parts.tensors | self._parts.activation_scales
        for target, source in self._skeleton.all_tied_weights_keys.items():
            if target in tensors and source in tensors and _is_same(tensors[target], tensors[source]):
                del tensors[target]
        for key in self._skeleton._keys_to_ignore_on_save or ():
            tensors.pop(key, None)
        yield from self._names.dense(tensors)
        yield from self._loose.items()

    def dense_modules(self, matrices: list[str]) -> list[str]:
        """Those that transformers or an engine might build as linear layers. `matrices` are the saved ones' modules."""
        names, tables = list(matrices), set()
        for name, module in self._skeleton.named_modules():
            if isinstance(module, torch.nn.Embedding):
                tables.add(self._names.module(name))
            elif isinstance(module, torch.nn.Linear | Conv1D) and name not in self._parts.layers:
                names += [name, self._names.module(name)]
            elif stack_names(module) and name not in self._parts.blocks:
                roles = self._names.expert_roles(name)
                names += [f"{self._names.block(name)}.0.{roles.get(role, role)}" for role in (*HALVES, "down_proj")]
        quantized = {name for layer in self.layers for name in (layer.name, layer.module)}
        return [name for name in dict.fromkeys(names) if name not in tables and name not in quantized]

    def _check_places(self) -> None:
        """A module that was added, wrapped or resized by hand would not come back."""
        expected = {key: tuple(tensor.shape) for key, tensor in self._skeleton.state_dict().items()}
        found = {key: tuple(tensor.shape) for key, tensor in self._parts.tensors.items()}
        modules = dict(self._skeleton.named_modules(remove_duplicate=False))
        for name, linear in self._parts.layers.items():
            found[f"{name}.weight"] = linear.weight.shape[:: -1 if isinstance(modules.get(name), Conv1D) else 1]
            if linear.bias is not None and f"{name}.bias" in expected:
                found[f"{name}.bias"] = tuple(linear.bias.shape)
        for name in self._parts.blocks:
            stacks = (f"{name}.{stack}{end}" for stack in stack_names(modules.get(name)) for end in ("", "_bias"))
            found |= {key: expected[key] for key in stacks if key in expected}
        kind = type(self._skeleton).__name__
        if added := [key for key in found if key not in expected]:
            raise ValueError(
                f"the model holds {listed(added)}, for which {kind} has no place; if they are a PEFT adapter's, call "
                f"save_pretrained on the PeftModel, and otherwise remove them. {KEEP_STATE}"
            )
        if changed := [key for key in expected if found.get(key) != expected[key]]:
            raise ValueError(
                f"the model lacks {listed(changed)} in the shape that its config gives {kind}; make model.config "
                f"match the modules. {KEEP_STATE}"
            )

    def _take_dense_layers(self) -> None:
        """Those in "bf16" or "fp16" are saved as the dense model has them, and so are blocks of only such experts."""
        parts = self._parts
        for name in [name for name, linear in parts.layers.items() if _is_dense(linear)]:
            turned = isinstance(self._skeleton.get_submodule(name), Conv1D)
            parts.tensors |= _dense_state(parts.layers.pop(name), f"{name}.", turned)
        for name, block in list(parts.blocks.items()):
            experts, dense = [block[index] for index in range(len(block))], self._skeleton.get_submodule(name)
            if not all(_is_dense(each) or type(each) is torch.nn.Linear for one in experts for each in one.values()):
                continue
            del parts.blocks[name]
            axis = 1 if getattr(dense, "is_concatenated", True) else 2  # along which gate and up meet
            for stack in stack_names(dense):
                roles = [stack] if stack in experts[0] else HALVES
                states = [[_dense_state(expert[role]) for expert in experts] for role in roles]
                for key in states[0][0]:
                    whole = torch.stack([torch.stack([one[key] for one in side]) for side in states], axis).flatten(
                        1, 2
                    )
                    whole = whole.mT.contiguous() if key == "weight" and is_transposed(dense) else whole
                    parts.tensors[f"{name}.{stack}{'_bias' * (key == 'bias')}"] = whole

    def _plain(self, name: str, linear: Linear) -> Layer:
        module = self._skeleton.get_submodule(name)
        adds_bias = linear.bias is not None and getattr(module, "bias", None) is None
        return _layer(self._names.layer(name), name, linear, is_conv1d=isinstance(module, Conv1D), adds_bias=adds_bias)

    def _add_experts(self, name: str, block: Experts) -> None:
        stored, roles = self._names.block(name), self._names.expert_roles(name)
        in_turns = not getattr(block.gating, "is_concatenated", True)
        example = f"{stored}.0.{roles.get('down_proj', 'down_proj')}"
        # Llama 4's blocks are replaced with lists of experts instead.
        if not (self._names.is_stacked_on_loading(example) or is_routed_outside(block.gating)):
            self.misreading = f"it cannot load {name} from quantized experts. Load it with bitmill.hf, or skip them"
        elif any(each.weight.format == "nvfp4" for each in block.modules() if isinstance(each, Linear)):
            self.misreading = "it drops NVFP4 experts' global scales. Load it with bitmill.hf, or use another format"
        for index in range(len(block)):
            for role, linear in block[index].items():
                module, saved = f"{name}.{index}.{role}", f"{stored}.{index}.{roles.get(role, role)}"
                if not isinstance(linear, Linear) or _is_dense(linear):
                    self._add_dense_expert(module, saved, linear)
                    continue
                expert = Expert(f"{stored}.{role}", index, len(block), in_turns and role == "gate_up_proj")
                whole = _layer(saved, module, linear, expert=expert)
                self.stackable.append(whole)
                self.layers += _halves(whole, roles, in_turns) if role == "gate_up_proj" else [whole]

    def _add_dense_expert(self, name: str, saved: str, linear: Any) -> None:
        if type(linear) is not torch.nn.Linear and not _is_dense(linear):
            raise ValueError(f"{name} is a {type(linear).__name__}, and no plain layer; put that back. {KEEP_STATE}")
        self._loose |= _dense_state(linear, f"{saved}.")

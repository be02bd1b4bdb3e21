"""compressed-tensors: which scheme a module has, and how it quantizes activations."""

import re
from dataclasses import dataclass, replace

from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.compressed_weights import ARGUMENTS, Scheme, format_of, read_scheme, strategy_of, weight_of
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.expected import Expected
from bitmill.checkpoints.integers import first_that_fits
from bitmill.checkpoints.module import Inputs, Module

_APPLIED = {"config_groups", "format", "ignore", "version", "quantization_config"}
_CHECKED = {"sparsity_config", "moe_sparsity_config", "transform_config"}
# Attention, records, and what other libraries are to do on loading.
_HARMLESS = {"attention_input_activations", "global_compression_ratio", "fp8_dtype_flavor"}
_HARMLESS |= {"run_compressed", "use_optimized_inference"}
_SPARSITY = ("format", "targets", "ignore", "global_sparsity", "sparsity_structure", "registry_requires_subclass")
_TRANSFORM = ("type", "apply", "randomize", "requires_grad", "head_dim", "precision")
_EMBEDDING = re.compile(r"(^|\.)(embed_tokens\w*|\w*embeddings?|wte|wpe)$")
_EXACT, _PATTERN, _CLASS = range(3)  # from the strongest match


class _Targets:
    """A list of module names, "re:" patterns and class names."""

    def __init__(self, setting: Setting) -> None:
        self._names = set(setting.texts())
        self._patterns = [setting.pattern(name[3:]) for name in setting.texts() if name.startswith("re:")]

    def names(self, name: str, stack: str | None) -> int | None:
        """How strongly, if at all. The files do not say what class a module has, so its name must."""
        names = [name, *([stack] if stack else [])]
        if self._names.intersection(names):
            return _EXACT
        if any(pattern.match(each) for pattern in self._patterns for each in names):
            return _PATTERN
        return _CLASS if ("Embedding" if _EMBEDDING.search(name) else "Linear") in self._names else None


@dataclass(frozen=True)
class Activations:
    """How the producer quantizes a layer's inputs."""

    type: str  # such as "int8", "fp8" or "nvfp4"
    group: int  # 0 for none
    is_static: bool
    per_tensor: bool
    symmetric: bool

    def mode(self, scheme: Scheme) -> Inputs:
        """Without the scale."""
        if not (self.type == scheme.kind == "fp8" and self.symmetric):
            return Inputs(None, self.type)
        if self.is_static and self.per_tensor:
            return Inputs("fp8")
        if not self.is_static and self.group in (0, 128):
            return Inputs("fp8-g128" if self.group else "fp8-token")
        return Inputs(None, f"fp8-g{self.group}" if self.group else "fp8")


def read_inputs(module: Module, scheme: Scheme, activations: Activations | None) -> Inputs:
    # What bitmill does not take of these only rounds the inputs, and a layer that leaves them unrounded needs none.
    module.drop("input_scale", "input_zero_point", "input_global_scale")
    if activations is None:
        return Inputs()
    inputs = activations.mode(scheme)
    if inputs.activations == "fp8":
        return replace(inputs, scale=module.scalar("input_scale"))
    if activations.type == "nvfp4":
        return replace(inputs, scale=module.optional_scalar("input_global_scale"), divides=True)
    if activations.is_static and activations.per_tensor:
        return replace(inputs, scale=module.optional_scalar("input_scale"))
    return inputs


def expected_of(scheme: Scheme, activations: Activations | None) -> Expected:
    mode = activations.mode(scheme).activations if activations else None
    return Expected(format_of(scheme), mode, None, scheme.shuffled and scheme.group > 0)


def _read_activations(arguments: Setting) -> Activations | None:
    if arguments.is_off:
        return None
    arguments.refuse_unknown(ARGUMENTS)
    kind, bits = arguments["type"].choice(("int", "float"), "int"), arguments["num_bits"].integer(8)
    dynamic = arguments["dynamic"]
    is_local = isinstance(dynamic.value, str) and bool(dynamic.choice(("local",)))
    strategy = strategy_of(arguments)
    group = arguments["group_size"].integer(0) if strategy.endswith("group") else 0
    name = f"{'int' if kind == 'int' else 'fp'}{bits}"
    if name in ("fp4", "fp6") or (name, arguments["scale_dtype"].value) == ("fp8", "torch.uint8"):
        name = f"mx{name}" if group == 32 else f"nv{name}"
    is_static = not is_local and not dynamic.flag(False)
    return Activations(name, group, is_static, strategy == "tensor", arguments["symmetric"].flag(True))


def _check_sparsity(settings: Settings) -> None:
    """Zeros that are stored like any other value need nothing."""
    for sparsity in settings.all("sparsity_config"):
        if not sparsity.is_off:
            if sparsity["format"].word() != "dense":
                raise sparsity["format"].unsupported('its zeros stored, which is the format "dense"')
            sparsity.refuse_unknown(_SPARSITY)
    for experts in settings.all("moe_sparsity_config"):
        if not experts.is_off:
            experts["method"].choice(("prune",))  # "novice" puts constants in the place of experts
            experts.refuse_unknown(("method", "num_experts"))


def _check_transforms(config: Setting) -> None:
    """A transform of a weight was multiplied into it before it was quantized."""
    config.refuse_unknown(("config_groups",))
    for transform in config["config_groups"].entries().values():
        for place in transform["apply"].items():
            if place["location"].word() not in ("weight_input", "weight_output"):
                raise place["location"].unsupported("no transforms at run time, but only weight_input or weight_output")
            place.refuse_unknown(("targets", "location", "inverse", "ignore"))
        if transform["requires_grad"].flag(False):  # it then stays beside the weight, to be applied on each use
            raise transform["requires_grad"].unsupported("transforms that were multiplied into the weights")
        transform.refuse_unknown(_TRANSFORM)


@dataclass(frozen=True)
class _Group:
    targets: _Targets
    scheme: Scheme
    activations: Activations | None

    def read(self, module: Module) -> LayerReader:
        return module.finish(weight_of(module, self.scheme), read_inputs(module, self.scheme, self.activations))


class CompressedTensors:
    def __init__(self, settings: Settings) -> None:
        # transformers 4.45 saved the settings one level down.
        settings = Settings(*settings.all("quantization_config"), *settings.sections)
        _check_sparsity(settings)
        for transforms in settings.all("transform_config"):
            _check_transforms(transforms)
        settings.refuse_unknown(_APPLIED | _CHECKED | _HARMLESS)
        self._ignore = _Targets(settings.get("ignore"))
        self._groups = []
        groups = settings.get("config_groups")
        self._file = groups.file
        for group in groups.entries().values():
            group.refuse_unknown(("targets", "weights", "input_activations", "output_activations", "format"))
            group["output_activations"].refuse_unknown(ARGUMENTS)  # bitmill leaves outputs unrounded
            activations = _read_activations(group["input_activations"])
            if group["weights"]:  # others quantize only the KV cache or attention
                label = group["format"] or settings.get("format")
                scheme = read_scheme(group["weights"], label, settings.get("version"))
                self._groups.append(_Group(_Targets(group["targets"]), scheme, activations))
        self.expects_layers = bool(self._groups)

    def __call__(self, module: Module) -> LayerReader:
        stack = module.expert.stack if module.expert else None
        if self._ignore.names(module.name, stack) is not None:
            raise module.fault(f"is quantized, but ignore in {self._file} leaves it out; mend that")
        groups = self._best_groups(module.name, stack)
        # With one group there is no doubt, even if modules were renamed on saving or have a class of their own.
        if not groups and len(self._groups) != 1:
            raise module.fault(f"is quantized, but no targets of config_groups in {self._file} name it; mend that")
        # Writers break ties in different ways, so among equal matches the tensors choose.
        return first_that_fits(module, [group.read for group in groups or self._groups])

    def expected(self, name: str) -> Expected | None:
        groups = self._best_groups(name, None) if self._ignore.names(name, None) is None else []
        return expected_of(groups[0].scheme, groups[0].activations) if groups else None

    def _best_groups(self, name: str, stack: str | None) -> list[_Group]:
        ranks = [(group.targets.names(name, stack), group) for group in self._groups]
        best = min((rank for rank, _ in ranks if rank is not None), default=None)
        return [group for rank, group in ranks if rank is not None and rank == best]

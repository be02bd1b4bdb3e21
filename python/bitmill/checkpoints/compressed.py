"""compressed-tensors: which scheme a module has, and how it quantizes activations."""

import re
from typing import Any

from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.compressed_weights import ARGUMENTS, Compressed, read_scheme, strategy_of
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.schemes import Method, Scheme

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


def _read_inputs(arguments: Setting) -> dict[str, Any] | None:
    """As `Compressed.with_inputs` takes them."""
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
    static, symmetric = not is_local and not dynamic.flag(False), arguments["symmetric"].flag(True)
    return {"kind": name, "group": group, "static": static, "per_tensor": strategy == "tensor", "symmetric": symmetric}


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


class CompressedTensors(Method):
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
            inputs = _read_inputs(group["input_activations"])
            group["output_activations"].refuse_unknown(ARGUMENTS)  # bitmill leaves outputs unrounded
            if group["weights"]:  # others quantize only the KV cache or attention
                label = group["format"] or settings.get("format")
                scheme = read_scheme(group["weights"], label, settings.get("version"))
                self._groups.append((_Targets(group["targets"]), scheme.with_inputs(**inputs) if inputs else scheme))
        self.expects_layers = bool(self._groups)

    def __call__(self, module: Module) -> LayerReader:
        stack = module.expert.stack if module.expert else None
        if self._ignore.names(module.name, stack) is not None:
            raise module.fault(f"is quantized, but ignore in {self._file} leaves it out; mend that")
        # With one group there is no doubt, even if modules were renamed on saving or have a class of their own.
        schemes = [self._groups[0][1]] if len(self._groups) == 1 else self._best_schemes(module.name, stack)
        if not schemes:
            raise module.fault(f"is quantized, but no targets of config_groups in {self._file} name it; mend that")
        # Writers break ties in different ways, so among equal matches the tensors choose.
        return module.first_that_fits(scheme.read for scheme in schemes)

    def expected(self, name: str) -> Scheme | None:
        return next(iter(self._best_schemes(name, None)), None) if self._ignore.names(name, None) is None else None

    def _best_schemes(self, name: str, stack: str | None) -> list[Compressed]:
        ranks = [(targets.names(name, stack), scheme) for targets, scheme in self._groups]
        best = min((rank for rank, _ in ranks if rank is not None), default=None)
        return [scheme for rank, scheme in ranks if rank is not None and rank == best]

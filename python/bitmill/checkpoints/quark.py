"""AMD Quark's exports of FP8, MXFP8, MXFP4 and NVFP4."""

import fnmatch
from collections.abc import Callable

from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.floats import Block
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.schemes import Method, Scheme

_KEYS = (
    *("global_quant_config", "layer_type_quant_config", "layer_quant_config", "exclude", "algo_config", "export"),
    *("quant_mode", "pack_method", "kv_cache_quant_config", "kv_cache_post_rope", "softmax_quant_spec"),
)
_EXPORT_KEYS = ("weight_format", "pack_method", "weight_merge_groups", "kv_cache_group", "min_kv_scale")
_LAYER_KEYS = ("weight", "bias", "input_tensors", "output_tensors", "target_device")
_TENSOR_KEYS = (
    *("dtype", "qscheme", "ch_axis", "axis", "group_size", "block_size", "is_dynamic", "dynamic", "symmetric"),
    *("scale_type", "scale_format", "is_scale_quant", "mx_element_dtype", "zero_point_type"),
    *("round_method", "scale_calculation_mode", "observer_cls", "enable_buffer_reuse", "max_input_numel"),
)
# These leave their whole result in the stored tensors, a rotation only if no part of it is online.
_ALGORITHMS = ("awq", "smooth", "autosmoothquant", "gptq", "gptaq", "qronos", "autoround", "rotation", "quarot")
_ALGORITHM_KEYS = (
    *("name", "scaling_layers", "model_decoder_layers", "inside_layer_modules", "alpha", "beta", "scale_clamp_min"),
    *("compute_scale_loss", "block_size", "damp_percent", "desc_act", "static_groups", "true_sequential"),
    *("iters", "lr", "enable_minmax_tuning", "minmax_lr", "batch_size", "num_attention_heads", "num_key_value_heads"),
    *("r1", "r2", "random", "random_r1", "random_r2", "rotation_size", "trainable", "train_smooth"),
    *("smooth_positions", "backbone", "v_proj", "o_proj", "self_attn", "mlp", "optimized_rotation_path"),
)
_ONLINE_KEYS = ("online_r1_rotation", "r3", "r4", "online_config", "online_had", "online-had")
_SCALES = ("weight_scale", "weight_scale_inv", "scale")  # layers that came quantized may keep their names


def check_export(export: Setting) -> None:
    """Quark also writes this under the "fp8" and "awq" labels."""
    export.refuse_unknown(_EXPORT_KEYS)
    export["weight_format"].choice(("real_quantized",), "real_quantized")


def _items(setting: Setting) -> list[Setting]:
    """One object may stand for a list of them."""
    return [setting] if isinstance(setting.value, dict) else setting.items()


def _check_algorithm(algorithm: Setting) -> None:
    name = algorithm["name"].choice(_ALGORITHMS)
    for key in _ONLINE_KEYS:
        is_default = name == "quarot" and key in ("r3", "r4") and not algorithm[key] and not algorithm["online_had"]
        if is_default or not algorithm[key].is_off:
            raise (algorithm["name"] if is_default else algorithm[key]).unsupported("no online rotations")
    algorithm.refuse_unknown(_ALGORITHM_KEYS)


def _stages(setting: Setting) -> list[Setting]:
    """A second stage quantizes the scales of the first, or its codes."""
    stages = _items(setting)
    for stage in stages:
        stage.refuse_unknown(_TENSOR_KEYS)
    return stages


def _sharing(stage: Setting) -> str:
    usual = "per_group" if stage["group_size"] else "per_tensor"
    return stage["qscheme"].choice(("per_tensor", "per_channel", "per_group", "per_block"), usual)


def _block(weight: Setting) -> Block:
    sharing = _sharing(weight)
    if sharing == "per_tensor":
        return "tensor"
    if sharing == "per_block":
        return weight["block_size"].block()
    axis, axes = weight["ch_axis"] or weight["axis"], (0, -2) if sharing == "per_channel" else (1, -1)
    if axis.integer(axes[0]) not in axes:
        raise axis.unsupported("a scale for each output, or for each group of its inputs")
    return "channel" if sharing == "per_channel" else (1, weight["group_size"].positive())


def _activations(stages: list[Setting]) -> str | None:
    if not stages:
        return None
    kind, sharing = stages[0]["dtype"].word("fp8_e4m3"), _sharing(stages[0])
    group = stages[0]["group_size"].integer(0) if sharing == "per_group" else 0
    if kind == "fp4":
        return "nvfp4" if group == 16 else "mxfp4"
    if kind != "fp8_e4m3":
        return None if kind in ("bfloat16", "float16") else kind
    if (stages[0]["is_dynamic"] or stages[0]["dynamic"]).flag(False):
        return f"fp8-g{group}" if group else "fp8-token"
    return "fp8" if sharing == "per_tensor" else f"fp8-static-{sharing.removeprefix('per_')}"


def _scheme(layer: Setting) -> Scheme | None:
    """None if its weight is left dense."""
    layer.refuse_unknown(_LAYER_KEYS)
    activations, stages = _activations(_stages(layer["input_tensors"])), _stages(layer["weight"])
    _stages(layer["output_tensors"])  # these are for a KV cache, or lose precision on purpose
    if not stages or stages[0]["dtype"].word() in ("bfloat16", "float16"):
        return None
    if layer["bias"]:
        raise layer["bias"].unsupported("biases that are not quantized")
    weight, *later = stages
    kind, block = weight["dtype"].choice(("fp8_e4m3", "fp4")), _block(weight)
    form = weight["scale_format"].choice(("float32", "e4m3", "e8m0"), "e8m0" if block == (1, 32) else "float32")
    basis = f"Quark's {kind} {_sharing(weight)} (from {layer.path} in {layer.file})"
    if not later and kind == "fp8_e4m3":
        return Scheme("fp8", block, activations, basis, _SCALES, float_scales=None)
    if not later and (block, form) == ((1, 32), "e8m0"):
        return Scheme("mxfp4", block, activations, basis, _SCALES)
    scaling = [(each["dtype"].word(), _sharing(each), each["is_scale_quant"].flag(True)) for each in later]
    if (kind, block, scaling) == ("fp4", (1, 16), [("fp8_e4m3", "per_tensor", True)]) and form != "e8m0":
        return Scheme("nvfp4", block, activations, basis)
    raise layer["weight"].unsupported("FP8, MXFP8, MXFP4 or NVFP4")


def _matcher(setting: Setting, text: str) -> Callable[[str], object]:
    """Quark's own patterns are a shell's. Its exports for vLLM may have regular expressions too."""
    return setting.pattern(text[3:] if text.startswith("re:") else fnmatch.translate(text)).match


class Quark(Method):
    def __init__(self, settings: Settings) -> None:
        settings.refuse_unknown(_KEYS)
        for export in settings.all("export"):
            check_export(export)
        for algorithms in settings.all("algo_config"):
            for algorithm in _items(algorithms):
                _check_algorithm(algorithm)
        exclude, layers = settings.get("exclude"), settings.get("layer_quant_config")
        self._file = settings.sections[0].file
        self._usual = _scheme(settings.get("layer_type_quant_config")["linear"] or settings.get("global_quant_config"))
        rules = [(exclude, text, None) for text in exclude.texts()]
        # Many entries say the same, and each kind is read once.
        kinds = {repr(layer.value): layer for layer in reversed(layers.entries().values())}
        schemes = {kind: _scheme(layer) for kind, layer in kinds.items()}
        named = [(layers, text, schemes[repr(layer.value)]) for text, layer in layers.entries().items()]
        # Most are plain names, of which there may be tens of thousands.
        self._plain: dict[str, tuple[int, Scheme | None]] = {}
        self._patterns = []
        for place, (setting, text, scheme) in enumerate([*rules, *named]):
            if text.startswith("re:") or set(text) & set("*?["):
                self._patterns.append((place, _matcher(setting, text), scheme))
            else:
                self._plain.setdefault(text, (place, scheme))
        self.expects_layers = bool(self._usual or any(schemes.values()))

    def expected(self, name: str, *aliases: str) -> Scheme | None:
        """`exclude` wins, then the first entry of layer_quant_config that matches."""
        names = name, *aliases
        hits = [self._plain[each] for each in names if each in self._plain]
        hits += [(place, scheme) for place, match, scheme in self._patterns if any(map(match, names))]
        return min(hits, key=lambda hit: hit[0])[1] if hits else self._usual

    def __call__(self, module: Module) -> LayerReader:
        if (scheme := self.expected(module.name, *([module.expert.stack] if module.expert else []))) is None:
            raise module.fault(f"is quantized, but {self._file} excludes it or gives its weight no dtype; mend that")
        return scheme.read(module)

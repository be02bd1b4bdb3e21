"""GPTQ and AWQ: which scheme a module has."""

from dataclasses import replace

from bitmill.checkpoints import gptq_keys
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.gptq_weights import Packed
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.quark import check_export
from bitmill.checkpoints.schemes import Method, Scheme, groups_of, integer_codes

_SCHEME_KEYS = {"bits", "w_bit", "group_size", "q_group_size", "sym", "zero_point", "static_groups"}
_SCHEME_KEYS |= {*gptq_keys.ACT_ORDER}
# These hold for the whole checkpoint: GPTQModel does not apply an entry of `dynamic` that changes one.
_STORAGE_KEYS = ("checkpoint_format", "format", "version", "pack_dtype", "quant_method", "method")
_KNOWN = gptq_keys.COMMON | _SCHEME_KEYS
_KNOWN |= {*_STORAGE_KEYS, "activation", "compatible_with_autogptq", "dynamic", "export", "pack_method"}
_ACTIVATION_MODES = {"w4afp8": "fp8", "w4a_nvfp4": "nvfp4"}  # GPTQModel's


def _gptq_format(settings: Settings) -> str:
    if order := settings.get("pack_method", "export"):
        raise order.unsupported("GPTQ's own packing")
    if (marlin := settings.get("is_marlin_format")).flag(False):
        raise marlin.unsupported("the gptq, gptq_v2 or gptq_p format")
    labels = settings.all("checkpoint_format", "format")
    formats = [label.choice(("gptq", "gptq_v2", "gptq_p")) for label in labels]
    for label, format in zip(labels, formats, strict=True):
        if format != formats[0]:  # the tensors cannot settle this
            raise labels[0].fault(f", but in {label.file} {label}; mend the one that is wrong")
    for version in settings.all("version"):
        version.choice(("gptq",))
        if not labels and not settings.get("compatible_with_autogptq").flag(False):
            raise version.fault(
                ', which means GPTQ v2 to QLLM and v1 to GPTQModel; set "checkpoint_format" to "gptq_v2" or "gptq"'
            )
    return formats[0] if formats else "gptq"


def _gptq_layout(settings: Settings, bits: int) -> str:
    format = _gptq_format(settings)
    quantizers = [meta["quantizer"] for meta in gptq_keys.metas(settings)]
    written = next((found for each in quantizers if (found := each.release("gptqmodel:"))), (0, 0))
    if format == "gptq_p":
        return "gptq-planar" if 32 % bits else "gptq-v2"
    if written >= (0, 9) and bits in (5, 6, 7):
        raise settings.get("bits").fault(
            f", which GPTQModel stores only in the format gptq_p, but the format is {format}; mend the wrong one"
        )
    if format == "gptq_v2":
        return "gptq-v2"
    if bits == 3 and (6, 0) < written < (7, 0) and not settings.get("sym").flag(False):
        raise quantizers[0].fault(", when GPTQModel was changing how it stores 3-bit zero points; quantize again")
    if written >= (0, 9):
        return "gptq-masked" if bits == 3 and written >= (7, 0) else "gptqmodel"
    if settings.get("autoround_version"):
        return gptq_keys.autoround_layout(settings, bits)
    return "gptq-masked" if settings.get("compatible_with_autogptq").flag(False) else "gptq"


def _gptq_scheme(settings: Settings, overrides: Setting) -> Packed:
    bits, size = settings.get("bits", "w_bit"), settings.get("group_size", "q_group_size")
    codes, layout = integer_codes(bits), _gptq_layout(settings, bits.integer())
    # Unless the config promises otherwise, the zero points are kept, which is right whatever they are.
    symmetric, act_order = settings.get("sym").flag(False), gptq_keys.act_order(settings, overrides)
    return Packed(codes, groups_of(size), symmetric=symmetric, act_order=act_order, layout=layout, file=size.file)


def _awq_scheme(settings: Settings, overrides: Setting) -> Packed:
    for label in settings.all("version", "format", "checkpoint_format"):
        label.choice(("gemm",))
    if (backend := settings.get("backend")).word("").replace("_", "-") == "llm-awq":
        raise backend.unsupported("AutoAWQ's gemm layout")
    if (bits := settings.get("bits", "w_bit")).integer(4) != 4:
        raise bits.unsupported("4 bits")
    # transformers gives every AWQ config a "sym" that is true, so only an override's counts.
    symmetric = overrides["sym"].flag(not settings.get("zero_point").flag(True))
    size = settings.get("group_size", "q_group_size")
    check_export(export := settings.get("export"))
    orders = Settings(*settings.sections, export).all("pack_method")  # only Quark writes it
    for order in orders:
        order.choice(("reorder",))
    return Packed(
        "int4", groups_of(size), symmetric=symmetric, layout="awq", file=size.file, may_be_signed=bool(orders)
    )


def _activations(settings: Settings) -> str | None:
    """How the producer would quantize them, which bitmill leaves undone."""
    if not (activation := settings.get("activation")).is_off:
        if not isinstance(activation.value, str):
            activation.refuse_unknown(("mode", "recipe", "attention", "mlp", "global_scales"))
            activation = activation["mode"]
        return _ACTIVATION_MODES[activation.choice(_ACTIVATION_MODES)]
    return gptq_keys.activation_type(settings)


class Gptq(Method):
    _read_scheme = staticmethod(_gptq_scheme)
    _defaults: tuple[str, ...] = ("gptq", "int32")  # of the storage keys
    _packings = ("auto_round:auto_gptq", "auto_gptq")  # AutoRound's files keep theirs when given this label

    def __init__(self, settings: Settings) -> None:
        for words in settings.all("pack_dtype"):
            if words.word().removeprefix("torch.") != "int32":
                raise words.unsupported("int32")
        for kind in settings.all("data_type"):
            kind.choice(gptq_keys.INTEGER_TYPES)
        for packing in settings.all("packing_format"):
            packing.choice(self._packings)
        self._settings, self._dynamic = settings, gptq_keys.Dynamic(settings.get("dynamic"))
        usual = self._read_scheme(settings, self._dynamic.none)
        settings.refuse_unknown(_KNOWN)
        gptq_keys.check_records(settings)
        self._asked = _activations(settings)
        # By the entry of `dynamic`, read when a layer needs it, so that an unused one may be anything.
        self._schemes = {self._dynamic.none.path: usual}

    def __call__(self, module: Module) -> LayerReader:
        if (scheme := self._scheme_of(module.name)) is None:
            raise self._dynamic.left_out(module)
        return replace(scheme, asked=self._asked).read(module)

    def expected(self, name: str) -> Scheme | None:
        is_dense_head = name.endswith("lm_head") and not self._settings.get("lm_head").flag(False)
        return None if is_dense_head else self._scheme_of(name)

    def _scheme_of(self, name: str) -> Scheme | None:
        if (overrides := self._dynamic.overrides(name)) is None:
            return None
        if overrides.path not in self._schemes:
            self._check(overrides)
            self._schemes[overrides.path] = self._read_scheme(Settings(overrides, *self._settings.sections), overrides)
        return self._schemes[overrides.path]

    def _check(self, overrides: Setting) -> None:
        Settings(overrides).refuse_unknown({*_SCHEME_KEYS, *_STORAGE_KEYS, *gptq_keys.CALIBRATION, *gptq_keys.CLIPPING})
        usual = {*self._defaults, *(each.word() for each in self._settings.all(*_STORAGE_KEYS))}
        for setting in Settings(overrides).all(*_STORAGE_KEYS):
            if setting.word().removeprefix("torch.") not in usual:
                raise setting.unsupported("the same format and type of words in all its layers")


class Awq(Gptq):
    _read_scheme = staticmethod(_awq_scheme)
    _defaults = ("awq", "gemm", "int32")
    _packings = ("auto_round:auto_awq", "auto_awq")

"""Checkpoints whose quant_method is "fp8" or "mxfp8", from any producer. Their experts may be FP4."""

import re
from dataclasses import replace

from bitmill._codes import cdiv
from bitmill.checkpoints import floats, gptq_keys
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.labels import model_types, parts_of
from bitmill.checkpoints.modelopt import ModelOpt
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.quark import check_export
from bitmill.checkpoints.schemes import Method, Scheme, has_input_scale, multiplying
from bitmill.checkpoints.tensor_file import Stored

_E4M3_NAMES = ("fp8", "e4m3fn", "float8_e4m3", "float8_e4m3fn", "e4m3", "float-quantized")
_MX_BLOCK = (1, 32)
_EXPERT_TYPE_KEYS = ("expert_dtype", "store_dtype", "routed_experts_quant_method")
_ROUTED_EXPERT = re.compile(r"(^|\.)(experts|moe)\.(.*\.)?\d+(\.|$)")
# What GPTQModel writes for the whole model, and may override for some layers.
_LAYER_KEYS = {
    *("fmt", "format", "checkpoint_format", "bits", "group_size", "sym", "desc_act"),
    *("weight_block_size", "weight_scale_method", "weight_scale_semantics"),
}
_KEYS = {
    *_LAYER_KEYS,
    *("activation_scheme", "scale_fmt", "use_mxfp8", "weight_per_tensor", "act_per_tensor", "weight_dtype"),
    *("is_checkpoint_fp8_serialized", "is_checkpoint_mxfp8_serialized", "export"),
    # Experts of 4 bits.
    *_EXPERT_TYPE_KEYS,
    *("mxfp4_block_size", "moe_quant_algo", "moe_quant_format", "moe_group_size"),
    # DeepSeek's Engram tables, which are no linear layers.
    *("engram_embed_quant", "engram_embed_layers", "engram_embed_block_size", "engram_embed_scale_dtype"),
    # GPTQModel and AutoRound, which write the same records as for integers.
    *gptq_keys.COMMON,
    *("dynamic", "pack_dtype"),
}


def _is_gptqmodel(settings: Settings) -> bool:
    is_named = any("gptqmodel" in str(quantizer.value).lower() for quantizer in settings.all("quantizer"))
    return is_named or bool(settings.all("weight_scale_semantics", "weight_scale_method"))


def _dividing(settings: Settings) -> Scheme:
    """GPTQModel's weights are codes / weight_scale_inv, and only its weights are quantized."""
    settings.get("weight_scale_semantics").choice(("inverse",), "inverse")
    size = settings.get("weight_block_size")
    method = settings.get("weight_scale_method").choice(("tensor", "row", "block"), "block" if size else "row")
    block = size.block() if method == "block" else "channel" if method == "row" else "tensor"
    basis = f"GPTQModel's FP8 with a scale per {method} (from {size.file})"
    return Scheme("fp8", block, None, basis, ("weight_scale_inv",), divides=True)


def _check_codes(settings: Settings) -> None:
    for label in settings.all("fmt", "format", "checkpoint_format", "weight_dtype"):
        if label.word() not in _E4M3_NAMES:
            raise label.unsupported("E4M3 (float8_e4m3fn)")
    for bits in settings.all("bits"):
        if bits.integer() != 8:
            raise bits.unsupported("FP8 of 8 bits")


class _Experts:
    """The experts that the settings say have 4 bits. Those that are stored as FP8 all the same are read as that."""

    def __init__(self, settings: Settings, config: Setting) -> None:
        labels = [*settings.all(*_EXPERT_TYPE_KEYS), *Settings(*parts_of(config)).all("expert_dtype")]
        kinds = [label.choice(("bf16", "bfloat16", "fp8", "mxfp8", "fp4", "mxfp4", "nvfp4")) for label in labels]
        # DeepSeek-V4's first releases name no type.
        is_default = not labels and any(kind.startswith("deepseek_v4") for kind in model_types(config))
        file = settings.sections[0].file
        self._mxfp4 = self._nvfp4 = None
        if is_default or any(kind.endswith("fp4") for kind in kinds):
            if (size := settings.get("mxfp4_block_size")).integer(32) != 32:
                raise size.unsupported("MXFP4 in groups of 32")
            scales = ("weight_scale", "weight_scale_inv", "scale")
            self._mxfp4 = Scheme("mxfp4", asked="mxfp8", basis=f"an MXFP4 expert (from {file})", scales=scales)
        if algorithm := settings.get("moe_quant_algo"):
            activations = "nvfp4" if algorithm.choice(("nvfp4", "w4a16_nvfp4")) == "nvfp4" else None
            self._nvfp4 = Scheme("nvfp4", asked=activations, basis=f"an NVFP4 expert (from {file})")
            if (size := settings.get("moe_group_size", "group_size")).integer(16) != 16:
                raise size.unsupported("NVFP4 in groups of 16")
        layout = settings.get("moe_quant_format")
        self._is_compressed = bool(layout and layout.choice(("nvfp4-pack-quantized",)))

    def expected(self, name: str) -> Scheme | None:
        return (self._nvfp4 or self._mxfp4) if _ROUTED_EXPERT.search(name) else None

    def read(self, module: Module) -> LayerReader | None:
        if self._nvfp4 and self._is_compressed and "weight_packed" in module.tensors:
            module.basis = self._nvfp4.basis
            packing = floats.nvfp4(module, "weight_packed", "weight_global_scale", divides=True)
            return module.finish(packing, None, self._nvfp4.asked, "input_global_scale")
        if self._nvfp4 and "weight_scale_2" in module.tensors:
            return self._nvfp4.read(module)
        weight = module.tensors.get("weight")
        if self._mxfp4 and weight and weight.dtype in ("int8", "uint8") and (module.expert or "expert" in module.name):
            return self._mxfp4.read(module)
        return None


class Fp8(Method):
    def __init__(self, settings: Settings, config: Setting, *, microscaled: bool = False) -> None:
        # ModelOpt adds its settings to those of an FP8 model when it quantizes some layers further.
        self._modelopt = ModelOpt(settings, _KEYS) if settings.get("quant_algo") else None
        if self._modelopt is None:
            settings.refuse_unknown(_KEYS)
        gptq_keys.check_records(settings)
        _check_codes(settings)
        check_export(settings.get("export"))
        for key in ("weight_scale_semantics", "weight_scale_method", "weight_block_size", "activation_scheme"):
            settings.agreed(key)
        if form := settings.get("scale_fmt"):
            form.choice(("float", "float32", "fp32", "e8m0", "ue8m0"))
        self._settings, self._experts = settings, _Experts(settings, config)
        self._is_mx = microscaled or settings.get("use_mxfp8").flag(False)
        self._names_inputs = bool(settings.get("activation_scheme"))
        self._usual = self._scheme(settings)
        self._dynamic = gptq_keys.Dynamic(settings.get("dynamic"))
        # MiMo joins q, k and v for each KV head, and quantizes each such part alone.
        fused = [part for part in parts_of(config) if part["attention_projection_layout"].value == "fused_qkv"]
        self._qkv_ranks = max(fused[0]["num_key_value_heads"].integer(1), 1) if fused else 1

    def _scheme(self, settings: Settings) -> Scheme:
        if _is_gptqmodel(recorded := Settings(*settings.sections, *gptq_keys.metas(settings))):
            return _dividing(recorded)
        size = settings.get("weight_block_size")
        if self._is_mx and size and size.block() != _MX_BLOCK:
            raise size.fault(f", but MXFP8 has {list(_MX_BLOCK)}; mend the one that is wrong")
        block = size.block() if size else _MX_BLOCK if self._is_mx else "tensor"
        inputs = settings.get("activation_scheme").choice(("dynamic", "static"), "dynamic")
        blocks = "no weight_block_size" if block == "tensor" else f"weight_block_size {list(block)}"
        return multiplying(block, inputs == "static", f"{inputs} FP8 with {blocks} (from {size.file})")

    def _scheme_of(self, name: str) -> Scheme | None:
        """None if GPTQModel's `dynamic` leaves the layer out."""
        if (overrides := self._dynamic.overrides(name)) is None:
            return None
        if not overrides:
            return self._usual
        overrides.refuse_unknown({*_LAYER_KEYS, *gptq_keys.CALIBRATION, *gptq_keys.CLIPPING})
        _check_codes(Settings(overrides))
        return self._scheme(Settings(overrides, *self._settings.sections))

    def expected(self, name: str) -> Scheme | None:
        return self._experts.expected(name) or self._scheme_of(name)

    def __call__(self, module: Module) -> LayerReader:
        if expert := self._experts.read(module):
            return expert
        if self._modelopt and "weight_scale_2" in module.tensors:
            return self._modelopt(module)
        if (scheme := self._scheme_of(module.name)) is None:
            raise self._dynamic.left_out(module)
        if not (self._names_inputs or scheme.divides) and has_input_scale(module):
            scheme = replace(scheme, asked="fp8")
        weight, scales = module.tensors.get("weight"), module.tensors.get(module.suffix(*scheme.scales))
        if weight and scales and len(weight.shape) == 2:
            rows = weight.shape[0]
            if not isinstance(scheme.block, str):
                self._refuse_presharded(module.name, rows, scheme.block[0], scales)
            elif not self._settings.get("weight_scale_method") and scales.size in (1, rows):
                scheme = replace(scheme, block="tensor" if scales.size == 1 else "channel")  # only the scales tell
        return scheme.read(module)

    def _refuse_presharded(self, name: str, rows: int, side: int, scales: Stored) -> None:
        """With few ranks, such scales can have the very shape of ordinary ones."""
        ranks = self._qkv_ranks if name.endswith("qkv_proj") else 1
        if ranks > 1 and rows // ranks % side and scales.shape[:1] == (ranks * cdiv(rows // ranks, side),):
            raise floats.presharded(scales, ranks)

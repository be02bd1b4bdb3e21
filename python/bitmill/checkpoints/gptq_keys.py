"""The settings that the writers of GPTQ, AWQ and AutoRound checkpoints leave in them.

The tensors say which modules are quantized and hold all that calibration found, so neither needs to be read.
"""

import re

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.module import Module

# fmt: off
# How the weights were found. GPTQModel keeps most of its own under `meta`, which it does not read for inference.
CALIBRATION = {
    # AutoGPTQ, optimum and transformers
    "act_group_aware", "batch_size", "cache_block_outputs", "damp_percent", "dataset", "hyb_act", "model_seqlen",
    "pad_token_id", "tokenizer", "true_sequential",
    # GPTQModel. Its "v2" is an algorithm.
    "auto_forward_data_parallel", "calibration_data_device", "damp_auto_increment", "device", "failsafe", "fallback",
    "foem", "gc_mode", "gptaq", "gptaq_alpha", "gptaq_memory_device", "hessian", "mock_quantization", "moe", "mse",
    "offload_to_disk", "offload_to_disk_path", "pack_impl", "parallel_packing", "v2", "v2_alpha", "v2_memory_device",
    "vram_strategy", "wait_for_submodule_finalizers",
    # AutoRound, in all its exports
    "amp", "enable_alg_ext", "enable_full_range", "enable_minmax_tuning", "enable_norm_bias_tuning",
    "enable_quanted_input", "enable_torch_compile", "gradient_accumulate_steps", "iters", "low_gpu_mem_usage", "lr",
    "minmax_lr", "model_free", "n_samples", "nblocks", "nsamples", "scale_dtype", "seed", "seqlen", "train_bs",
    "use_quant_input",
}
_MODULES = {
    "block_name_to_quantize", "module_name_preceding_first_block", "modules_in_block_to_quantize", "quant_block_list",
    "supported_types", "to_quant_block_names",
}
# Which kernels another library is to run, and what it does with the KV cache.
_ENGINES = {
    "backend", "disable_exllama", "disable_exllamav2", "do_fuse", "exllama_config", "fuse_max_seq_len",
    "max_input_length", "modules_to_fuse", "runtime_format", "static_attention_dtype", "static_attention_granularity",
    "static_kv_dtype", "static_kv_granularity", "target_backend", "use_cuda_fp16", "use_exllama", "vllm_backend",
}
_ORIGIN = {"autoround_version", "model_file_base_name", "model_name_or_path"}
# fmt: on
_ACTIVATIONS = {"act_bits", "act_data_type", "act_dynamic", "act_group_size", "act_sym"}
AUTOROUND_SCHEME = {"bits", "group_size", "sym", "data_type", *_ACTIVATIONS}
# Under any of these producers' labels. The last three are for `check_records`.
COMMON = CALIBRATION | _MODULES | _ENGINES | _ORIGIN | AUTOROUND_SCHEME
COMMON |= {"desc_act", "packing_format", "meta", "spinquant_config", "extra_config"}
CLIPPING = {"smooth", "smoother"}  # GPTQModel's smoothing only clips weights before they are rounded
ACT_ORDER = ("desc_act", "act_order", "actorder")
INTEGER_TYPES = ("int", "int_sym", "int_asym")  # of its data_type


def activation_type(settings: Settings) -> str | None:
    """What AutoRound rounds activations to, by the name that `LayerInfo` gives it."""
    if (bits := settings.get("act_bits").integer(16)) >= 16:
        return None
    kind = settings.get("act_data_type", "data_type").word("int")
    family = next((name for name in ("mx_fp", "mx_int", "nv_fp", "nvfp", "fp") if name in kind), "int")
    return f"{family.replace('_', '')}{bits}"


def autoround_layout(settings: Settings, bits: int) -> str:
    """How AutoRound stores GPTQ v1, under its own label or GPTQ's."""
    if bits in (5, 6, 7):
        return "gptq-masked"
    # From 0.7 on it adds up the fields of a word, so that a zero point of 0 borrows from the next.
    borrows = bits != 3 and (settings.get("autoround_version").release() or (0, 0)) >= (0, 7)
    return "gptqmodel" if borrows else "gptq"


def metas(settings: Settings) -> list[Setting]:
    return [meta for meta in settings.all("meta") if isinstance(meta.value, dict)]


def act_order(settings: Settings, *overrides: Setting) -> str:
    """One file that says so is enough, since config.json is often a later copy of the side file with defaults."""
    own, shared = Settings(*overrides), Settings(*settings.sections, *metas(settings))
    said = own.all(*ACT_ORDER) or settings.all(*ACT_ORDER)
    static = own.all("static_groups") or shared.all("static_groups")
    if static and all(flag.flag(False) for flag in static):
        return ""
    return next((f"{flag} in {flag.file}" for flag in said if flag.flag(False)), "")


def _rotates_at_run_time(spin: Setting) -> bool:
    """Of SpinQuant's four rotations, the second is always in the weights, and the first may be."""
    on = [spin[key].flag(True) for key in ("r1", "online_r1_rotation", "r3", "r4")]
    return (on[0] and on[1]) or on[2] or on[3]


def check_records(settings: Settings) -> None:
    """Of the objects that these producers write under any label: `meta` and `spinquant_config` are free-form."""
    for meta in metas(settings):
        meta.refuse_work_at_run_time({*CLIPPING, "spinquant_config"})
    for spin in Settings(*settings.sections, *metas(settings)).all("spinquant_config"):
        if not spin.is_off and _rotates_at_run_time(spin):
            raise spin.unsupported("no rotations of activations at run time")
    for extra in settings.all("extra_config"):
        for overrides in extra.entries().values():
            overrides.refuse_unknown(AUTOROUND_SCHEME | CALIBRATION)


class Dynamic:
    """GPTQModel's `dynamic`, which gives some modules settings of their own.

    Its keys are patterns for the start of a name. Those after "-:" leave modules out, and are tried first.
    """

    def __init__(self, setting: Setting) -> None:
        self.none = Setting(setting.file, setting.path, None)
        entries = sorted(setting.entries().items(), key=lambda entry: not entry[0].startswith("-:"))
        self._entries = [(key, setting.pattern(re.sub(r"^[-+]:", "", key)), value) for key, value in entries]

    def overrides(self, name: str) -> Setting | None:
        """None for a module that is left out, and `none` for one that has the usual settings."""
        key, overrides = self._entry(name)
        return None if key.startswith("-:") or overrides.value is False else overrides

    def left_out(self, module: Module) -> CheckpointError:
        key, _ = self._entry(module.name)
        return module.fault(f"is quantized, but dynamic in {self.none.file} leaves it out by {key!r}; mend that")

    def _entry(self, name: str) -> tuple[str, Setting]:
        return next(((key, value) for key, pattern, value in self._entries if pattern.match(name)), ("", self.none))

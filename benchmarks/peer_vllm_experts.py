"""vLLM's own layer of experts with one back end forced, on the weights of a Block."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

import bitmill
from expert_block import Block, Model, alternate
from peer_vllm import GROUP, checkpoint_tensors, vllm

BACK_ENDS = "marlin", "humming", "triton", "deep_gemm"


def compressed_tensors(layout: str, **weights: object) -> dict[str, Any]:
    group = {"targets": ["Linear"], "weights": {"num_bits": 4, **weights}}
    return {"quant_method": "compressed-tensors", "format": layout, "config_groups": {"group_0": group}}


INT4 = partial(compressed_tensors, "pack-quantized", type="int", strategy="group", group_size=GROUP)
# What a checkpoint has as its quantization_config.
CONFIGS: dict[str, dict[str, Any]] = {
    "int4-g128": INT4(symmetric=True),
    "int4-g128-zeros": INT4(symmetric=False),
    "nvfp4": compressed_tensors("nvfp4-pack-quantized", type="float", strategy="tensor_group", group_size=16),
    "mxfp4": {"quant_method": "mxfp4"},
    "fp8-block": {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": [GROUP, GROUP]},
}
AWQ = {"quant_method": "auto_awq", "bits": 4, "group_size": GROUP, "zero_point": True}


def takes(back_end: str, model: Model, format: str, m: int) -> bool:
    if back_end == "deep_gemm":  # elsewhere vLLM runs Triton in its place
        return format == "fp8-block" and model.inner > 512 and m >= 128
    if back_end == "triton" and format.endswith("fp4"):
        return format == model.gpt_oss_format
    return format in CONFIGS


@cache
def start(device: torch.device) -> None:
    """One rank, which meets itself in a file."""
    distributed = vllm("distributed")
    distributed.init_distributed_environment(1, 0, Path(tempfile.mkdtemp(), "store").as_uri(), 0, "gloo")
    distributed.ensure_model_parallel_initialized(1, 1)
    vllm("v1.worker.workspace").init_workspace_manager(device)
    if device.type == "cuda":  # Marlin has locks for each stream, so warm-up and capture must share one
        torch.cuda.synchronize()
        torch.cuda.set_stream(torch.cuda.Stream())


def awq_tensors(weight: bitmill.Weight, device: torch.device) -> dict[str, Tensor]:
    """K comes first, and a word holds eight outputs: the even ones and then the odd ones."""

    def words(values: Tensor) -> Tensor:
        ordered = values.t().unflatten(1, (-1, 4, 2)).transpose(2, 3).flatten(1)
        return (ordered[:, ::2] | ordered[:, 1::2] << 4).contiguous().view(torch.int32)

    tensors = checkpoint_tensors(weight, device)
    pairs, zeros = tensors["weight_packed"].view(torch.uint8), torch.from_numpy(weight.unpack().zeros).to(device)
    codes = torch.stack([pairs & 15, pairs >> 4], 2).flatten(1)
    return {"qweight": words(codes), "qzeros": words(zeros), "scales": tensors["weight_scale"].t().contiguous()}


def load(layer: Any, block: Block, tensors_of: Callable[..., dict[str, Tensor]]) -> None:
    """Fills the first expert through vLLM's loaders, and copies it to the others. Padding is zero."""
    parameters = dict(layer.named_parameters())
    for name, parameter in parameters.items():
        parameter.data.fill_(1 if "input" in name else 0)
    gate, up, down = (tensors_of(weight, block.gamma.device) for weight in block.weights)
    shards = {"w1": gate, "w3": up, "w2": down}
    if block.is_gpt_oss:  # its checkpoint has whole stacks, in which the rows of gate and up alternate
        gate["bias"], up["bias"], down["bias"] = block.biases
        shards = {"w1": {name: alternate(gate[name], up[name]) for name in gate}, "w2": down}
    for shard, tensors in shards.items():
        for suffix, tensor in tensors.items():
            name = f"{'w2' if shard == 'w2' else 'w13'}_{suffix}"
            stored = tensor.expand(block.model.count, *tensor.shape) if block.is_gpt_oss else tensor
            parameters[name].weight_loader(parameters[name], stored, name, shard, 0)
    for parameter in parameters.values():
        parameter.data[1:] = parameter.data[0]


def spare_humming_other_sizes(experts: Any, rows: Sequence[int]) -> None:
    """It compiles a kernel for each range of rows. The timed ranges keep theirs, and the others borrow one."""
    for product in "w13", "w2":
        ranges = getattr(experts, f"{product}_tuning_config")
        timed = {low: tuning for low, high, tuning in ranges if any(low < count <= high for count in rows)}
        fewer = [(low, high, timed.get(low, timed[min(timed)])) for low, high, _ in ranges]
        setattr(experts, f"{product}_tuning_config_str", json.dumps(fewer))


class Peer:
    """Call it with the most tokens before any capture: vLLM's workspace moves when it grows."""

    def __init__(self, back_end: str, block: Block, ms: Sequence[int], quantizes_x: bool) -> None:
        model, device, configs = block.model, block.gamma.device, vllm("config")
        self._config = configs.VllmConfig(compilation_config=configs.CompilationConfig(mode=0, custom_ops=["all"]))
        self._config.kernel_config.moe_backend = back_end
        self._config.scheduler_config.max_num_batched_tokens = max(8192, *ms)
        stored = {"quant_method": "gpt_oss_mxfp4"} if block.is_gpt_oss else CONFIGS[block.format]
        if (back_end, block.format) == ("humming", "int4-g128-zeros"):  # it refuses compressed-tensors' zero points
            stored = AWQ
        if back_end == "humming" and quantizes_x:  # unless asked, it keeps x in 16 bits
            os.environ["VLLM_HUMMING_INPUT_QUANT_CONFIG"] = json.dumps({"dtype": "float8e4m3", "group_size": GROUP})
        # vLLM pads MXFP4 for itself. In other formats it wants whole groups, and so does Marlin in NVFP4.
        is_exact = block.format == "mxfp4" or (block.format, back_end) == ("nvfp4", "humming")
        hidden, inner = (size if is_exact else size + -size % GROUP for size in (model.hidden, model.inner))
        in_bf16 = vllm("utils.torch_utils").set_default_torch_dtype(torch.bfloat16)
        with torch.no_grad(), configs.set_current_vllm_config(self._config), in_bf16:
            start(device)
            kind = vllm("model_executor.layers.quantization").get_quantization_config(stored["quant_method"])
            with device:
                self._runner = vllm("model_executor.layers.fused_moe.layer").FusedMoEFactory(
                    *(model.count, model.top_k, hidden, inner),
                    quant_config=kind.from_config(dict(stored)),
                    prefix="model.layers.0.mlp.experts",
                    activation="swigluoai" if block.is_gpt_oss else "silu",
                    has_bias=block.is_gpt_oss,
                )
            layer = self._runner.routed_experts
            load(layer, block, awq_tensors if stored is AWQ else checkpoint_tensors)
            layer.quant_method.process_weights_after_loading(layer)
        if back_end == "humming":
            spare_humming_other_sizes(layer.quant_method.moe_kernel.fused_experts, [m * model.top_k for m in ms])

    def calls(self, x: Tensor, draws: Sequence[Tensor], weights: Tensor) -> list[Callable[[], Tensor]]:
        """Padding x stays outside the timed calls, which favours the peer."""
        layer, contexts = self._runner.routed_experts, vllm("forward_context")
        padded = torch.nn.functional.pad(x, (0, layer.moe_config.hidden_dim - x.shape[1]))
        in_config = partial(vllm("config").set_current_vllm_config, self._config)

        def call(forward: Callable[..., Tensor], *routing: Tensor) -> Tensor:
            with torch.no_grad(), in_config(), contexts.set_forward_context(None, self._config, num_tokens=len(x)):
                return forward(padded, *routing)[:, : x.shape[1]]

        if layer.quant_method.is_monolithic:  # it routes for itself, so it gets logits that lead to these ids
            logits = x.new_zeros(len(x), layer.global_num_experts)
            return [partial(call, layer.forward_monolithic, logits.scatter(1, ids.long(), 8.0)) for ids in draws]
        id_type = layer.quant_method.topk_indices_dtype or torch.int32
        return [partial(call, layer.forward_modular, weights, ids.to(id_type)) for ids in draws]

"""Measures peak memory while `bitmill.hf.from_pretrained` loads a generated GPTQ checkpoint of Llama 3.1 8B's shapes.

Needs torch and transformers, and 6 GB of disk at full size. On a GPU the peaks are those of torch's allocator, which
holds every weight. On the CPU the peak is the process's resident memory, less what it held before, and needs Linux.
"""

import argparse
import json
import multiprocessing
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file

import bitmill.hf

GROUP = 128
SIZES = {  # hidden, inner, layers, vocabulary
    "8b": (4096, 14336, 32, 128256),
    "1b": (2048, 8192, 16, 32000),
    "tiny": (512, 1024, 2, 1024),
}


def gptq_layer(name: str, n: int, k: int, act_order: bool) -> dict[str, torch.Tensor]:
    inputs = torch.randperm(k) if act_order else torch.arange(k)
    return {
        f"{name}.qweight": torch.randint(-(2**31), 2**31, (k // 8, n), dtype=torch.int32),
        f"{name}.qzeros": torch.full((k // GROUP, n // 8), 0x77777777, dtype=torch.int32),
        f"{name}.scales": ((1 + torch.rand(k // GROUP, n)) / 1000).half(),
        f"{name}.g_idx": (inputs // GROUP).int(),
    }


def shards(size: str, act_order: bool) -> Iterator[dict[str, torch.Tensor]]:
    hidden, inner, layers, vocabulary = SIZES[size]
    for name in ("model.embed_tokens.weight", "lm_head.weight"):
        yield {name: torch.empty(vocabulary, hidden, dtype=torch.bfloat16).uniform_(-0.03, 0.03)}
    yield {"model.norm.weight": torch.ones(hidden, dtype=torch.bfloat16)}
    shapes = {f"self_attn.{part}_proj": (hidden // 4 if part in "kv" else hidden, hidden) for part in "qkvo"}
    shapes |= {"mlp.gate_proj": (inner, hidden), "mlp.up_proj": (inner, hidden), "mlp.down_proj": (hidden, inner)}
    for index in range(layers):
        norms = (f"model.layers.{index}.{part}_layernorm.weight" for part in ("input", "post_attention"))
        tensors = {name: torch.ones(hidden, dtype=torch.bfloat16) for name in norms}
        for name, (n, k) in shapes.items():
            tensors |= gptq_layer(f"model.layers.{index}.{name}", n, k, act_order)
        yield tensors


def write_checkpoint(folder: Path, size: str, act_order: bool) -> None:
    hidden, inner, layers, vocabulary = SIZES[size]
    config = {
        "model_type": "llama",
        "dtype": "bfloat16",
        "hidden_size": hidden,
        "intermediate_size": inner,
        "num_hidden_layers": layers,
        "num_attention_heads": hidden // 128,
        "num_key_value_heads": hidden // 512,
        "vocab_size": vocabulary,
        "quantization_config": {"quant_method": "gptq", "bits": 4, "group_size": GROUP, "sym": True},
    }
    (folder / "config.json").write_text(json.dumps(config))
    files: dict[str, str] = {}
    for index, tensors in enumerate(shards(size, act_order)):
        save_file(tensors, folder / f"model-{index}.safetensors")
        files |= dict.fromkeys(tensors, f"model-{index}.safetensors")
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))


def resident_bytes(field: str) -> int | None:
    """None where the kernel does not say, as some containers' do not of the peak."""
    match = re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return None if match is None else 1024 * int(match[1])


def measure(folder: Path, device: str) -> None:
    size = sum(file.stat().st_size for file in folder.glob("*.safetensors"))
    model_class = transformers.LlamaForCausalLM  # its import is no part of the load
    before, start = resident_bytes("VmRSS"), time.perf_counter()
    model = bitmill.hf.from_pretrained(folder, device=device, model_class=model_class, verbose=False)
    seconds = time.perf_counter() - start
    figures = {"The model": model.get_memory_footprint()}
    if device == "cuda":
        figures["Peak on the GPU, allocated"] = torch.cuda.max_memory_allocated()
        figures["Peak on the GPU, reserved"] = torch.cuda.max_memory_reserved()
    if before is not None and (peak := resident_bytes("VmHWM")) is not None:
        figures["Peak on the host"] = peak - before

    with torch.inference_mode():
        if not model(torch.arange(4, device=device)[None]).logits.isfinite().all():
            raise RuntimeError("the loaded model's logits are not finite")
    place = torch.cuda.get_device_name() if device == "cuda" else "CPU"
    print(f"{place}: loaded {size / 1e9:.3f} GB in {seconds:.1f} s, {size / 1e9 / seconds:.2f} GB/s")
    for name, count in figures.items():
        print(f"{name:27}{count / 1e9:7.3f} GB, {count / size:.3f} times the checkpoint")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="8b")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--act-order", action="store_true", help="shuffle each layer's inputs among its groups")
    arguments = parser.parse_args()
    if arguments.device == "cuda" and not torch.cuda.is_available():
        parser.error("torch sees no GPU")
    with tempfile.TemporaryDirectory() as folder:
        # Another process writes, so that this one's peak is the load's.
        job = Path(folder), arguments.size, arguments.act_order
        writer = multiprocessing.get_context("spawn").Process(target=write_checkpoint, args=job)
        writer.start()
        writer.join()
        if writer.exitcode:
            return 1
        measure(Path(folder), arguments.device)
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Lets vLLM's official wheel, which has kernels only for GPUs, decode greedily on a machine with none."""

import torch


def platform():
    return None if torch.cuda.is_available() else "vllm_on_cpu.platform.Platform"

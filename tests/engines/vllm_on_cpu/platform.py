from unittest import mock

import torch
from vllm.platforms.cpu import CpuPlatform

from vllm_on_cpu import operators


class Platform(CpuPlatform):
    @classmethod
    def import_kernels(cls):
        """The wheel has none for this platform. Each process calls this as it starts."""

    @classmethod
    def uses_standalone_cpu_model_runner(cls):
        return True

    @classmethod
    def check_and_update_config(cls, config):
        with mock.patch("vllm.triton_utils.HAS_TRITON", True):  # that runner launches no Triton kernel
            super().check_and_update_config(config)
        install()


def install():
    import vllm._cpu_ops
    import vllm.v1.worker.cpu_worker

    for name in operators.NAMES:
        setattr(vllm._cpu_ops, name, getattr(operators, name))
    vllm.v1.worker.cpu_worker.warmup_kernels = lambda *_, **__: None  # which would try every kind of sampling
    torch.ops._C.init_cpu_memory_env = lambda nodes: None

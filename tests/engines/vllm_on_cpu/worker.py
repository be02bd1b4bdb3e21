import torch
from vllm import _cpu_ops
from vllm.v1.worker import cpu_worker

from vllm_on_cpu import operators

for name in operators.NAMES:
    setattr(_cpu_ops, name, getattr(operators, name))
torch.ops._C.init_cpu_memory_env = lambda nodes: None


class Worker(cpu_worker.CPUWorker):
    def compile_or_warm_up_model(self):
        """Warming up would try every kind of sampling."""
        return cpu_worker.CompilationTimes(0.0, 0.0)

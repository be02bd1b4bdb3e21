from unittest import mock

from vllm.platforms.cpu import CpuPlatform


class Platform(CpuPlatform):
    @classmethod
    def import_kernels(cls):
        """The wheel has none for this platform."""

    @classmethod
    def uses_standalone_cpu_model_runner(cls):
        return True

    @classmethod
    def check_and_update_config(cls, config):
        with mock.patch("vllm.triton_utils.HAS_TRITON", True):  # that runner launches no Triton kernel
            super().check_and_update_config(config)
        config.parallel_config.worker_cls = "vllm_on_cpu.worker.Worker"

    @classmethod
    def get_device_communicator_cls(cls):
        """The CPU's own needs native code, and this one needs only Gloo."""
        return "vllm.distributed.device_communicators.base_device_communicator.DeviceCommunicatorBase"

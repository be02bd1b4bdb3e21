// What this build is, and which GPUs it sees.

#include "abi/boundary.hpp"
#include "cpu/matmul.hpp"
#include "cuda/gpu.hpp"

using namespace bitmill;

const char* bitmill_version() { return BITMILL_VERSION; }

bitmill_status bitmill_get_build_info(bitmill_build_info* info) {
  return abi::guarded([&] {
    const bitmill_build_info result{.size = 0,
                                    .cuda_version = BITMILL_CUDA_VERSION,
                                    .cuda_architectures = BITMILL_TARGETS,
                                    .cpu_kernels = cpu::instruction_set(),
                                    .gpu_kernels = kernels::compiled_count};
    abi::write_sized(info, abi::checked_size(info, "info"), result);
  });
}

bitmill_status bitmill_device_count(int32_t* count) {
  return abi::guarded([&] {
    int32_t& result = abi::required(count, "count");
    result = 0;
    result = gpu::device_count();
  });
}

bitmill_status bitmill_get_device_info(int32_t device, bitmill_device_info* info) {
  return abi::guarded([&] {
    const size_t size = abi::checked_size(info, "info");
    if (device < 0) reject("device is ", device, "; pass a CUDA ordinal, from 0");
    const plan::Device& facts = gpu::describe(device);
    bitmill_device_info result{};
    abi::write_text(result.name, facts.name);
    result.capability = facts.capability;
    result.code_target = facts.code_target;
    result.sm_count = facts.sm_count;
    result.has_clusters = facts.has_clusters() ? 1 : 0;
    result.has_dependent_launch = facts.has_dependent_launch() ? 1 : 0;
    result.shared_bytes_per_block = facts.shared_per_block;
    abi::write_text(result.warning, plan::warning_about(facts, BITMILL_TARGETS));
    result.l2_bytes = facts.l2_bytes;
    result.memory_bytes = facts.memory_bytes;
    abi::write_sized(info, size, result);
  });
}

// The build, its devices, their memory and the threads.
#include <cstddef>

#include "abi/boundary.hpp"
#include "base/interrupt.hpp"
#include "base/threads.hpp"
#include "cpu/cpu.hpp"
#include "cuda/gpu.hpp"
#include "ops/buffer.hpp"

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

namespace {

void check_memory(const void* data, int device, const char* name) {
  abi::required(static_cast<const std::byte*>(data), name);
  if (device != BITMILL_CPU) gpu::check_pointer(device, data, name);
}

}  // namespace

bitmill_status bitmill_allocate(int32_t device, size_t bytes, void** data) {
  return abi::guarded([&] {
    abi::required(data, "data") = nullptr;
    *data = allocate(device, bytes);
  });
}

void bitmill_free(int32_t device, void* data) { release(device, data); }

bitmill_status bitmill_copy(void* to, int32_t to_device, const void* from, int32_t from_device, size_t bytes,
                            void* stream) {
  return abi::guarded([&] {
    check_device(to_device, "to_device");
    check_device(from_device, "from_device");
    if (bytes == 0) return;
    check_memory(to, to_device, "to");
    check_memory(from, from_device, "from");
    copy_bytes(to_device == BITMILL_CPU ? from_device : to_device, to, from, bytes, stream);
  });
}

bitmill_status bitmill_synchronize(int32_t device, void* stream) {
  return abi::guarded([&] {
    check_device(device, "device");
    if (device != BITMILL_CPU) gpu::synchronize(device, stream);
  });
}

bitmill_status bitmill_set_threads(int32_t threads) {
  return abi::guarded([&] { set_threads(threads); });
}

int32_t bitmill_get_threads() { return thread_count(); }

bitmill_status bitmill_set_thread_pool(const bitmill_thread_pool* pool) {
  return abi::guarded([&] {
    if (pool == nullptr) return borrow_threads({});
    const bitmill_thread_pool given = abi::read_sized(pool, "pool");
    if (given.run == nullptr) reject("pool.run is NULL; pass a function, or a NULL pool for the library's threads");
    if (given.threads < 0 || given.threads > kMaxThreads) {
      reject("pool.threads is ", given.threads, "; pass 1 to ", kMaxThreads, ", or 0 for the default");
    }
    borrow_threads(given);
  });
}

void bitmill_set_interrupt(bitmill_interrupt function, void* context) { set_interrupt(function, context); }

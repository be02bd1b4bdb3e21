// The build, the devices, threads and memory.
#include <nanobind/stl/string.h>

#include <algorithm>
#include <memory>

#include "binding.hpp"

namespace bitmill::python {
namespace {

class Memory {
 public:
  // Even an empty array gets an address, as some DLPack consumers refuse null.
  Memory(int32_t device, size_t bytes) : data_(nullptr, Release{device}) {
    void* data = nullptr;
    check(bitmill_allocate(device, std::max<size_t>(bytes, 1), &data));
    data_.reset(data);
  }
  [[nodiscard]] uintptr_t address() const { return reinterpret_cast<uintptr_t>(data_.get()); }

 private:
  struct Release {
    int32_t device;
    void operator()(void* data) const { bitmill_free(device, data); }
  };
  std::unique_ptr<void, Release> data_;
};

nb::dict build_info() {
  auto info = sized<bitmill_build_info>();
  check(bitmill_get_build_info(&info));
  return BITMILL_DICT(info.cuda_version, info.cuda_architectures, info.cpu_kernels, info.gpu_kernels);
}

int32_t device_count() {
  int32_t count = 0;
  check(bitmill_device_count(&count));
  return count;
}

nb::dict device_info(int32_t device) {
  auto info = sized<bitmill_device_info>();
  check(bitmill_get_device_info(device, &info));
  nb::dict fields = BITMILL_DICT(info.name, info.capability, info.code_target, info.sm_count,
                                 info.shared_bytes_per_block, info.l2_bytes, info.memory_bytes, info.warning);
  fields["device"] = device_name(device);
  fields["has_clusters"] = info.has_clusters != 0;
  fields["has_dependent_launch"] = info.has_dependent_launch != 0;
  return fields;
}

void copy(uintptr_t to, int32_t to_device, uintptr_t from, int32_t from_device, size_t bytes, uintptr_t stream) {
  if (bytes > 0) check(bitmill_copy(pointer(to), to_device, pointer(from), from_device, bytes, pointer(stream)));
}

void synchronize(int32_t device, uintptr_t stream) {
  if (device != BITMILL_CPU) check(bitmill_synchronize(device, pointer(stream)));
}

}  // namespace

void bind_system(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  module.attr("CPU") = BITMILL_CPU;
  nb::class_<Memory>(module, "Memory").def(nb::init<int32_t, size_t>()).def_prop_ro("address", &Memory::address);
  module.def("version", bitmill_version);
  module.def("build_info", build_info);
  module.def("device_name", device_name);
  module.def("device_count", device_count);
  module.def("device_info", device_info);
  module.def(
      "set_threads", [](int32_t threads) { check(bitmill_set_threads(threads)); }, without_gil);
  module.def("get_threads", bitmill_get_threads);
  module.def("copy", copy, without_gil);
  module.def("synchronize", synchronize, without_gil);
}

}  // namespace bitmill::python

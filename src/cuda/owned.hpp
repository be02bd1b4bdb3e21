// Ownership of CUDA's handles.
#pragma once

#include <memory>
#include <type_traits>

#include "base/error.hpp"
#include "cuda/cuda_calls.hpp"

namespace bitmill::gpu {

template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const {
    Destroy(handle);
  }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

using OwnedMemory = Owned<void*, cudaFree>;

// On the current device.
inline OwnedMemory allocate_owned(size_t bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes), text("allocating ", bytes, " bytes of scratch memory").c_str());
  return OwnedMemory(data);
}

}  // namespace bitmill::gpu

#include <utility>

#include "device/fusion/finish_kernel.cuh"
#include "device/fusion/normalize_kernel.cuh"
#include "families/launch.hpp"
#include "families/stream/kernel.cuh"

namespace bitmill::kernels {
namespace {

template <size_t... Lines>
std::array<Entry, kKernelCount - kFirstFusionKernel> list_entries(std::index_sequence<Lines...> /*all*/) {
  return {as_entry(normalize_kernel<ptx::F16>), as_entry(normalize_kernel<ptx::Bf16>),
          as_entry(finish_kernel<ptx::F16>), as_entry(finish_kernel<ptx::Bf16>),
          as_entry(stream_kernel<FusedConfig<kFusableKernels[Lines]>>)...};
}

}  // namespace

Entry fusion_entry(int line) {
  static const auto entries = list_entries(std::make_index_sequence<kFusableKernels.size()>{});
  return entries.at(line);
}

}  // namespace bitmill::kernels

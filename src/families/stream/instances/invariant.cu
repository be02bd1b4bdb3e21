#include <utility>

#include "families/launch.hpp"
#include "families/stream/invariant_kernel.cuh"

namespace bitmill::kernels {
namespace {

template <int... Lines>
std::array<Entry, sizeof...(Lines)> list_entries(std::integer_sequence<int, Lines...> /*all*/) {
  return {as_entry(invariant_kernel<InvariantConfig<kFirstInvariantKernel + Lines>>)...};
}

}  // namespace

Entry invariant_entry(int line) {
  static const auto entries = list_entries(std::make_integer_sequence<int, kInvariantKernels>{});
  return entries.at(line);
}

}  // namespace bitmill::kernels

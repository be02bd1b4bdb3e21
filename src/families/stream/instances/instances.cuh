// Compiles the table's kernels. Each kind of code has a source file of its own, so that they build in parallel.
#pragma once

#include <utility>

#include "families/launch.hpp"
#include "families/stream/kernel.cuh"

namespace bitmill::kernels {

template <Codes Kind, int Index>
Entry stream_entry_if() {
  if constexpr (kernel_at(Index).decoder.codes == Kind) return as_entry(stream_kernel<Config<Index>>);
  return nullptr;
}

template <Codes Kind, int... Indices>
Entry stream_entry(int kernel, std::integer_sequence<int, Indices...> /*all*/) {
  static const std::array<Entry, sizeof...(Indices)> entries = {stream_entry_if<Kind, Indices>()...};
  return entries.at(kernel);
}

template <Codes Kind>
Entry stream_entry(int kernel) {
  return stream_entry<Kind>(kernel, std::make_integer_sequence<int, kStreamKernels>{});
}

extern template Entry stream_entry<Codes::int4>(int);
extern template Entry stream_entry<Codes::int8>(int);
extern template Entry stream_entry<Codes::e4m3>(int);
extern template Entry stream_entry<Codes::e2m1>(int);

}  // namespace bitmill::kernels

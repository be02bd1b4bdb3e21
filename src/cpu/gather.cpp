#include "cpu/gather.hpp"

#include "base/threads.hpp"
#include "format/storage.hpp"

namespace bitmill::cpu {
namespace {

template <class T>
void gather_token(const bitmill_matrix& x, std::span<const int32_t> map, const bitmill_matrix& out, int64_t token) {
  const T* from = static_cast<const T*>(x.data) + token * x.row_stride;
  T* to = static_cast<T*>(out.data) + token * out.row_stride;
  for (const int32_t input : map) *to++ = is_input(input, x.cols) ? from[input * x.col_stride] : T{0};
}

}  // namespace

void gather(const bitmill_matrix& x, std::span<const int32_t> map, const bitmill_matrix& out) {
  auto* const interval = x.dtype == BITMILL_F32 ? gather_token<float> : gather_token<uint16_t>;
  parallel_for(x.rows, [&](int64_t token) { interval(x, map, out, token); });
}

}  // namespace bitmill::cpu

#include "format/storage.hpp"

#include "base/error.hpp"

namespace bitmill {

Storage make_storage(const Format& format, int64_t n, int64_t k, int64_t gathered_k) {
  const Layout plain = make_layout(format, n, k);
  if (gathered_k == 0) return {plain};
  if (gathered_k < k || gathered_k > kMaxCols) {
    reject("gathered_k is ", gathered_k, "; with K = ", k, " it must be 0, or from ", k, " to ", kMaxCols);
  }
  return {make_layout(format, n, gathered_k), k};
}

}  // namespace bitmill

#include "tune/expected.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "base/threads.hpp"
#include "format/elements.hpp"
#include "ops/buffer.hpp"

namespace bitmill::tune {

Expected::Expected(const bitmill_matrix& y, float tolerance) : tolerance_(tolerance), values_(kPeriod * y.cols) {
  load_elements(y, 0, 0, values_);
  const double squares = std::inner_product(values_.begin(), values_.end(), values_.begin(), 0.0);
  typical_ = static_cast<float>(std::sqrt(squares / static_cast<double>(values_.size())));
}

bool Expected::matches(const bitmill_matrix& y, void* stream) const {
  constexpr int64_t kSlabValues = int64_t{16} << 20;
  const int64_t slab_rows = std::min(kSlabValues / y.cols + 1, y.rows);
  const Buffer slab(BITMILL_CPU, span_bytes(some_rows(y, 0, slab_rows)));
  const auto is_close = [&](float value, float wanted) {
    return value == wanted || std::abs(value - wanted) <= (std::abs(wanted) + typical_) * tolerance_;
  };
  std::atomic<bool> agrees = true;
  for (int64_t first = 0; first < y.rows; first += slab_rows) {
    bitmill_matrix rows = some_rows(y, first, std::min(slab_rows, y.rows - first));
    copy_bytes(y.device, slab.data(), rows.data, span_bytes(rows), stream);
    rows.data = slab.data();
    parallel_for(rows.rows, [&](int64_t row) {
      std::vector<float> got(y.cols);
      load_elements(rows, row, 0, got);
      const auto wanted = values_.begin() + (first + row) % kPeriod * y.cols;
      if (!std::equal(got.begin(), got.end(), wanted, is_close)) agrees = false;
    });
  }
  return agrees;
}

}  // namespace bitmill::tune

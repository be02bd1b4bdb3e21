#include "support/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/numbers.hpp"

namespace bitmill::tests {
namespace {

constexpr double kRoundoff = 0x1p-24;    // of one FP32 operation, relative
constexpr double kUnderflow = 0x1p-149;  // the same, absolute

// An instruction truncates 16 products, the accumulator and their sum, each by up to two roundoffs. Eight sum 128 of K.
constexpr double kTensorCoreRoundoffs = 8 * 18 * 2;

// Within a block and across blocks: up to 256 partial sums, a few factors, and the bias.
constexpr double kFinalRoundoffs = 256 + 8;

// A fractional zero point is split at the nearest code. The two parts add up to at most this much of the whole.
constexpr double kSplitZeroGrowth = 3;

template <class IsRight>
testing::AssertionResult compare(const Values& actual, const Values& expected, const IsRight& is_right) {
  if (actual.rows != expected.rows || actual.cols != expected.cols) return testing::AssertionFailure() << "wrong shape";
  int64_t wrong = 0, first = 0;
  for (int64_t i = 0; i < std::ssize(actual.cells); ++i) {
    if (!is_right(i) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << wrong << " of " << actual.cells.size() << " elements are wrong; ["
                                     << first / actual.cols << ", " << first % actual.cols << "] is "
                                     << actual.cells[first] << " and should be " << expected.cells[first];
}

}  // namespace

Values random_values(bitmill_dtype dtype, int64_t rows, int64_t cols, Random& random) {
  return make_grid(rows, cols, [&](int64_t, int64_t) { return rounded(dtype, random.real(-1, 1)); });
}

Reference reference_product(const Quantized& weight, const Inputs& inputs) {
  const Values& x = inputs.x;
  const double roundoffs = kTensorCoreRoundoffs + static_cast<double>(x.cols) / 8 + kFinalRoundoffs;
  const double growth = weight.format.has_fractional_zeros() ? kSplitZeroGrowth : 1;
  Reference result{{x.rows, weight.n()}, {x.rows, weight.n()}, {x.rows, weight.n()}};
  for (int64_t n = 0; n < weight.n(); ++n) {
    const std::vector<double> w = weight.row(n);
    for (int64_t m = 0; m < x.rows; ++m) {
      double sum = inputs.bias.empty() ? 0 : inputs.bias(0, n);
      double magnitude = std::abs(sum);
      for (int64_t k = 0; k < x.cols; ++k) {
        sum += x(m, k) * w[k];
        magnitude += std::abs(x(m, k) * w[k]);
      }
      // Rounding keeps order, so rounding both ends allows for exactly one narrowing, overflow included.
      const double error = roundoffs * (kRoundoff * growth * magnitude + kUnderflow);
      result.exact(m, n) = sum;
      result.least(m, n) = rounded(inputs.dtype, sum - error);
      result.most(m, n) = rounded(inputs.dtype, sum + error);
    }
  }
  return result;
}

testing::AssertionResult within_bound(const Values& actual, const Reference& reference) {
  return compare(actual, reference.exact, [&](int64_t i) {
    return actual.cells[i] >= reference.least.cells[i] && actual.cells[i] <= reference.most.cells[i];
  });
}

testing::AssertionResult same_values(const Values& actual, const Values& expected) {
  return compare(actual, expected, [&](int64_t i) { return actual.cells[i] == expected.cells[i]; });
}

testing::AssertionResult same_bits(const Values& actual, const Values& expected) {
  return compare(actual, expected, [&](int64_t i) {
    return std::bit_cast<uint64_t>(actual.cells[i]) == std::bit_cast<uint64_t>(expected.cells[i]);
  });
}

}  // namespace bitmill::tests

#include "support/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/numbers.hpp"

namespace bitmill::tests {
namespace {

// An instruction truncates 16 products, the accumulator and their sum, each by up to two roundoffs. Eight sum 128 of K.
constexpr int64_t kInstructionCols = 16;
constexpr double kInstructionRoundoffs = 18 * 2;
constexpr double kTensorCoreRoundoffs = 8 * kInstructionRoundoffs;

// Within a block and across blocks: up to 256 partial sums, a few factors, and the bias.
constexpr double kFinalRoundoffs = 256 + 8;

// A fractional zero point is split at the nearest code. The two parts add up to at most this much of the whole.
constexpr double kSplitZeroGrowth = 3;

// To nearest even, with no limit on the exponent.
double with_bits(int significant, double value) {
  const int dropped = 53 - significant;
  const auto bits = std::bit_cast<uint64_t>(value);
  return std::bit_cast<double>((bits + (uint64_t{1} << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped
                                                                                                          << dropped);
}

// A row's weights as a wgmma kernel multiplies them. Each is within its `doubt` of its `middle`, and the doubt is 0
// unless the weight lies so near a tie that it may round either way.
struct RoundedRow {
  std::vector<double> middle, doubt;
};

RoundedRow rounded_row(const Quantized& weight, int64_t n, bitmill_dtype dtype) {
  const Format& format = weight.format;
  RoundedRow row{weight.row(n), std::vector<double>(weight.k())};
  if (!format.may_be_rounded()) return row;
  const int bits = dtype == BITMILL_F16 ? 11 : 8;
  for (int64_t k = 0; k < weight.k(); ++k) {
    const double w = row.middle[k], scale = weight.scales(n / format.rows_per_scale, k / format.cols_per_scale);
    double slack = dtype == BITMILL_F16 ? 0x1p-19 * std::abs(w) + 0x1p-20 * std::abs(scale) : 0x1p-15 * std::abs(w);
    if (with_bits(bits, scale) == scale && !format.has_fractional_zeros()) slack = 0;  // one multiply gives it
    const double least = with_bits(bits, w - slack), most = with_bits(bits, w + slack);
    row.middle[k] = (least + most) / 2;
    row.doubt[k] = (most - least) / 2;
  }
  return row;
}

Reference blank_reference(int64_t m, int64_t n) { return {{m, n}, {m, n}, {m, n}}; }

// Rounding keeps order, so rounding both ends allows for exactly one narrowing, overflow included.
void allow(Reference& reference, int64_t m, int64_t n, bitmill_dtype dtype, double sum, double error) {
  reference.exact(m, n) = sum;
  reference.least(m, n) = rounded(dtype, sum - error);
  reference.most(m, n) = rounded(dtype, sum + error);
}

bool lies_within(const Values& actual, const Reference& reference, int64_t i) {
  return actual.cells[i] >= reference.least.cells[i] && actual.cells[i] <= reference.most.cells[i];
}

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
  Reference result = blank_reference(x.rows, weight.n());
  for (int64_t n = 0; n < weight.n(); ++n) {
    const std::vector<double> w = weight.row(n);
    for (int64_t m = 0; m < x.rows; ++m) {
      double sum = inputs.bias.empty() ? 0 : inputs.bias(0, n);
      double magnitude = std::abs(sum);
      for (int64_t k = 0; k < x.cols; ++k) {
        sum += x(m, k) * w[k];
        magnitude += std::abs(x(m, k) * w[k]);
      }
      allow(result, m, n, inputs.dtype, sum, roundoffs * (kRoundoff * growth * magnitude + kUnderflow));
    }
  }
  return result;
}

// However K is split, an accumulator holds the difference of two running sums, and so at most their spread.
Reference wgmma_reference_product(const Quantized& weight, const Inputs& inputs) {
  const Values& x = inputs.x;
  const double chain = kInstructionRoundoffs * std::ceil(static_cast<double>(x.cols) / kInstructionCols);
  Reference result = blank_reference(x.rows, weight.n());
  for (int64_t n = 0; n < weight.n(); ++n) {
    const RoundedRow w = rounded_row(weight, n, inputs.dtype);
    const double bias = inputs.bias.empty() ? 0 : inputs.bias(0, n);
    for (int64_t m = 0; m < x.rows; ++m) {
      double sum = 0, magnitude = std::abs(bias), doubt = 0, lowest = 0, highest = 0;
      for (int64_t first = 0; first < x.cols; first += kInstructionCols) {
        for (int64_t k = first; k < std::min(first + kInstructionCols, x.cols); ++k) {
          sum += x(m, k) * w.middle[k];
          magnitude += std::abs(x(m, k) * w.middle[k]);
          doubt += std::abs(x(m, k)) * w.doubt[k];
        }
        lowest = std::min(lowest, sum);
        highest = std::max(highest, sum);
      }
      const double error = chain * (kRoundoff * (highest - lowest + doubt) + kUnderflow) +
                           (kInstructionRoundoffs + kFinalRoundoffs) * (kRoundoff * (magnitude + doubt) + kUnderflow);
      allow(result, m, n, inputs.dtype, sum + bias, error + doubt);
    }
  }
  return result;
}

Reference coarse_reference_product(const Values& weight, const Inputs& inputs, double share) {
  const Values& x = inputs.x;
  Reference result = blank_reference(x.rows, weight.rows);
  for (int64_t m = 0; m < x.rows; ++m) {
    for (int64_t n = 0; n < weight.rows; ++n) {
      double sum = inputs.bias.empty() ? 0 : inputs.bias(0, n);
      double magnitude = std::abs(sum);
      for (int64_t k = 0; k < x.cols; ++k) {
        sum += x(m, k) * weight(n, k);
        magnitude += std::abs(x(m, k) * weight(n, k));
      }
      allow(result, m, n, inputs.dtype, sum, share * magnitude);
    }
  }
  return result;
}

testing::AssertionResult within_bound(const Values& actual, const Reference& reference) {
  return compare(actual, reference.exact, [&](int64_t i) { return lies_within(actual, reference, i); });
}

testing::AssertionResult within_either(const Values& actual, const Reference& one, const Reference& other) {
  return compare(actual, one.exact,
                 [&](int64_t i) { return lies_within(actual, one, i) || lies_within(actual, other, i); });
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

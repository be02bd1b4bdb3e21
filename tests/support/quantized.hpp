// A weight as the tests see it: plain grids of codes and scales, and the values that they stand for.
#pragma once

#include <bitmill/bitmill.h>

#include <ostream>
#include <string>
#include <vector>

#include "support/grid.hpp"
#include "support/random.hpp"

namespace bitmill::tests {

enum class Kind : uint8_t { integer, fp8, nvfp4, mxfp4, dense };

// What a format's name means, with the defaults filled in. To the tests, a dense weight has a scale for each element,
// which is its value, and codes that all stand for 1.
struct Format {
  std::string name;
  Kind kind = Kind::integer;
  int bits = 4;
  int64_t rows_per_scale = 1, cols_per_scale = 0;  // very large for "all of them"
  bitmill_dtype scale_dtype, zero_dtype;

  Format(std::string format_name, bitmill_dtype scales = 0, bitmill_dtype zeros = 0);  // NOLINT(*-explicit-*)

  [[nodiscard]] bool is_dense() const { return kind == Kind::dense; }
  // `wanted`, unless the weight is dense: on a GPU, x must then have its type.
  [[nodiscard]] bitmill_dtype x_dtype(bitmill_dtype wanted) const { return is_dense() ? scale_dtype : wanted; }
  [[nodiscard]] bool has_fractional_zeros() const { return zero_dtype != 0 && zero_dtype != BITMILL_U8; }
  // Whether a wgmma kernel may round its scaled weights to the activations' precision.
  [[nodiscard]] bool may_be_rounded() const;
  // Points into this object.
  [[nodiscard]] bitmill_weight_spec spec(int64_t n, int64_t k) const;
};

std::ostream& operator<<(std::ostream& out, const Format& format);

// One or two of each family, for tests that are about something else.
const std::vector<Format>& common_formats();

// Those, and every type of scale and of zero point, with small, odd and whole-row groups.
const std::vector<Format>& varied_formats();

// Any format at all.
Format random_format(Random& random);

struct Quantized {
  Format format;
  Grid<uint8_t> codes;  // unsigned integers, or the bits of small floats
  Values scales;
  Values zeros{};   // empty unless the format has them
  Values global{};  // NVFP4: empty, [1, 1] or [N, 1]
  bool global_divides = false;

  [[nodiscard]] int64_t n() const { return codes.rows; }
  [[nodiscard]] int64_t k() const { return codes.cols; }
  [[nodiscard]] std::vector<double> row(int64_t index) const;
  [[nodiscard]] Values values() const;
};

// One code and one scale throughout. Zero points are the middle code.
Quantized uniform_weight(const Format& format, int64_t n, int64_t k, uint8_t code, double scale);

// Values of about 1, from any codes and from scales of either sign.
Quantized random_weight(const Format& format, int64_t n, int64_t k, Random& random);

// Sets one row's first two scales so far apart that its warpgroup must take the exact path. The exceptions are NVFP4,
// and F16 scales under BF16 activations: those always fit.
void spread_scales(Quantized& weight, int64_t row);

}  // namespace bitmill::tests

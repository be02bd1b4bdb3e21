// Experts with 8-bit activations. A sum that is off in its last bit could move the activation's result to another code,
// so the up product here is exact on every route, and the reference knows each code.
#include <algorithm>
#include <cmath>

#include "support/activations.hpp"
#include "support/experts.hpp"
#include "support/numbers.hpp"
#include "support/plans.hpp"
#include "support/routes.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

constexpr int64_t kExperts = 3, kOutputs = 72;

struct Fp8Mixture {
  std::string format;
  int64_t m, k, inner;
  std::string up_schedule{}, down_schedule = up_schedule;
  int activations = BITMILL_ACTIVATIONS_FP8;
  bitmill_dtype dtype = BITMILL_BF16;
  int64_t sides = 2;
  bool invariant = false;

  [[nodiscard]] Rule rule() const {
    if (activations == BITMILL_ACTIVATIONS_INT8_PER_TOKEN) return kInt8;
    const bool follows_weight =
        activations == BITMILL_ACTIVATIONS_FP8 && (format == "fp8-block" || format == "fp8-g128");
    return {follows_weight || activations == BITMILL_ACTIVATIONS_FP8_PER_128 ? 128 : 0};
  }
};

double row_dot(const Values& x, int64_t token, const Values& weight, int64_t row, bool of_sizes = false) {
  double sum = 0;
  for (int64_t col = 0; col < x.cols; ++col) {
    const double term = x(token, col) * weight(row, col);
    sum += of_sizes ? std::abs(term) : term;
  }
  return sum;
}

// What the down product of one expert gets, for every token.
Values inner_of(const Fp8Mixture& given, const Values& x, const Values& up) {
  const Values inner = make_grid(x.rows, given.inner, [&](int64_t token, int64_t i) {
    const auto gate = static_cast<float>(std::max(row_dot(x, token, up, i * given.sides), 0.0));
    return rounded(given.dtype,
                   gate * gate * static_cast<float>(given.sides == 2 ? row_dot(x, token, up, 2 * i + 1) : 1));
  });
  return through_codes(inner, given.rule());
}

// A route may round the quantized values, the weights and an expert's result to 16 bits, or cut sums to 13 bits.
Reference fp8_reference(const Fp8Mixture& given, const Mixture& mixture, const MoeInputs& inputs) {
  const double share = (given.dtype == BITMILL_BF16 ? 3 * 0x1p-8 : 3 * 0x1p-11) + 0x1p-9;
  const Values x = through_codes(inputs.x, given.rule()), zeros(given.m, kOutputs);
  Reference reference{zeros, zeros, zeros};
  Values errors = zeros;
  for (int64_t expert = 0; expert < kExperts; ++expert) {
    const Values inner = inner_of(given, x, mixture.up.values[expert]);
    for (int64_t pair = 0; pair < std::ssize(inputs.ids.cells); ++pair) {
      if (inputs.ids.cells[pair] != static_cast<double>(expert)) continue;
      const int64_t token = pair / inputs.ids.cols;
      const double weight = inputs.weights.cells[pair];
      for (int64_t row = 0; row < kOutputs; ++row) {
        reference.exact(token, row) += weight * row_dot(inner, token, mixture.down.values[expert], row);
        errors(token, row) += share * std::abs(weight) * row_dot(inner, token, mixture.down.values[expert], row, true);
      }
    }
  }
  for (size_t i = 0; i < errors.cells.size(); ++i) {
    reference.least.cells[i] = rounded(given.dtype, reference.exact.cells[i] - errors.cells[i]);
    reference.most.cells[i] = rounded(given.dtype, reference.exact.cells[i] + errors.cells[i]);
  }
  return reference;
}

class MoeFp8 : public OnTarget {
 protected:
  // Codes of 0 and 1 with either sign, and scales that are powers of two.
  Stack exact_stack(const Format& format, int64_t n, int64_t k) {
    return {device(), format, format.spec(n, k), kExperts, [&](int64_t /*expert*/, const Weight& weight) {
              Quantized values =
                  whole_weight(format, make_grid(n, k, [&](int64_t, int64_t) { return random_.integer(-1, 1); }));
              for (double& scale : values.scales.cells) scale = random_.pick({0x1p-7, 0x1p-6});
              if (format.kind == Kind::nvfp4) values.global = {1, 1, random_.pick({0.5, 1.0})};
              weight.pack(values);
            }};
  }

  // Each group of 128 starts with its largest value, which makes its scale a power of two. The others lie just under
  // whole multiples of that, and are rounded to them.
  Values nearly_exact_x(const Fp8Mixture& given) {
    double unit = 1;
    return make_grid(given.m, given.k, [&](int64_t /*token*/, int64_t col) {
      if (col % 128 != 0) return rounded(given.dtype, unit * static_cast<double>(random_.integer(-6, 6)) * 63 / 64);
      if (given.rule().codes == BITMILL_I8) return 127 * (unit = 1.0 / 8);
      unit = random_.pick({0.5, 1.0, 2.0});
      return 7 * unit;
    });
  }

  void expect_right(const Fp8Mixture& given) {
    const Stack up = exact_stack({given.format}, given.sides * given.inner, given.k);
    const Stack down = given.format == "nvfp4"  // FP8 tensor cores would round any others
                           ? exact_stack({given.format}, kOutputs, given.inner)
                           : random_stack(device(), {given.format}, kExperts, kOutputs, given.inner, random_);
    const Mixture mixture{device(), up, down, BITMILL_GATE_RELU2};
    MoeInputs inputs{given.dtype, nearly_exact_x(given),
                     make_grid(given.m, 2, [&](int64_t, int64_t) { return random_.integer(-1, kExperts - 1); }),
                     random_values(given.dtype, given.m, 2, random_)};
    inputs.activations = given.activations;
    inputs.invariant = given.invariant;
    inputs.up_schedule = given.up_schedule;
    inputs.down_schedule = given.down_schedule;
    EXPECT_TRUE(within_bound(run_moe(mixture, inputs), fp8_reference(given, mixture, inputs)))
        << given.format << ' ' << name_of(given.dtype) << " M=" << given.m << " K=" << given.k << " I=" << given.inner
        << ", activations " << given.activations << ", " << given.up_schedule << " and " << given.down_schedule;
  }

  void expect_each_kind_of_scales(int64_t m, const std::string& schedule) {
    for (const char* format : {"fp8-channel", "fp8-block", "fp8-g128"}) {
      for (const int activations :
           {BITMILL_ACTIVATIONS_FP8, BITMILL_ACTIVATIONS_FP8_PER_TOKEN, BITMILL_ACTIVATIONS_FP8_PER_128}) {
        expect_right(
            {format, m, 264, 136, schedule, schedule, activations, random_.one_in(2) ? BITMILL_F16 : BITMILL_BF16});
      }
    }
    for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
      for (const char* format : {"int4-g128", "int4-channel-zeros", "mxfp4", "nvfp4"}) {
        expect_right({format, m, 264, 136, schedule, schedule, BITMILL_ACTIVATIONS_FP8, dtype});
      }
      for (const char* format : {"int4-g128-zeros", "int8-channel", "int8-g128"}) {
        expect_right({format, m, 264, 136, schedule, schedule, BITMILL_ACTIVATIONS_INT8_PER_TOKEN, dtype});
      }
    }
  }

  Random random_;
};

TEST_P(MoeFp8, EachKindOfScales) { expect_each_kind_of_scales(3, ""); }

TEST_P(MoeFp8, ManyTokensOddSizesAndInvariance) {
  expect_right({"fp8-block", 90, 136, 24});
  expect_right({.format = "fp8-channel", .m = 20, .k = 131, .inner = 21, .sides = 1});
  expect_right({.format = "fp8-block", .m = 20, .k = 136, .inner = 24, .invariant = true});
}

BITMILL_SUITE(MoeFp8, main_targets());

class MoeOnFp8Cores : public OnWgmma<MoeFp8> {};

TEST_P(MoeOnFp8Cores, EachKindOfScales) {
  for (const char* schedule : {"fp8=1,tokens=80", "fp8=1,tokens=160"}) expect_each_kind_of_scales(21, schedule);
}

TEST_P(MoeOnFp8Cores, EveryWidthInBothTypes) {
  for (const int64_t width : {80, 96, 112, 128, 160, 192, 224, 256}) {
    for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
      const std::string schedule = "fp8=1,tokens=" + std::to_string(width);
      expect_right({"fp8-g128", 2 * width - random_.integer(0, 15), 136, 21, schedule, schedule,
                    BITMILL_ACTIVATIONS_FP8, dtype, random_.integer(1, 2)});
    }
  }
}

// Blocks take several tiles each, whose k-steps go round the ring.
TEST_P(MoeOnFp8Cores, BesideTheOtherFamilies) {
  expect_right({"fp8-block", 40, 520, 264, "fp8=1,rows=64,prefetch=1", "tile=0"});
  expect_right({"fp8-block", 40, 520, 264, "tile=1,fp8=0", "fp8=1,rows=128,prefetch=1"});
}

BITMILL_SUITE(MoeOnFp8Cores, wgmma_targets());

}  // namespace
}  // namespace bitmill::tests

// A checkpoint's own tensors, on each kind of device. The Python tests go through every layout and error.
#include <bitmill/layouts.h>

#include <algorithm>

#include "support/reference.hpp"
#include "support/target.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

// Each row is a stream of the fields field(row, 0) and on.
template <class Field>
Values words_of(int64_t rows, int64_t fields, const Field& field, int bits = 4) {
  return make_grid(rows, (fields * bits + 31) / 32, [&](int64_t row, int64_t col) {
    int64_t word = 0;
    for (int64_t place = 32 * col; place < std::min(32 * col + 32, fields * bits); ++place)
      word |= (static_cast<int64_t>(field(row, place / bits)) >> place % bits & 1) << place % 32;
    return word;
  });
}

Values turned(const Values& values) {
  return make_grid(values.cols, values.rows, [&](int64_t i, int64_t j) { return values(j, i); });
}

class Layouts : public OnTarget {
 protected:
  static constexpr int64_t kN = 136, kK = 555, kGroup = 32;

  // The groups run backwards, as the simplest act-order.
  static int64_t reversed(int64_t col) { return kK - 1 - col; }

  Random random_;
  const Quantized source_ = random_weight({"int4-g32-zeros", BITMILL_F16}, kN, kK, random_);
};

TEST_P(Layouts, ActOrderGptqWithAnyStrides) {
  for (const Placement& placement : {Placement{}, Placement{.offset = 1, .gap = 3, .step = 2, .transposed = true}}) {
    const auto code = [&](int64_t row, int64_t col) { return source_.codes(row, reversed(col)); };
    const auto zero = [&](int64_t group, int64_t row) { return source_.zeros(row, group); };
    const Tensor codes(device(), BITMILL_I32, turned(words_of(kN, kK, code)), placement);
    const Tensor scales(device(), BITMILL_F16, turned(source_.scales), placement);
    const Tensor zeros(device(), BITMILL_I32, words_of(source_.zeros.cols, kN, zero), placement);
    const Tensor g_idx(device(), BITMILL_I32,
                       make_grid(1, kK, [](int64_t, int64_t col) { return reversed(col) / kGroup; }), placement);
    bitmill_tensors tensors{sizeof(tensors),
                            "gptq-v2",
                            codes.matrix(),
                            scales.matrix(),
                            zeros.matrix(),
                            g_idx.matrix(),
                            4,
                            kGroup,
                            kK,
                            0,
                            0};
    auto found = sized<bitmill_found_spec>();
    check(bitmill_tensors_find_spec(&tensors, &found, nullptr));
    EXPECT_STREQ(found.format, "int4-g32-zeros");
    EXPECT_STREQ(found.warning, "");
    EXPECT_EQ(found.gathered_k, 560);

    const Weight weight(device(), found);
    check(bitmill_weight_import(weight.get(), &tensors, nullptr));
    const Values all = dequantized(source_);
    const Values expected = make_grid(kN, kK, [&](int64_t row, int64_t col) { return all(row, reversed(col)); });
    EXPECT_TRUE(same_values(weight.dequantize(), expected));

    tensors.g_idx = nullptr;
    EXPECT_TRUE(rejects(bitmill_weight_import(weight.get(), &tensors, nullptr), "bitmill_tensors_find_spec"));
    tensors.layout = nullptr;
    EXPECT_TRUE(rejects(bitmill_weight_import(weight.get(), &tensors, nullptr), "is unknown"));
    EXPECT_TRUE(same_values(weight.dequantize(), expected));
  }
}

// Neither the rows nor the zero points end with a whole run of words.
TEST_P(Layouts, FieldsThatStraddleWords) {
  for (const int bits : {3, 5, 6, 7}) {
    const auto code = [&](int64_t row, int64_t col) { return (row * 5 + col * 11 + col / 7) % (1 << bits); };
    const auto zero = [&](int64_t /*group*/, int64_t row) { return row * 3 % (1 << bits); };
    const Placement placement{.offset = 1, .gap = 3, .step = 2, .transposed = bits > 5};
    const Tensor codes(device(), BITMILL_I32, words_of(kN, kK, code, bits), placement);
    const Tensor scales(device(), BITMILL_F16, make_grid(kN, 1, [](int64_t, int64_t) { return 0.5; }), placement);
    const Tensor zeros(device(), BITMILL_I32, turned(words_of(1, kN, zero, bits)), placement);
    auto tensors = sized<bitmill_tensors>();
    tensors.layout = "compressed-tensors";
    tensors.codes = codes.matrix();
    tensors.scales = scales.matrix();
    tensors.zeros = zeros.matrix();
    tensors.bits = bits;
    tensors.k = kK;
    auto found = sized<bitmill_found_spec>();
    check(bitmill_tensors_find_spec(&tensors, &found, nullptr));
    EXPECT_STREQ(found.format, bits == 3 ? "int4-channel-zeros" : "int8-channel-zeros");

    const Weight weight(device(), found);
    check(bitmill_weight_import(weight.get(), &tensors, nullptr));
    const auto value = [&](int64_t row, int64_t col) {
      return 0.5 * static_cast<double>(code(row, col) - zero(0, row));
    };
    EXPECT_TRUE(same_values(weight.dequantize(), make_grid(kN, kK, value)));
  }
}

BITMILL_SUITE(Layouts, main_targets());

}  // namespace
}  // namespace bitmill::tests

// A checkpoint's own tensors, on each kind of device. The Python tests go through every layout and error.
#include <bitmill/layouts.h>

#include "support/reference.hpp"
#include "support/target.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

// Words with the 4-bit fields field(row, 8 * col) and on.
template <class Field>
Values words_of(int64_t rows, int64_t fields, const Field& field) {
  return make_grid(rows, (fields + 7) / 8, [&](int64_t row, int64_t col) {
    int64_t word = 0;
    for (int64_t i = 0; i < 8 && 8 * col + i < fields; ++i)
      word |= static_cast<int64_t>(field(row, 8 * col + i)) << 4 * i;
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

BITMILL_SUITE(Layouts, main_targets());

}  // namespace
}  // namespace bitmill::tests

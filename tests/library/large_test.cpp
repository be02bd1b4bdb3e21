// Problems too large for the emulator: offsets past 32 bits, grids past their limits, and a real model's layers.
#include "support/target.hpp"
#include "support/threads.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

constexpr bitmill_dtype kType = BITMILL_BF16;

class GpuLarge : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (IsSkipped()) return;
    if (device_info(kGpu).memory_bytes < int64_t{12} << 30) GTEST_SKIP() << "these tests need a GPU with 12 GB";
  }

  // Checks the first and last rows of y, and some between. Row i of x is a window that starts 8 * i values into one
  // long row, so every token differs and x stays small.
  void expect_right_rows(const Shape& shape, const char* schedule = "") {
    const Quantized values = random_weight({"int4-g128"}, shape.n, shape.k, random_);
    const Weight weight(kGpu, values);
    const Values line = random_values(kType, 1, 8 * shape.m + shape.k, random_);
    const Tensor storage(kGpu, kType, line);
    const Memory out(kGpu, shape.m * shape.n * sizeof(uint16_t));
    const bitmill_matrix x{storage.matrix()->data, kType, kGpu, shape.m, shape.k, 8, 1};
    const bitmill_matrix y{out.data(), kType, kGpu, shape.m, shape.n, shape.n, 1};
    auto options = sized<bitmill_matmul_options>();
    options.schedule = schedule;
    check(bitmill_matmul(&x, weight.get(), &y, &options));
    for (const int64_t token : {int64_t{0}, shape.m / 2, shape.m - 17, shape.m - 2, shape.m - 1}) {
      const Tensor row(BITMILL_CPU, kType, 1, shape.n);
      const size_t bytes = shape.n * sizeof(uint16_t);
      check(bitmill_copy(row.matrix()->data, BITMILL_CPU, out.data() + token * bytes, kGpu, bytes, nullptr));
      const Inputs inputs{kType, make_grid(1, shape.k, [&](int64_t, int64_t k) { return line(0, 8 * token + k); })};
      EXPECT_TRUE(is_right(row.read(), values, inputs, kGpu, schedule)) << "token " << token;
    }
  }

  Random random_;
};

TEST_F(GpuLarge, OutputPast32BitOffsets) { expect_right_rows({16744, 128256, 128}); }

TEST_F(GpuLarge, MoreTokensThanAGridHolds) {
  expect_right_rows({262141, 128, 128});
  expect_right_rows({65536 * 16 + 5, 40, 128});
}

// With K = 8 the rows of x do not overlap, which these kernels need.
TEST_F(GpuLarge, WgmmaKernelsPast32BitOffsetsAndGridLimits) {
  if (!has_wgmma_kernels(kGpu)) GTEST_SKIP() << "the code that runs on this GPU has no wgmma kernels";
  expect_right_rows({16744, 128256, 8}, "tile=1");
  expect_right_rows({65536 * 16 + 5, 40, 8}, "tile=1,tokens=16");
}

TEST_F(GpuLarge, StridesPast32BitOffsets) {
  const Trial trial(kGpu, {"nvfp4"}, {3, 40, 256}, kType);
  const Product product(trial.weight(), trial.inputs());
  constexpr int64_t kStride = (int64_t{1} << 31) + 8;
  constexpr size_t kRowBytes = 256 * sizeof(uint16_t);
  const Memory wide(kGpu, 2 * kStride * sizeof(uint16_t) + kRowBytes);
  for (int64_t row = 0; row < 3; ++row) {
    const auto* from = static_cast<const std::byte*>(product.x().matrix()->data) + row * kRowBytes;
    check(bitmill_copy(wide.data() + row * kStride * sizeof(uint16_t), kGpu, from, kGpu, kRowBytes, nullptr));
  }
  const bitmill_matrix x{wide.data(), kType, kGpu, 3, 256, kStride, 1};
  for (const std::string& family : families(kGpu)) {
    const Product wide_product(trial.weight(), trial.inputs(), {family});
    const bitmill_matmul_options options = wide_product.options();
    check(bitmill_matmul(&x, trial.weight().get(), wide_product.y().matrix(), &options));
    EXPECT_TRUE(same_bits(wide_product.result(), trial.run({family}))) << family;
  }
}

// Row n's codes are a window that starts n bytes into one long row.
TEST_F(GpuLarge, WeightPast32BitOffsets) {
  constexpr int64_t kN = (1 << 18) + 40, kK = 1 << 14, kChecked = 80;
  const Format format("int8-channel");
  const Values line = make_grid(1, kN + kK, [&](int64_t, int64_t) { return random_.integer(0, 255); });
  const Tensor storage(BITMILL_CPU, BITMILL_U8, line);
  const bitmill_matrix codes{storage.matrix()->data, BITMILL_U8, BITMILL_CPU, kN, kK, 1, 1};
  const Tensor scales(BITMILL_CPU, format.scale_dtype, Values(kN, 1, 0x1p-7));
  const Weight weight(kGpu, format, kN, kK);
  check(weight.try_pack({sizeof(bitmill_codes), &codes, scales.matrix(), nullptr, nullptr, nullptr, nullptr}));

  const Inputs inputs{kType, random_values(kType, 1, kK, random_)};
  for (const std::string& family : families(kGpu)) {
    const Values y = multiply(weight, inputs, {family});
    for (const int64_t first : {int64_t{0}, kN / 2, kN - kChecked}) {
      Quantized part = uniform_weight(format, kChecked, kK, 0, 0x1p-7);
      part.codes = make_grid<uint8_t>(kChecked, kK, [&](int64_t n, int64_t k) { return line(0, first + n + k); });
      const Values outputs = make_grid(1, kChecked, [&](int64_t, int64_t n) { return y(0, first + n); });
      EXPECT_TRUE(is_right(outputs, part, inputs, kGpu, family)) << "rows from " << first << ", " << family;
    }
  }
}

// Enough blocks to fill the GPU several times over, under the planner's own choices.
TEST_F(GpuLarge, ModelLayers) {
  const std::vector<Shape> shapes = {{1, 6144, 4096}, {16, 4096, 4096}, {2, 14336, 4096},
                                     {9, 2112, 7392}, {40, 4096, 2048}, {600, 4096, 128}};
  on_threads(static_cast<int>(common_formats().size()), [&](int format) {
    for (const Shape& shape : shapes) EXPECT_TRUE(Trial(kGpu, common_formats()[format], shape, kType).passes({}, 2));
  });
}

}  // namespace
}  // namespace bitmill::tests

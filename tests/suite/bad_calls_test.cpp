// A product or an allocation with bad input gets a specific error, and leaves the library usable.
#include <optional>

#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

// A valid call, for a test to spoil.
struct Arguments {
  bitmill_matrix x, y, bias;
  bitmill_matmul_options options;
  const bitmill_weight* weight;
};

class BadCalls : public OnTarget {
 protected:
  void SetUp() override {
    OnTarget::SetUp();
    if (!IsSkipped()) trial_.emplace(device(), Format("int4-g128"), Shape{4, 32, 256}, BITMILL_F16);
  }

  void TearDown() override {
    if (trial_) {
      EXPECT_TRUE(trial_->passes());
    }
  }

  // A refused call must also leave y as it was.
  testing::AssertionResult is_rejected(const std::function<void(Arguments&)>& spoil, const char* words) const {
    const Product product(trial_->weight(), trial_->inputs(), {.workspace_bytes = 64});
    Arguments call{*product.x().matrix(), *product.y().matrix(), *product.options().bias, product.options(),
                   trial_->weight().get()};
    call.options.bias = &call.bias;
    spoil(call);
    const Values before = product.result();
    const bitmill_status status = bitmill_matmul(&call.x, call.weight, &call.y, &call.options);
    const testing::AssertionResult verdict = rejects(status, words);
    return verdict ? same_bits(product.result(), before) : verdict;
  }

  std::optional<Trial> trial_;
};

TEST_P(BadCalls, WrongDtype) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.dtype = BITMILL_U8; }, "x is uint8"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.dtype = 99; }, "dtype 99"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.y.dtype = BITMILL_BF16; }, "y is bfloat16"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.bias.dtype = BITMILL_BF16; }, "bias is bfloat16"));
  const char* words = target().is_cpu() ? "y is float16" : "x is float32";
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.dtype = BITMILL_F32; }, words));
}

TEST_P(BadCalls, OnlyTheCpuTakesADenseWeightOfAnotherType) {
  Random random;
  const Quantized values = random_weight({"bf16"}, 32, 256, random);
  if (target().is_cpu()) {
    EXPECT_TRUE(Trial(device(), values, trial_->inputs()).passes());
    return;
  }
  const Weight dense(device(), values);
  EXPECT_TRUE(is_rejected([&](Arguments& call) { call.weight = dense.get(); }, "x is float16 and the weight is bf16"));
}

TEST_P(BadCalls, WrongShape) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.cols = 255; }, "255 columns"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.rows = -1; }, "negative"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.row_stride = -256; }, "negative"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.y.rows = 3; }, "y has shape [3, 32]"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.y.cols = 31; }, "y has shape [4, 31]"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.bias.cols = 31; }, "bias has shape"));
}

TEST_P(BadCalls, MixedDevices) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { ++call.x.device; }, "x is on"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { ++call.y.device; }, "y is on"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { ++call.bias.device; }, "bias is on"));
}

TEST_P(BadCalls, NullAndMisalignedPointers) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.weight = nullptr; }, "weight is NULL"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.data = nullptr; }, "NULL"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.y.data = nullptr; }, "NULL"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.bias.data = nullptr; }, "NULL"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.data = static_cast<char*>(call.x.data) + 1; }, "aligned"));
  const Product product(trial_->weight(), trial_->inputs());
  EXPECT_TRUE(rejects(bitmill_matmul(nullptr, trial_->weight().get(), product.y().matrix(), nullptr), "x is NULL"));
  EXPECT_TRUE(rejects(bitmill_matmul(product.x().matrix(), trial_->weight().get(), nullptr, nullptr), "y is NULL"));
}

TEST_P(BadCalls, OverlappingMemory) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.y.data = call.x.data; }, "y overlaps x"));
  EXPECT_TRUE(
      is_rejected([](Arguments& call) { call.y.data = static_cast<uint16_t*>(call.x.data) + 1023; }, "y overlaps"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.bias.data = call.y.data; }, "y overlaps bias"));
  EXPECT_TRUE(is_rejected([&](Arguments& call) { call.y.data = trial_->weight().info().data; }, "overlaps the weight"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.y.row_stride = 31; }, "overlap"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.y.col_stride = 0; }, "overlap"));
}

TEST_P(BadCalls, SizesThatOverflow) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.row_stride = INT64_MAX / 2; }, "overflow"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.x.rows = call.y.rows = INT64_MAX; }, "overflow"));
  size_t bytes = 0;
  EXPECT_TRUE(rejects(bitmill_workspace_bytes(trial_->weight().get(), INT64_MAX, &bytes), "max_m"));
  EXPECT_TRUE(rejects(bitmill_workspace_bytes(trial_->weight().get(), -1, &bytes), "max_m"));
}

TEST_P(BadCalls, WrongWorkspace) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.options.workspace = nullptr; }, "workspace is NULL"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.options.workspace = call.y.data; }, "workspace overlaps y"));
  EXPECT_TRUE(is_rejected(
      [](Arguments& call) { call.options.workspace = static_cast<char*>(call.options.workspace) + 4; }, "aligned"));
  if (trial_->weight().workspace_bytes(4) > 0) {
    EXPECT_TRUE(is_rejected([](Arguments& call) { call.options.schedule = "k_blocks=2"; }, "workspace_bytes is 64"));
  }
}

TEST_P(BadCalls, WrongSchedule) {
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.options.schedule = "speed=11"; }, "speed"));
  EXPECT_TRUE(is_rejected([](Arguments& call) { call.options.schedule = "rows=1024,k_split=32"; }, "schedule"));
}

TEST_P(BadCalls, WeightWithNoValues) {
  const Weight empty(device(), {"int4-g128"}, 32, 256);
  EXPECT_TRUE(is_rejected([&](Arguments& call) { call.weight = empty.get(); }, "no values"));
  EXPECT_TRUE(rejects(bitmill_weight_copy(trial_->weight().get(), empty.get(), nullptr), "no values"));
}

TEST_P(BadCalls, WrongBuffer) {
  const bitmill_weight_spec spec{sizeof(spec), "int4-g128", 32, 256, 0, 0, 0};
  const size_t bytes = trial_->weight().info().bytes;
  const Memory buffer(device(), bytes + 16);
  bitmill_weight* weight = nullptr;
  EXPECT_TRUE(rejects(bitmill_weight_create(&spec, device(), buffer.data(), bytes - 1, &weight), "buffer_bytes"));
  EXPECT_TRUE(rejects(bitmill_weight_create(&spec, device(), buffer.data() + 8, bytes, &weight), "aligned"));
  if (!target().is_cpu()) {
    const Memory host(BITMILL_CPU, bytes);
    EXPECT_TRUE(rejects(bitmill_weight_create(&spec, device(), host.data(), bytes, &weight), "host memory"));
  }
  EXPECT_EQ(weight, nullptr);
}

TEST_P(BadCalls, OutOfMemory) {
  void* data = nullptr;
  EXPECT_TRUE(fails(bitmill_allocate(device(), size_t{1} << 50, &data), BITMILL_OUT_OF_MEMORY, "memory"));
  const bitmill_weight_spec spec{sizeof(spec), "int8-g128", int64_t{1} << 30, int64_t{1} << 20, 0, 0, 0};
  bitmill_weight* weight = nullptr;
  EXPECT_TRUE(fails(bitmill_weight_create(&spec, device(), nullptr, 0, &weight), BITMILL_OUT_OF_MEMORY, "memory"));
}

TEST_P(BadCalls, NoSuchDevice) {
  void* data = nullptr;
  EXPECT_TRUE(rejects(bitmill_allocate(-2, 16, &data), "-2"));
  EXPECT_TRUE(fails(bitmill_allocate(63, 16, &data), BITMILL_NO_DEVICE, ""));
}

BITMILL_SUITE(BadCalls, main_targets());

}  // namespace
}  // namespace bitmill::tests

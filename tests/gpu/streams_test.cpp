// The hard cases that need real streams, graphs and concurrency.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <iostream>

#include "gpu/runtime.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

constexpr bitmill_dtype kType = BITMILL_BF16;

size_t span_of(const bitmill_matrix& matrix) { return matrix.rows * matrix.cols * sizeof(uint16_t); }

Call with_workspace(const Trial& trial) {
  return {.workspace_bytes = trial.weight().workspace_bytes(trial.inputs().x.rows)};
}

// Many runs of one product, each into an output of its own, so that no wait comes between them.
class Runs {
 public:
  Runs(const Weight& weight, const Inputs& inputs, int count, const std::string& schedule = "")
      : weight_(weight),
        product_(weight, inputs, {.schedule = schedule, .workspace_bytes = weight.workspace_bytes(inputs.x.rows)}),
        bytes_(span_of(*product_.y().matrix())),
        outputs_(kGpu, bytes_ * count) {
    product_.launch();
    check_cuda(cudaDeviceSynchronize());
  }

  void launch_next() {
    bitmill_matrix y = *product_.y().matrix();
    y.data = outputs_.data() + bytes_ * launched_++;
    const bitmill_matmul_options options = product_.options(stream_.get());
    check(bitmill_matmul(product_.x().matrix(), weight_.get(), &y, &options));
  }

  // How many runs gave other bits than a run on an idle GPU.
  [[nodiscard]] int differing() const {
    std::vector<std::byte> alone(bytes_), all(bytes_ * launched_);
    check(bitmill_copy(all.data(), BITMILL_CPU, outputs_.data(), kGpu, all.size(), stream_.get()));
    check(bitmill_copy(alone.data(), BITMILL_CPU, product_.y().matrix()->data, kGpu, bytes_, nullptr));
    static_cast<void>(product_.result());  // for the workspace's guards
    int count = 0;
    for (int run = 0; run < launched_; ++run)
      count += std::equal(alone.begin(), alone.end(), &all[run * bytes_]) ? 0 : 1;
    return count;
  }

 private:
  const Weight& weight_;
  Product product_;
  size_t bytes_;
  Memory outputs_;
  Stream stream_;
  int launched_ = 0;
};

class GpuStreams : public OnGpu {
 protected:
  Random random_;
};

// No M may need set-up, so each is first seen under capture too.
void capture_first_calls_and_exit() {
  const Trial trial(kGpu, {"int4-g128"}, {512, 256, 1024}, kType);
  const Product product(trial.weight(), trial.inputs(), with_workspace(trial));
  const Stream stream;
  const Graph graph(stream, [&] {
    bitmill_matrix x = *product.x().matrix(), y = *product.y().matrix();
    const bitmill_matmul_options options = product.options(stream.get());
    for (x.rows = y.rows = 1; x.rows <= 512; ++x.rows, ++y.rows)
      check(bitmill_matmul(&x, trial.weight().get(), &y, &options));
  });
  graph.replay();
  const testing::AssertionResult verdict = trial.admits(product.result(stream.get()));
  std::cerr << verdict.message();
  std::_Exit(verdict ? 0 : 1);
}

TEST_F(GpuStreams, TheFirstCallsOfAProcessAreCaptured) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // starts the executable afresh
  EXPECT_EXIT(capture_first_calls_and_exit(), testing::ExitedWithCode(0), "");
}

TEST_F(GpuStreams, NoTokensLaunchNothing) {
  const Trial trial(kGpu, {"nvfp4"}, {0, 64, 64}, kType);
  const Product product(trial.weight(), trial.inputs());
  const Stream stream;
  EXPECT_EQ(Graph(stream, [&] { product.launch(stream.get()); }).nodes(), 0);
}

TEST_F(GpuStreams, AGraphOutlivesLargerCalls) {
  const Trial trial(kGpu, {"int4-g32"}, {1, 512, 2048}, kType);
  const Product product(trial.weight(), trial.inputs(), with_workspace(trial));
  const Stream stream;
  const Graph graph(stream, [&] { product.launch(stream.get()); });
  multiply(trial.weight(), {kType, {8192, 2048, 1}}, {.workspace_bytes = trial.weight().workspace_bytes(8192)});
  const Tensor over_freed_memory(kGpu, BITMILL_U8, 1, 64 << 20);
  graph.replay();
  EXPECT_TRUE(same_bits(product.result(stream.get()), trial.run(with_workspace(trial))));
}

TEST_F(GpuStreams, ARefillReachesTheNextCallAndEarlierGraphs) {
  for (const Format& format : common_formats()) {
    const Trial trial(kGpu, format, {5, 512, 1024}, kType);
    const Product captured(trial.weight(), trial.inputs()), eager(trial.weight(), trial.inputs());
    const Stream stream;
    const Graph graph(stream, [&] { captured.launch(stream.get()); });
    graph.replay();
    const Quantized values = random_weight(format, 512, 1024, random_);
    trial.weight().pack(values, stream.get());
    eager.launch(stream.get());
    graph.replay();
    EXPECT_TRUE(within_bound(eager.result(stream.get()), reference_product(values, trial.inputs()))) << format;
    EXPECT_TRUE(same_bits(captured.result(stream.get()), eager.result())) << format;
  }
}

// Whether a wgmma kernel may scale the weights depends on their values, and a graph keeps its kernel and arguments.
TEST_F(GpuStreams, AGraphFollowsARefillToExtremeScalesAndBack) {
  const std::string family = families(kGpu).back();
  for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
    const Quantized tame = random_weight({"int4-g32", BITMILL_F32}, 128, 512, random_);
    Quantized extreme = tame;
    for (int64_t row = 0; row < tame.n(); ++row) extreme.scales(row, 3) = 0x1p-100;
    const Trial trial(kGpu, tame, {dtype, random_values(dtype, 40, 512, random_)});
    const Product product(trial.weight(), trial.inputs(), {family});
    const Stream stream;
    const Graph graph(stream, [&] { product.launch(stream.get()); });
    const auto replay_with = [&](const Quantized& values) {
      trial.weight().pack(values, stream.get());
      graph.replay();
      return product.result(stream.get());
    };
    const Values first = replay_with(tame);
    EXPECT_TRUE(trial.admits(first, family));
    EXPECT_TRUE(within_bound(replay_with(extreme), reference_product(extreme, trial.inputs())));
    EXPECT_TRUE(same_bits(replay_with(tame), first));
  }
}

TEST_F(GpuStreams, FillingUnderCaptureIsRefusedAndSparesTheCapture) {
  const Quantized values = random_weight({"int4-g128"}, 64, 256, random_);
  const Trial trial(kGpu, values, {kType, random_values(kType, 1, 256, random_)});
  const Sources sources(values);
  const Product product(trial.weight(), trial.inputs());
  const Stream stream;
  Graph(stream, [&] {
    EXPECT_TRUE(rejects(trial.weight().try_pack(sources.codes(), stream.get()), "captured"));
    product.launch(stream.get());
  }).replay();
  EXPECT_TRUE(within_bound(product.result(stream.get()), trial.reference()));
}

TEST_F(GpuStreams, ACallWaitsForASlowProducer) {
  for (const Format& format : common_formats()) {
    const Trial trial(kGpu, format, {9, 512, 1024}, kType);
    const Product source(trial.weight(), trial.inputs());
    for (const Call& call : {Call{families(kGpu).front()},
                             Call{families(kGpu).back()},
                             {families(kGpu).back() + ",body=8"},
                             {.no_dependent_launch = true}}) {
      const Product late(trial.weight(), {trial.inputs().dtype, {9, 1024, NAN}, trial.inputs().bias}, call);
      const Stream stream;
      copy_slowly(late.x().matrix()->data, source.x().matrix()->data, span_of(*source.x().matrix()), stream);
      late.launch(stream.get());
      EXPECT_TRUE(trial.admits(late.result(stream.get()), call.schedule)) << format << call.schedule;
    }
  }
}

// For 257 tokens, whose remainder would end long before its body.
const char* slow_body() { return has_wgmma_kernels(kGpu) ? "tile=1,tokens=256,rows=128,k_blocks=1,body=256" : ""; }

// Each call reads what the one before wrote, and overwrites what that one read.
TEST_F(GpuStreams, AChainOfDependentCalls) {
  constexpr int64_t kSide = 1024;
  constexpr int kLinks = 12;  // values grow about thirtyfold a link, which BF16 can hold
  std::vector<Quantized> values;
  std::deque<Weight> weights;
  for (const Format& format : common_formats()) {
    if (format.x_dtype(kType) != kType) continue;
    weights.emplace_back(kGpu, values.emplace_back(random_weight(format, kSide, kSide, random_)));
  }

  for (const int64_t m : {1, 16, 40, 257}) {
    const Values first = random_values(kType, m, kSide, random_);
    const Call call{.schedule = m > 256 ? slow_body() : "", .workspace_bytes = weights[0].workspace_bytes(m)};
    Inputs serial{kType, first};
    for (int link = 0; link < kLinks; ++link) {
      const Values y = multiply(weights[link % weights.size()], serial, call);
      ASSERT_TRUE(is_right(y, values[link % weights.size()], serial, kGpu));
      serial.x = y;
    }

    const Product ends(weights[0], {kType, first}, call);
    const Stream stream;
    const auto launch_chain = [&] {
      const std::array buffers = {ends.x().matrix(), ends.y().matrix()};
      const bitmill_matmul_options options = ends.options(stream.get());
      for (int link = 0; link < kLinks; ++link) {
        check(bitmill_matmul(buffers[link % 2], weights[link % weights.size()].get(), buffers[1 - link % 2], &options));
      }
    };
    const Graph graph(stream, launch_chain);
    for (int round = 0; round < 40; ++round) {
      ends.x().write(first);
      round % 2 == 0 ? launch_chain() : graph.replay();
      ASSERT_TRUE(same_bits(ends.x().read(stream.get()), serial.x)) << "M=" << m << ", round " << round;
    }
  }
}

// Links take turns with each kind of small kernel. `options` come with a norm.
bitmill_matmul_options varied(bitmill_matmul_options options, int link, const bitmill_matrix* x) {
  if (link % 4 == 0) options.norm_gamma = nullptr;
  if (link % 2 == 1) options.residual = x;
  if (link % 4 == 2) options.activations = BITMILL_ACTIVATIONS_FP8;
  if (link % 4 == 3) options.invariant = 1;
  return options;
}

// A small kernel lets the next launch start early, so here several are in flight over one workspace.
TEST_F(GpuStreams, AChainWithSmallKernelsBetweenItsProducts) {
  constexpr int64_t kSide = 2048;
  constexpr int kLinks = 16;
  const Quantized values = random_weight({"fp8-channel"}, kSide, kSide, random_);
  const Weight plain(kGpu, values), gathered = gathered_weight(kGpu, values, random_map(kSide, kSide, random_), kSide);
  for (const int64_t m : {1, 16, 48, 49, 200, 257}) {
    Inputs inputs{BITMILL_F16, random_values(BITMILL_F16, m, kSide, random_)};
    inputs.gamma = Values(1, kSide, 0x1p-5);
    const Product ends(plain, inputs, {.workspace_bytes = size_t{16} << 20});
    const Stream stream;
    const auto launch_chain = [&](bool dependent) {
      const std::array buffers = {ends.x().matrix(), ends.y().matrix()};
      for (int link = 0; link < kLinks; ++link) {
        bitmill_matmul_options options = varied(ends.options(stream.get()), link, buffers[link % 2]);
        options.no_dependent_launch = dependent ? 0 : 1;
        if (m > 256 && link % 4 == 1) options.schedule = slow_body();
        check(bitmill_matmul(buffers[link % 2], (link % 4 < 2 ? gathered : plain).get(), buffers[1 - link % 2],
                             &options));
      }
    };
    launch_chain(false);
    const Values serial = ends.x().read(stream.get());
    ASSERT_TRUE(std::ranges::all_of(serial.cells, [](double value) { return std::isfinite(value); }));
    const Graph graph(stream, [&] { launch_chain(true); });
    for (int round = 0; round < 20; ++round) {
      ends.x().write(inputs.x);
      round % 2 == 0 ? launch_chain(true) : graph.replay();
      ASSERT_TRUE(same_bits(ends.x().read(stream.get()), serial)) << "M=" << m << ", round " << round;
    }
  }
}

TEST_F(GpuStreams, AThousandRunsGiveTheSameBits) {
  for (const Format& format : common_formats()) {
    const Trial trial(kGpu, format, {1, 512, 16384}, kType);
    EXPECT_TRUE(trial.passes(with_workspace(trial)));
    Runs runs(trial.weight(), trial.inputs(), 1000);
    for (int run = 0; run < 1000; ++run) runs.launch_next();
    EXPECT_EQ(runs.differing(), 0) << format;
  }
}

TEST_F(GpuStreams, WgmmaKernelsGiveTheSameBitsUnderLoad) {
  if (!has_wgmma_kernels(kGpu)) GTEST_SKIP() << "the code that runs on this GPU has no wgmma kernels";
  constexpr int kRounds = 100;
  const Weight weight(kGpu, random_weight({"int4-g128"}, 2048, 2048, random_));
  Runs split(weight, {kType, random_values(kType, 40, 2048, random_)}, kRounds, "tile=1,k_blocks=3");
  Runs turns(weight, {kType, random_values(kType, 200, 2048, random_)}, kRounds, "tile=1,tokens=16,rows=64,k_blocks=1");
  for (int round = 0; round < kRounds; ++round) {
    split.launch_next();
    turns.launch_next();
  }
  EXPECT_EQ(split.differing(), 0);
  EXPECT_EQ(turns.differing(), 0);
}

TEST_F(GpuStreams, TwoStreamsShareAWeightBesideALargeProduct) {
  constexpr int kRounds = 10000, kRoundsPerLarge = 100;
  const Weight weight(kGpu, random_weight({"int4-g128"}, 512, 16384, random_));
  Runs one(weight, {kType, random_values(kType, 1, 16384, random_)}, kRounds);
  Runs nine(weight, {kType, random_values(kType, 9, 16384, random_)}, kRounds);
  Runs large(weight, {kType, random_values(kType, 1024, 16384, random_)}, kRounds / kRoundsPerLarge);
  for (int round = 0; round < kRounds; ++round) {
    if (round % kRoundsPerLarge == 0) large.launch_next();
    one.launch_next();
    nine.launch_next();
  }
  EXPECT_EQ(one.differing(), 0);
  EXPECT_EQ(nine.differing(), 0);
  EXPECT_EQ(large.differing(), 0);
}

TEST_F(GpuStreams, TheCurrentDeviceStaysTheCallers) {
  int count = 0, current = -1;
  check_cuda(cudaGetDeviceCount(&count));
  check_cuda(cudaSetDevice(count - 1));  // another than the weight's, if there is one
  EXPECT_TRUE(Trial(kGpu, {"nvfp4"}, {2, 64, 256}, kType).passes());
  check_cuda(cudaGetDevice(&current));
  EXPECT_EQ(current, count - 1);
  check_cuda(cudaSetDevice(kGpu));
}

}  // namespace
}  // namespace bitmill::tests

// The hard cases of the FP8 calls that need real streams and graphs.
#include <cstdlib>
#include <iostream>

#include "gpu/runtime.hpp"
#include "support/numbers.hpp"
#include "support/scaled.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

class GpuScaledStreams : public OnGpu {
 protected:
  Random random_;
};

// Nothing has loaded these kernels before the capture starts.
void capture_first_calls_and_exit(const std::string& family) {
  Random random;
  const ScaledInputs inputs = random_scaled_inputs({130, 136, 256}, ScaleKind::blocks, BITMILL_BF16, random);
  const ScaledProduct product(kGpu, inputs, {.schedule = family});
  const Tensor x(kGpu, BITMILL_BF16, Values{2, 64, 7}), codes(kGpu, BITMILL_E4M3, 2, 64),
      scales(kGpu, BITMILL_F32, 2, 1);
  const Stream stream;
  const Graph graph(stream, [&] {
    auto options = sized<bitmill_activation_options>();
    options.stream = stream.get();
    check(bitmill_quantize_activations(x.matrix(), codes.matrix(), scales.matrix(), &options));
    product.launch(stream.get());
  });
  graph.replay();
  const Values replayed = product.y.read(stream.get());
  const bool right = graph.nodes() == 2 && same_values(codes.read(), {2, 64, 448}) &&
                     same_bits(replayed, product.run()) && scaled_passes(kGpu, inputs, product.call);
  std::cerr << (right ? "" : "the replay is wrong");
  std::_Exit(right ? 0 : 1);
}

TEST_F(GpuScaledStreams, TheFirstCallsOfAProcessAreCaptured) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // starts the executable afresh
  EXPECT_EXIT(capture_first_calls_and_exit(families(kGpu).back()), testing::ExitedWithCode(0), "");
}

void capture_cublaslt_and_exit() {
  Random random;
  const ScaledInputs inputs = exact_scaled_inputs({32, 128, 256}, ScaleKind::tensor, BITMILL_BF16, random);
  const ScaledProduct product(kGpu, inputs, {.schedule = "cublaslt=1"});
  check(bitmill_use_cublaslt(kGpu, 1));
  const Stream stream;
  Graph(stream, [&] { product.launch(stream.get()); }).replay();
  std::_Exit(same_bits(product.y.read(stream.get()), ScaledProduct(kGpu, inputs, {}).run()) ? 0 : 1);
}

TEST_F(GpuScaledStreams, TheFirstCallOfCublasltIsCaptured) {
  if (bitmill_use_cublaslt(kGpu, 1) == BITMILL_UNSUPPORTED) GTEST_SKIP() << bitmill_last_error();
  check(bitmill_use_cublaslt(kGpu, 0));
  auto info = sized<bitmill_device_info>();
  check(bitmill_get_device_info(kGpu, &info));
  if (info.capability < 89) GTEST_SKIP() << "cuBLASLt has no FP8 for this GPU";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(capture_cublaslt_and_exit(), testing::ExitedWithCode(0), "");
}

TEST_F(GpuScaledStreams, EveryOperandMayComeFromTheKernelBefore) {
  for (const ScaleKind kind : {ScaleKind::token_and_output, ScaleKind::blocks}) {
    const ScaledInputs inputs = random_scaled_inputs({20, 256, 512}, kind, BITMILL_BF16, random_);
    std::vector<ScaledCall> calls = in_each_family(kGpu, inputs);
    calls.push_back({.schedule = families(kGpu).back() + ",body=16"});
    for (const ScaledCall& call : calls) {
      const ScaledProduct source(kGpu, inputs, call), product(kGpu, inputs, call);
      const Values expected = source.run();
      const Stream stream;
      for (const auto member : {&ScaledProduct::a, &ScaledProduct::b, &ScaledProduct::scale_a, &ScaledProduct::scale_b,
                                &ScaledProduct::bias}) {
        const bitmill_matrix& late = *(product.*member).matrix();
        (product.*member).write({}, stream.get());
        copy_slowly(late.data, (source.*member).matrix()->data, late.rows * late.cols * bytes_of(late.dtype), stream);
        product.launch(stream.get());
        EXPECT_TRUE(same_bits(product.y.read(stream.get()), expected)) << call.schedule;
      }
    }
  }
}

}  // namespace
}  // namespace bitmill::tests

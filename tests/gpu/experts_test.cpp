// What of experts only a GPU can show: graphs, the order of streams, and large offsets.
#include <cmath>

#include "gpu/runtime.hpp"
#include "support/target.hpp"
#include "support/toy_experts.hpp"

namespace bitmill::tests {
namespace {

class GpuMoe : public OnGpu {};

TEST_F(GpuMoe, AGraphFollowsNewIds) {
  const Toy toy(kGpu);
  const Stream stream;
  for (const int64_t m : {1, 16, 300}) {
    MoeCall call(toy.mixture, Toy::inputs({{0, 1}}, 0.5, m));
    call.options.stream = stream.get();
    const Graph graph(stream, [&] { check(call.run()); });
    EXPECT_EQ(graph.nodes(), m <= 16 ? 3 : 4);
    graph.replay();
    EXPECT_TRUE(has_rows(call.y.read(stream.get()), {1.5}));
    call.ids.write(Toy::inputs({{2, 3}}, 0.5, m).ids, stream.get());
    graph.replay();
    EXPECT_TRUE(has_rows(call.y.read(stream.get()), {3.5}));
  }
}

// The down product and the sum read the ids before they wait.
TEST_F(GpuMoe, NoStepReadsTheIdsBeforeTheyAreWritten) {
  const Toy toy(kGpu);
  const Stream stream;
  for (const int64_t m : {2, 300}) {
    MoeCall call(toy.mixture, Toy::inputs({{-1, 0}}, 0.5, m));
    const Tensor later(kGpu, BITMILL_I32, Toy::inputs({{2, 3}}, 0.5, m).ids);
    call.options.stream = stream.get();
    copy_slowly(call.ids_view.data, later.matrix()->data, m * 2 * sizeof(int32_t), stream);
    check(call.run());
    EXPECT_TRUE(has_rows(call.y.read(stream.get()), {3.5})) << "M=" << m;
  }
}

// These take three batches, and each expert's pairs many tiles.
TEST_F(GpuMoe, TheLastOfManyTokensIsRight) {
  const Toy toy(kGpu, 4, 0, 16);
  const MoeInputs inputs =
      Toy::inputs({std::vector<double>(10, 0), std::vector<double>(10, 3), {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, 0.5, 21846);
  EXPECT_TRUE(has_rows(run_moe(toy.mixture, inputs), {5, 20, 5}));
}

TEST_F(GpuMoe, TheLastExpertOfAStackOfOver4GibIsRight) {
  constexpr int64_t kCount = 4096, kRows = 4608;
  const Toy one(kGpu, 1, 0, kRows);
  const Memory ups(kGpu, kCount * one.up.bytes()), downs(kGpu, kCount * one.down.bytes());
  check(bitmill_copy(ups.data() + (kCount - 1) * one.up.bytes(), kGpu, one.up.data(), kGpu, one.up.bytes(), nullptr));
  check(bitmill_copy(downs.data() + (kCount - 1) * one.down.bytes(), kGpu, one.down.data(), kGpu, one.down.bytes(),
                     nullptr));
  const bitmill_weight_spec up = one.up.spec(), down = one.down.spec();
  MoeCall call(one.mixture, Toy::inputs({{kCount - 1}}, 1));
  call.experts = Experts({sizeof(bitmill_experts_spec), kCount, &up, &down, 0, 0, 0}, kGpu, ups.data(),
                         kCount * one.up.bytes(), downs.data(), kCount * one.down.bytes());
  const Buffer workspace(kGpu, call.experts.workspace_bytes(1, 1));
  call.options.workspace = workspace.data();
  call.options.workspace_bytes = workspace.size();
  check(call.run());
  EXPECT_TRUE(has_rows(call.y.read(), {1}));
}

}  // namespace
}  // namespace bitmill::tests

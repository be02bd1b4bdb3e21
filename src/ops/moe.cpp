// A mixture of experts on a GPU: two products, each with a plan of its own.
//
//   ids --> (sort) --> up --> inner, in x's type --> down --> a row in FP32 for each pair --> combine --> y
#include "ops/moe.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "cuda/gpu.hpp"
#include "ops/product.hpp"
#include "plan/cache.hpp"
#include "plan/pairs.hpp"
#include "plan/planner.hpp"

namespace bitmill::ops {
namespace {

// A long call takes its tokens in batches, which bound the workspace and the grids.
class MoeWorkspace {
 public:
  MoeWorkspace(const Experts& experts, int64_t m, int64_t top_k)
      : inner_pitch_(round_up(experts.down.weight.k(), kUnit)),
        partial_pitch_(round_up(experts.down.weight.layout.n, kUnit)),
        batch_(std::min(m, longest_batch(top_k))),
        pairs_(round_up(batch_ * top_k, kUnit)),
        sorted_(2 * (pairs_ + round_up(int64_t{experts.count}, kUnit)) * kWord),
        inner_(sorted_ + (pairs_ + int64_t{plan::kWidestTile} * experts.count) * kWord),
        partials_(inner_ + pairs_ * inner_pitch_ * kHalfWord) {}

  [[nodiscard]] int64_t batch() const { return batch_; }
  [[nodiscard]] size_t bytes() const { return partials_ + pairs_ * partial_pitch_ * kWord; }
  [[nodiscard]] plan::Staged lists() const { return {0, BITMILL_U8, 1, inner_, inner_}; }
  [[nodiscard]] int64_t sorted_offset() const { return sorted_; }
  [[nodiscard]] plan::Staged inner(bitmill_dtype dtype, int64_t pairs, int64_t cols) const {
    return {static_cast<size_t>(inner_), dtype, pairs, cols, inner_pitch_};
  }
  [[nodiscard]] plan::Staged partials(int64_t pairs, int64_t cols) const {
    return {static_cast<size_t>(partials_), BITMILL_F32, pairs, cols, partial_pitch_};
  }

 private:
  static constexpr int64_t kUnit = 8, kWord = 4, kHalfWord = 2;

  // Each batch reads all the experts again, so it must be long enough for the arithmetic to outlast that.
  [[nodiscard]] int64_t longest_batch(int64_t top_k) const {
    constexpr int64_t kMostBytes = int64_t{1} << 29, kMostPairs = 1 << 18, kMostTokens = 1 << 15;
    const int64_t pairs = std::min(kMostBytes / (inner_pitch_ * kHalfWord + partial_pitch_ * kWord), kMostPairs);
    return std::clamp<int64_t>(pairs / top_k, 1, kMostTokens);
  }

  int64_t inner_pitch_, partial_pitch_, batch_, pairs_;
  int64_t sorted_, inner_, partials_;  // offsets. The tiles come first
};

using Steps = std::shared_ptr<const std::vector<plan::Step>>;

Steps steps_for(const plan::Problem& problem) {
  static auto& cache = *new plan::Cache<Steps>;  // never destroyed: calls may come from exit handlers
  return cache.find_or_make(problem, [](const plan::Problem& unknown) {
    const plan::Candidate chosen = plan::choose(unknown);
    return std::make_shared<const std::vector<plan::Step>>(chosen.family->steps(unknown, chosen));
  });
}

// The plans of the up product and of the down one.
std::array<Steps, 2> plan_batch(const Experts& experts, const MoeCall& call, int64_t m) {
  const bitmill_matrix& map = call.chosen.map;
  plan::Problem problem{.operation = plan::Operation::experts,
                        .weight = experts.up.weight,
                        .m = m,
                        .dtype = call.on.x.dtype,
                        .device = &gpu::describe(experts.device),
                        .options = call.up,
                        .experts = {.count = experts.count,
                                    .known = map.data != nullptr ? static_cast<int>(map.cols) : experts.count,
                                    .top_k = static_cast<int>(call.chosen.ids.cols),
                                    .is_up = true}};
  const Steps up = steps_for(problem);
  problem.weight = experts.down.weight;
  problem.options = call.down;
  problem.experts.is_up = false;
  return {up, steps_for(problem)};
}

void run_batch(const Experts& experts, MoeCall call, const MoeWorkspace& workspace) {
  const int device = experts.device;
  const auto [up, down] = plan_batch(experts, call, call.on.x.rows);
  const int64_t pairs = call.chosen.ids.rows * call.chosen.ids.cols;
  const bitmill_matrix lists = workspace.lists().in(call.on.workspace, device);
  call.chosen.tiles = static_cast<uint32_t*>(lists.data);
  call.chosen.sorted_pairs = call.chosen.tiles + workspace.sorted_offset() / sizeof(uint32_t);
  plan::Operands on = call.on;
  on.experts = &call.chosen;
  on.pdl = on.pdl && gpu::describe(device).has_dependent_launch();

  on.y = workspace.inner(on.x.dtype, pairs, experts.down.weight.k()).in(on.workspace, device);
  on.packed = experts.up.packed;
  on.bias = call.up_bias;
  for (const plan::Step& step : *up) step.start(step.launch, on);

  const std::array settled = {call.chosen.ids, call.chosen.weights, call.chosen.map, lists};
  on.settled = settled;
  on.x = std::exchange(on.y, workspace.partials(pairs, call.on.y.cols).in(on.workspace, device));
  on.packed = experts.down.packed;
  on.bias = call.down_bias;
  down->front().start(down->front().launch, on);

  on.x = std::exchange(on.y, call.on.y);
  down->back().start(down->back().launch, on);
}

void check_moe_workspace(const Experts& experts, const MoeCall& call, size_t needed) {
  const plan::Operands& on = call.on;
  if (on.workspace_bytes < needed) {
    reject("the workspace's size is ", on.workspace_bytes, ", and these experts need ", needed,
           " bytes for this x; size the workspace with bitmill_moe_workspace_bytes");
  }
  const bitmill_matrix used = checked_workspace(on, needed);
  const auto bytes = [&](const Stack& stack) {
    return byte_range(stack.packed.data(), stack.packed.size(), experts.device);
  };
  const bitmill_matrix up = bytes(experts.up), down = bytes(experts.down);
  check_apart({&used, "workspace"}, {{&on.x, "x"},
                                     {&up, "the experts"},
                                     {&down, "the experts"},
                                     {&call.chosen.ids, "ids"},
                                     {&call.chosen.weights, "weights"},
                                     {&call.chosen.map, "expert_map"},
                                     {call.up_bias, "up_bias"},
                                     {call.down_bias, "down_bias"},
                                     {&on.y, "y"},
                                     {&on.residual, "residual"}});
}

}  // namespace

void moe(const Experts& experts, const MoeCall& call) {
  const int64_t m = call.on.x.rows;
  if (m == 0) return;
  if (experts.device == BITMILL_CPU) return moe_on_cpu(experts, call);
  const MoeWorkspace workspace(experts, m, call.chosen.ids.cols);
  check_moe_workspace(experts, call, workspace.bytes());
  const int64_t batch = workspace.batch();
  if (m % batch != 0) plan_batch(experts, call, m % batch);  // so that a refusal comes before y has changed
  for (int64_t first = 0; first < m; first += batch) {
    run_batch(experts, call.some_tokens(first, std::min(batch, m - first)), workspace);
  }
}

size_t moe_workspace_bytes(const Experts& experts, int64_t max_m, int64_t top_k) {
  return experts.device == BITMILL_CPU || max_m == 0 ? 0 : MoeWorkspace(experts, max_m, top_k).bytes();
}

}  // namespace bitmill::ops

// A mixture of experts on a GPU: two products, each with a plan of its own.
//
//   x --> (router --> logits --> route) --> ids --> (sort) --> up --> inner, in x's type --> down
//                                                                y <-- combine <-- ---- a row for each pair <-----'
//
// Few tokens get from x to their ids in one launch. With 8-bit activations, a step before each product quantizes what
// it reads.
#include "ops/moe.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/gpu.hpp"
#include "families/stream/router.hpp"
#include "ops/moe_workspace.hpp"
#include "ops/product.hpp"
#include "plan/cache.hpp"
#include "plan/pairs.hpp"
#include "select/selector.hpp"
#include "steps/experts.hpp"
#include "steps/steps.hpp"

namespace bitmill::ops {
namespace {

// One of the two products.
struct ProductPlan {
  explicit ProductPlan(const plan::Problem& problem) : scales(problem.options.x_scales) {
    const plan::Candidate chosen = select::route(problem);
    multiply = chosen.family->steps(problem, chosen).front();
    multiply.schedule = chosen.schedule;
    if (!problem.quantizes()) return;
    if (chosen.family->takes_codes) form = ActivationForm::codes_for_packed;
    const int64_t rows = problem.experts.is_up ? problem.m : problem.pairs();
    quantize = steps::quantize({rows, problem.weight.k(), problem.dtype, problem.options.x_codes(), scales, form});
  }

  [[nodiscard]] bool is_on_wgmma() const { return multiply.schedule.tile == 1; }

  std::optional<plan::Step> quantize;
  ActivationScales scales;
  ActivationForm form = ActivationForm::values;
  plan::Step multiply;
};

std::shared_ptr<const ProductPlan> product_plan(const plan::Problem& problem) {
  // Never destroyed: calls may come from exit handlers.
  static auto& cache = *new plan::Cache<std::shared_ptr<const ProductPlan>>;
  const auto make = [](const plan::Problem& unknown) { return std::make_shared<const ProductPlan>(unknown); };
  return cache.find_or_make(problem, make, select::settings_version());
}

plan::Problem expert_problem(const Experts& experts, const MoeOptions& options, const plan::Device& device, int64_t m,
                             bool is_up) {
  return plan::as_expert_product({.weight = (is_up ? experts.up : experts.down).weight,
                                  .m = m,
                                  .dtype = options.dtype,
                                  .device = &device,
                                  .options = is_up ? options.up : options.down,
                                  .aligned = options.aligned || options.norm},
                                 {.routed = experts.routed,
                                  .shared = experts.shared,
                                  .known = options.mapped_ids > 0 ? options.mapped_ids : experts.routed,
                                  .top_k = options.top_k,
                                  .is_up = is_up});
}

// Only where writing and reading FP32 would add over an eighth to the down product's bytes. fp16 could overflow where
// the weighted sum does not.
bool rounds_partials(const plan::Problem& down, const MoeOptions& options) {
  const double bytes = 2 * sizeof(float) * plan::pairs_per_expert(down) * static_cast<double>(down.layout().n);
  return down.m > plan::kFewTokens && 8 * bytes > static_cast<double>(down.layout().bytes) &&
         options.dtype == BITMILL_BF16 && !options.f32_output && !options.down.invariant;
}

struct BatchPlan {
  BatchPlan(const Experts& experts, const MoeOptions& options, const plan::Device& device, int64_t m)
      : up(product_plan(expert_problem(experts, options, device, m, true))) {
    const plan::Problem problem = expert_problem(experts, options, device, m, false);
    down = product_plan(problem);
    if (rounds_partials(problem, options)) partials = BITMILL_BF16;
    combine = steps::combine(problem, partials);
    if (problem.pairs() > kernels::kMostScannedPairs || up->is_on_wgmma() || down->is_on_wgmma()) {
      sort = steps::sort_pairs(problem, up->multiply.schedule.tokens, down->multiply.schedule.tokens);
    }
  }

  std::optional<plan::Step> sort;
  std::shared_ptr<const ProductPlan> up, down;
  bitmill_dtype partials = BITMILL_F32;
  plan::Step combine;
};

plan::Problem router_problem(const MoeOptions& options, const plan::Device& device, int64_t m) {
  return {.weight = options.router->weight->weight,
          .m = m,
          .dtype = options.dtype,
          .device = &device,
          .options = {.invariant = options.up.invariant, .bias = options.router->bias != nullptr, .f32_output = true}};
}

// The workspace must not depend on `invariant`. The room for such a product's copy of x is that of a norm.
plan::Problem largest_router_problem(const MoeOptions& options, int device, int64_t m) {
  plan::Problem problem = router_problem(options, gpu::describe(device), m);
  problem.options.invariant = false;
  problem.options.norm = true;
  return problem;
}

class Batch {
 public:
  Batch(const Experts& experts, const MoeCall& call, const MoeWorkspace& workspace)
      : experts_(experts),
        call_(call),
        workspace_(workspace),
        device_(gpu::describe(experts.device)),
        m_(call.on.x.rows),
        chosen_(call.chosen),
        on_(call.on) {
    on_.experts = &chosen_;
    on_.pdl = pdl() && !call.first_launch_waits;
  }

  void run() {
    const BatchPlan plan(experts_, call_.options, device_, m_);
    if (call_.options.router) {
      route(*call_.options.router);
    } else {
      normalize();
    }
    if (plan.sort) sort(*plan.sort);
    const int64_t pairs = m_ * (call_.options.top_k + experts_.shared);
    on_.residual = {};
    on_.packed = experts_.up.packed;
    on_.bias = call_.up_bias;
    run_product(*plan.up, workspace_.quantized_x, staged(workspace_.inners, pairs));

    const std::array settled = {chosen_.ids, chosen_.weights, chosen_.map, call_.on.residual,
                                byte_range(on_.workspace, workspace_.choice_bytes, experts_.device)};
    on_.settled = settled;
    on_.packed = experts_.down.packed;
    on_.bias = call_.down_bias;
    bitmill_matrix partials = staged(workspace_.partials, pairs);
    partials.dtype = plan.partials;
    run_product(*plan.down, workspace_.quantized_inners, partials);
    on_.residual = call_.on.residual;
    start(plan.combine, call_.on.y);
  }

 private:
  [[nodiscard]] bool pdl() const { return call_.on.pdl && device_.has_dependent_launch(); }
  [[nodiscard]] bitmill_matrix staged(const plan::Staged& place, int64_t rows) const {
    return some_rows(place.in(on_.workspace, experts_.device), 0, rows);
  }

  // The step's y is the next one's x.
  void start(const plan::Step& step, const bitmill_matrix& y) {
    on_.y = y;
    step.start(step.launch, on_);
    on_.x = y;
    on_.pdl = pdl();
  }

  void run_product(const ProductPlan& plan, MoeWorkspace::Quantized room, const bitmill_matrix& y) {
    if (plan.quantize) {
      if (plan.form != ActivationForm::values) {
        room.values.dtype = call_.options.up.x_codes();
        room.values.cols = room.values.row_stride;
      }
      if (plan.scales == ActivationScales::per_token) room.scales.cols = 1;
      on_.x_scales = staged(room.scales, on_.x.rows);
      start(*plan.quantize, staged(room.values, on_.x.rows));
    }
    start(plan.multiply, y);
  }

  void normalize() {
    if (!call_.options.norm) return;
    const plan::Problem problem{.weight = experts_.up.weight, .m = m_, .dtype = on_.x.dtype, .options = {.norm = true}};
    start(steps::normalize(problem), staged(workspace_.normalized, m_));
  }

  void route(const Router& router) {
    if (chosen_.ids.data == nullptr) chosen_.ids = staged(workspace_.ids, m_);
    if (chosen_.weights.data == nullptr) chosen_.weights = staged(workspace_.weights, m_);
    chosen_.rule = router.rule;
    chosen_.choice_bias = router.choice_bias;
    if (!router.weight) {
      normalize();
      return choose(router, call_.logits);
    }
    on_.packed = router.weight->packed;
    on_.bias = router.bias;
    const plan::Problem problem = router_problem(call_.options, device_, m_);
    plan::Problem with_norm = problem;
    with_norm.options.norm = call_.options.norm;
    if (const std::optional<plan::Step> whole = families::stream::router_step(with_norm, router.rule)) {
      return start(*whole, call_.options.norm ? staged(workspace_.normalized, m_) : on_.x);
    }
    normalize();
    const bitmill_matrix logits = staged(workspace_.logits, m_);
    multiply(problem, {.x = on_.x,
                       .y = logits,
                       .packed = on_.packed,
                       .bias = on_.bias,
                       .workspace = static_cast<std::byte*>(on_.workspace) + workspace_.bytes,
                       .workspace_bytes = on_.workspace_bytes - workspace_.bytes,
                       .stream = on_.stream,
                       .pdl = on_.pdl});
    on_.pdl = pdl();
    choose(router, logits);
  }

  void choose(const Router& router, const bitmill_matrix& logits) {
    const bitmill_matrix x = std::exchange(on_.x, logits);
    start(steps::route(m_, router.known, router.rule), x);
  }

  void sort(const plan::Step& step) {
    const auto words = [&](const plan::Staged& place) { return static_cast<uint32_t*>(staged(place, 1).data); };
    chosen_.sorted_pairs = words(workspace_.sorted_pairs);
    chosen_.rows = words(workspace_.rows);
    chosen_.up_tiles = words(workspace_.up_tiles);
    chosen_.down_tiles = words(workspace_.down_tiles);
    start(step, on_.x);
  }

  const Experts& experts_;
  const MoeCall& call_;
  const MoeWorkspace& workspace_;
  const plan::Device& device_;
  int64_t m_;
  plan::ExpertOperands chosen_;
  plan::Operands on_;
};

void check_moe_workspace(const Experts& experts, const MoeCall& call, const MoeWorkspace& workspace) {
  const plan::Operands& on = call.on;
  const std::optional<Router>& router = call.options.router;
  size_t needed = workspace.bytes;
  if (call.options.computes_logits()) {
    needed += plan::Workspace(largest_router_problem(call.options, experts.device, workspace.batch)).staged_bytes();
  }
  if (on.workspace_bytes < needed) {
    reject("the workspace's size is ", on.workspace_bytes, ", and these experts need ", needed,
           " bytes for this x; size the workspace with bitmill_moe_workspace_bytes");
  }
  const bitmill_matrix used = checked_workspace(on, needed);
  const auto bytes = [&](const Stack& stack) {
    return byte_range(stack.packed.data(), stack.packed.size(), experts.device);
  };
  const bitmill_matrix up = bytes(experts.up), down = bytes(experts.down);
  const bitmill_matrix router_weight = call.options.computes_logits() ? bytes(*router->weight) : bitmill_matrix{};
  check_apart({&used, "workspace"}, {{&on.x, "x"},
                                     {&up, "the experts"},
                                     {&down, "the experts"},
                                     {&call.chosen.ids, "ids"},
                                     {&call.chosen.weights, "weights"},
                                     {&call.chosen.map, "expert_map"},
                                     {call.up_bias, "up_bias"},
                                     {call.down_bias, "down_bias"},
                                     {&router_weight, "the router's weight"},
                                     {&call.logits, "logits"},
                                     {router ? router->bias : nullptr, "the router's bias"},
                                     {router ? &router->choice_bias : nullptr, "choice_bias"},
                                     {on.gamma, "norm_gamma"},
                                     {&on.y, "y"},
                                     {&on.residual, "residual"}});
}

}  // namespace

Mixture::Mixture(const plan::Problem& up, const plan::Problem& down)
    : experts{up.experts.routed,
              up.experts.shared,
              {up.weight},
              {down.weight},
              {.has_gate = up.layout().n != down.weight.k()}},
      options{.dtype = up.dtype,
              .top_k = up.experts.top_k,
              .mapped_ids = up.experts.known != up.experts.routed ? up.experts.known : 0,
              .aligned = up.aligned,
              .f32_output = up.options.f32_output,
              .up = up.options,
              .down = down.options} {}

void moe(const Experts& experts, const MoeCall& call) {
  const int64_t m = call.on.x.rows;
  if (m == 0) return;
  if (experts.device == BITMILL_CPU) return moe_on_cpu(experts, call);
  const MoeWorkspace workspace(experts, call.options, m);
  check_moe_workspace(experts, call, workspace);
  const int64_t batch = workspace.batch;
  // A refusal must come before y has changed.
  if (m % batch != 0) static_cast<void>(BatchPlan(experts, call.options, gpu::describe(experts.device), m % batch));
  for (int64_t first = 0; first < m; first += batch) {
    const MoeCall some = call.some_tokens(first, std::min(batch, m - first));
    Batch(experts, some, workspace).run();
  }
}

size_t moe_workspace_bytes(const Experts& experts, const MoeOptions& options, int64_t max_m) {
  if (experts.device == BITMILL_CPU || max_m == 0) return 0;
  const MoeWorkspace workspace(experts, options, max_m);
  if (!options.computes_logits()) return workspace.bytes;
  return workspace.bytes +
         workspace_bytes(largest_router_problem(options, experts.device, workspace.batch), experts.device);
}

std::vector<plan::Step> moe_steps(const plan::Problem& up, const plan::Problem& down) {
  const auto [experts, options] = Mixture(up, down);
  const int64_t batch = MoeWorkspace(experts, options, up.m).batch;
  std::vector<plan::Step> all;
  for (int64_t first = 0; first < up.m; first += batch) {
    const int64_t tokens = std::min(batch, up.m - first);
    const BatchPlan plan(experts, options, *up.device, tokens);
    for (const std::optional<plan::Step>& step : {plan.sort,
                                                  plan.up->quantize,
                                                  {plan.up->multiply},
                                                  plan.down->quantize,
                                                  {plan.down->multiply},
                                                  {plan.combine}}) {
      if (!step) continue;
      all.push_back(*step);
      all.back().first_token = first;
      all.back().tokens = tokens;
    }
  }
  return all;
}

}  // namespace bitmill::ops

// The entry points of bitmill_moe, of its workspace's size and of its launches.
#include <array>
#include <climits>
#include <cmath>
#include <limits>

#include "abi/expert_fields.hpp"
#include "abi/handles.hpp"
#include "abi/operands.hpp"
#include "abi/problem.hpp"
#include "device/pairs.hpp"
#include "families/common.hpp"
#include "format/elements.hpp"

namespace bitmill::abi {
namespace {

RouterRule read_rule(const bitmill_router& router, int64_t known, const ops::Experts& experts) {
  if (router.scoring != BITMILL_SCORING_SOFTMAX && router.scoring != BITMILL_SCORING_SIGMOID) {
    reject("scoring is ", router.scoring, "; pass a BITMILL_SCORING constant");
  }
  const int64_t groups = router.groups == 0 ? 1 : router.groups;
  if (groups < 1 || groups > kMostGroups || known % groups != 0) {
    reject("groups is ", groups, "; pass a divisor of the router's ", known, " rows, up to ", kMostGroups);
  }
  const int64_t top_groups = groups == 1 && router.top_groups == 0 ? 1 : router.top_groups;
  if (top_groups < 1 || top_groups > groups) {
    reject("top_groups is ", top_groups, " and groups is ", groups, "; pass from 1 to that many");
  }
  const int64_t choices = known / groups * top_groups;
  if (router.top_k > choices)
    reject("top_k is ", router.top_k, ", and the router has only ", choices, " ids to choose from; lower it");
  return {families::narrow(read_top_k(router.top_k, "top_k", experts.shared)), families::narrow(groups),
          families::narrow(top_groups), router.scoring == BITMILL_SCORING_SIGMOID, router.renormalize != 0};
}

ops::Router read_router(const bitmill_router& router, const ops::Experts& experts) {
  if (router.logits != nullptr) {
    if (router.weight != nullptr || router.bias != nullptr) {
      reject("the router has logits, and a ", router.weight != nullptr ? "weight" : "bias", " too; leave one out");
    }
    const int64_t known = router.logits->cols;
    if (known < 1 || known > kernels::kMostExperts)
      reject("logits has ", known, " columns; it may have 1 to ", kernels::kMostExperts);
    return {known, std::nullopt, nullptr, {}, read_rule(router, known, experts)};
  }
  const bitmill_weight& weight = required(router.weight, "the router's weight");
  const int64_t known = weight.layout.n;
  if (weight.k() != experts.up.weight.k()) {
    reject("the router's weight has K = ", weight.k(), " and the experts have K = ", experts.up.weight.k(),
           "; pass the router of these experts, as [R, K]");
  }
  if (known > kernels::kMostExperts)
    reject("the router's weight has ", known, " rows; it may have up to ", kernels::kMostExperts);
  return {known, {{weight, {weight.data, weight.size()}}}, router.bias, {}, read_rule(router, known, experts)};
}

void check_gpu_dtypes(const ops::Experts& experts, const ops::MoeOptions& options, const char* name) {
  for (const ops::Stack* stack :
       {&experts.up, &experts.down, options.computes_logits() ? &*options.router->weight : &experts.up}) {
    check_gpu_dtype({.weight = stack->weight, .dtype = options.dtype}, name);
  }
}

void read_routes(ops::MoeOptions& options, const ops::Experts& experts, const bitmill_moe_options& given) {
  const auto read = [&](const ops::Stack& stack, const char* schedule) {
    const RouteFields fields{schedule, given.activations, 0, given.invariant};
    const plan::Options its = read_product(plan::Operation::matmul, stack.weight, options.dtype, fields).options;
    if (experts.device == BITMILL_CPU && its.forced != plan::Schedule{}) {
      reject("a schedule is \"", schedule, "\" and the call is on the CPU, which has none; leave it out");
    }
    return its;
  };
  options.up = read(experts.up, given.up_schedule);
  options.down = read(experts.down, given.down_schedule);
}

bitmill_matrix read_map(const bitmill_matrix* given) {
  if (given == nullptr) return {};
  const bitmill_matrix& map = checked_matrix(given, "expert_map");
  check_dtype(map, "expert_map", {BITMILL_I32});
  if (map.rows != 1 || map.cols < 1 || map.cols > INT_MAX) {
    reject("expert_map is [", map.rows, ", ", map.cols, "]; pass one row, with an entry for each id");
  }
  return map;
}

float read_routed_scale(double scale) {
  if (!(std::abs(scale) <= std::numeric_limits<float>::max()))
    reject("routed_scale is ", scale, "; pass a finite number, such as 2.5");
  return scale == 0 ? 1 : static_cast<float>(scale);
}

// The caller chooses the experts.
void read_choices(ops::MoeCall& call, const ops::Experts& experts, const bitmill_matrix* ids,
                  const bitmill_matrix* weights) {
  if (ids == nullptr || weights == nullptr) {
    reject(ids == nullptr ? "ids" : "weights", " is NULL; pass both ids and weights, or a router");
  }
  call.chosen.ids = checked_matrix(ids, "ids");
  call.chosen.weights = checked_matrix(weights, "weights");
  check_dtype(*ids, "ids", {BITMILL_I32, BITMILL_I64});
  is_f32({.dtype = call.options.dtype}, weights->dtype, "weights");
  call.options.top_k = read_top_k(ids->cols, "the number of ids' columns", experts.shared);
}

// A router does, and the caller may ask for its choice.
void read_choices(ops::MoeCall& call, const ops::Experts& experts, const bitmill_matrix* ids,
                  const bitmill_matrix* weights, const bitmill_router& given) {
  if (given.logits == nullptr) filled_weight(given.weight, "the router's weight");
  ops::Router& router = call.options.router.emplace(read_router(given, experts));
  const int64_t rows = router.known;
  if (given.logits != nullptr) {
    call.logits = checked_matrix(given.logits, "logits");
    is_f32({.dtype = call.options.dtype}, call.logits.dtype, "logits");
    require_shape(call.logits, "logits", call.on.x.rows, rows, "[M, R]");
  }
  const bool is_mapped = call.options.mapped_ids > 0;
  if (const int known = is_mapped ? call.options.mapped_ids : experts.routed; rows != known) {
    reject(router.weight ? "the router's weight has " : "logits has ", rows, router.weight ? " rows" : " columns",
           ", and there are ", known, is_mapped ? " entries in expert_map" : " experts that ids can name",
           "; it needs one for each", is_mapped ? "" : ", or else pass an expert_map");
  }
  check_like_x(given.bias, "the router's bias", call.on.x, 1, rows, "[1, R]");
  if (given.choice_bias != nullptr) {
    router.choice_bias = checked_matrix(given.choice_bias, "choice_bias");
    check_dtype(router.choice_bias, "choice_bias", {BITMILL_F32});
    require_shape(router.choice_bias, "choice_bias", 1, rows, "[1, R]");
  }
  call.options.top_k = static_cast<int>(router.rule.top_k);
  if (ids != nullptr) check_dtype(call.chosen.ids = checked_matrix(ids, "ids"), "ids", {BITMILL_I32});
  if (weights != nullptr)
    check_dtype(call.chosen.weights = checked_matrix(weights, "weights"), "weights", {BITMILL_F32});
}

void moe(const bitmill_matrix& x, const ops::Experts& experts, const bitmill_matrix* ids, const bitmill_matrix* weights,
         const bitmill_matrix& y, const bitmill_moe_options& options) {
  const bitmill_matrix up = byte_range(experts.up.packed.data(), experts.up.packed.size(), experts.device);
  const bitmill_matrix down = byte_range(experts.down.packed.data(), experts.down.packed.size(), experts.device);
  check_places({{&up, "the experts"}, {&x, "x"}}, {});
  check_x(x, experts.up.weight.k(), experts.device);
  check_epsilon(options.norm_epsilon, options.norm_gamma);
  const bitmill_matrix map = read_map(options.expert_map);
  ops::MoeCall call{
      .options = {.dtype = x.dtype,
                  .mapped_ids = static_cast<int>(map.cols),
                  .aligned = families::suits_tma(x) && span_bytes(x) / kernels::kVectorBytes <= UINT32_MAX,
                  .norm = options.norm_gamma != nullptr},
      .on = {.x = x,
             .y = y,
             .gamma = options.norm_gamma,
             .epsilon = static_cast<float>(options.norm_epsilon),
             .workspace = options.workspace,
             .workspace_bytes = options.workspace_bytes,
             .stream = options.stream,
             .pdl = options.no_dependent_launch == 0},
      .chosen = {.map = map,
                 .weights_on_input = options.weights_on_input != 0,
                 .routed_scale = read_routed_scale(options.routed_scale),
                 .activation = experts.activation},
      .up_bias = options.up_bias,
      .down_bias = options.down_bias};
  const bool routes = options.router != nullptr;
  const bitmill_router router = routes ? read_sized(options.router, "router") : bitmill_router{};
  routes ? read_choices(call, experts, ids, weights, router) : read_choices(call, experts, ids, weights);
  if (ids != nullptr) require_shape(*ids, "ids", x.rows, call.options.top_k, "[M, top_k]");
  if (weights != nullptr) require_shape(*weights, "weights", x.rows, call.options.top_k, "[M, top_k]");
  if (experts.device != BITMILL_CPU) check_gpu_dtypes(experts, call.options, "x");
  read_routes(call.options, experts, options);
  const plan::Problem typed{.dtype = x.dtype};
  call.options.f32_output = is_f32(typed, y.dtype, "y");
  require_shape(y, "y", x.rows, experts.down.weight.layout.n, "[M, N]");
  check_like_x(options.up_bias, "up_bias", x, experts.count(), experts.up.weight.layout.n, "[E, rows of up]");
  check_like_x(options.down_bias, "down_bias", x, experts.count(), y.cols, "[E, N]");
  check_like_x(options.norm_gamma, "norm_gamma", x, 1, x.cols, "[1, K]");
  call.on.residual = read_residual(typed, options.residual, y);
  const bitmill_matrix router_weight = router.weight != nullptr ? router.weight->bytes() : up;
  check_places({{&up, "the experts"},
                {&down, "the experts"},
                {&x, "x"},
                {routes ? nullptr : ids, "ids"},
                {routes ? nullptr : weights, "weights"},
                {&router_weight, "the router's weight"},
                {router.bias, "the router's bias"},
                {router.logits, "logits"},
                {router.choice_bias, "choice_bias"},
                {options.expert_map, "expert_map"},
                {options.up_bias, "up_bias"},
                {options.down_bias, "down_bias"},
                {options.norm_gamma, "norm_gamma"},
                {unless_it_is(options.residual, y), "residual"}},
               {{&y, "y"}, {routes ? ids : nullptr, "ids"}, {routes ? weights : nullptr, "weights"}});
  ops::moe(experts, call);
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_moe(const bitmill_matrix* x, const bitmill_experts* experts, const bitmill_matrix* ids,
                           const bitmill_matrix* weights, const bitmill_matrix* y, const bitmill_moe_options* options) {
  return abi::guarded([&] {
    abi::moe(checked_matrix(x, "x"), abi::required(experts, "experts"), ids, weights, checked_matrix(y, "y"),
             abi::read_options(options));
  });
}

bitmill_status bitmill_moe_workspace_bytes(const bitmill_experts* experts, int64_t max_m, int64_t top_k,
                                           const bitmill_moe_options* options, size_t* bytes) {
  return abi::guarded([&] {
    const ops::Experts& known = abi::required(experts, "experts");
    if (max_m < 0 || max_m > plan::kMaxTokens) reject("max_m is ", max_m, "; it must be from 0 to ", plan::kMaxTokens);
    bitmill_moe_options given = abi::read_options(options);
    given.up_schedule = given.down_schedule = nullptr;  // no schedule needs more room
    ops::MoeOptions sizes{.norm = given.norm_gamma != nullptr};
    if (given.router != nullptr) sizes.router = abi::read_router(abi::read_sized(given.router, "router"), known);
    sizes.top_k = abi::read_top_k(sizes.router ? sizes.router->rule.top_k : top_k, "top_k", known.shared);
    abi::read_routes(sizes, known, given);
    abi::required(bytes, "bytes") = ops::moe_workspace_bytes(known, sizes, max_m);
  });
}

bitmill_status bitmill_moe_explain(const bitmill_problem* up, const bitmill_problem* down, bitmill_step* steps,
                                   size_t capacity, size_t* count) {
  return abi::guarded([&] {
    const auto read = [](const bitmill_problem& given) {
      if (given.policy != nullptr) {
        reject("policy is \"", given.policy,
               "\"; leave it out, and pass the schedules that it gives in bitmill_explain");
      }
      return abi::read_problem(given);
    };
    const std::array products = {read(abi::read_sized(up, "up")), read(abi::read_sized(down, "down"))};
    abi::check_mixture(products);
    const std::vector<plan::Step> all = ops::moe_steps(products[0], products[1]);
    abi::write_list(steps, capacity, "steps", count, all.size(), [&](size_t i) { return abi::report_step(all[i]); });
  });
}

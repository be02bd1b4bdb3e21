// From the candidate that was chosen for a product to all of the call's steps. plan/plan.hpp has a picture.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ops/product.hpp"
#include "plan/planner.hpp"
#include "steps/steps.hpp"

namespace bitmill::ops {
namespace {

using plan::Candidate;
using plan::Problem;
using plan::Staged;
using plan::Step;

class PlanMaker {
 public:
  explicit PlanMaker(const Problem& problem) : problem_(problem), workspace_(problem) {}

  plan::Plan make(const Candidate& chosen) {
    const bool fuses_norm = problem_.options.norm && !problem_.weight.gathers() && !problem_.quantizes() &&
                            plan::body_tokens(problem_.m, chosen) == problem_.m &&
                            problem_.m <= chosen.family->most_tokens && chosen.family->fusable(problem_, chosen).norm;
    if (!fuses_norm) prepare_x(chosen);
    Problem rest = problem_;
    rest.aligned = problem_.feeds_tma();
    rest.options.norm = fuses_norm;
    const int64_t body = plan::body_tokens(problem_.m, chosen);
    multiply(rest, chosen, 0, body, false);
    size_t scratch_bytes = chosen.geometry.scratch_bytes;
    if (body < problem_.m) {
      rest = plan::remainder_of(rest, body);
      const Candidate remainder = plan::choose(rest);
      // Behind a finish step, the remainder would overwrite the sums that it is still reading.
      const bool follows_persistent = chosen.family->persistent && !problem_.options.finishes_apart();
      multiply(rest, remainder, body, problem_.m, follows_persistent && remainder.family->can_overlap);
      scratch_bytes = std::max(scratch_bytes, remainder.geometry.scratch_bytes);  // the choice priced a nearby M's
    }
    return {std::move(steps_), workspace_.staged_bytes(), scratch_bytes};
  }

 private:
  Step& add(Step step, int64_t first, int64_t tokens, const std::optional<Staged>& x, const std::optional<Staged>& y) {
    step.first_token = first;
    step.tokens = tokens;
    step.x = x;
    step.y = y;
    return steps_.emplace_back(std::move(step));
  }

  [[nodiscard]] bool quantizer_normalizes() const {
    return problem_.options.norm && problem_.quantizes() && !problem_.weight.gathers() &&
           problem_.weight.k() <= steps::kMostNormalizedCols;
  }

  // An invariant call keeps its kernel whatever x's alignment, so it may have to copy x for TMA.
  void prepare_x(const Candidate& chosen) {
    const Storage& weight = problem_.weight;
    const bool must_copy = problem_.options.invariant && chosen.family->persistent && !problem_.aligned &&
                           !weight.gathers() && !problem_.quantizes();
    if (problem_.options.norm ? !quantizer_normalizes() : must_copy || problem_.copies_x) {
      const Step step = problem_.options.norm ? steps::normalize(problem_) : steps::copy(problem_);
      x_ = add(step, 0, problem_.m, x_, workspace_.normalized()).y;
    }
    if (weight.gathers())
      x_ = add(steps::gather(problem_, x_ || problem_.aligned), 0, problem_.m, x_, workspace_.gathered()).y;
  }

  // The tokens from `first` to `end`, in as few batches as the kernel and the workspace allow.
  void multiply(Problem problem, const Candidate& candidate, int64_t first, int64_t end, bool overlaps) {
    problem.m = end - first;
    is_weight_prepared_ = false;
    const bool is_staged = problem.options.finishes_apart() ||
                           (problem.options.finishes() && !candidate.family->fusable(problem, candidate).finish);
    const int64_t batch = std::min(candidate.family->most_tokens, is_staged ? workspace_.product().rows : problem.m);
    for (; first < end; first += batch, overlaps = false) {
      problem.m = std::min(batch, end - first);
      add_batch(problem, plan::fitted_to(problem, candidate), first, is_staged, overlaps && !problem.quantizes());
    }
  }

  void add_batch(const Problem& problem, const Candidate& candidate, int64_t first, bool is_staged, bool overlaps) {
    const int64_t m = problem.m;
    std::optional<Staged> x, x_scales, y;
    if (x_) x = x_->some_rows(first, m);
    if (problem.quantizes()) {
      const ActivationScales kind = problem.options.x_scales;
      const auto form = candidate.family->takes_codes ? ActivationForm::codes_for_packed : ActivationForm::values;
      Step& step = add(steps::quantize({m, problem.layout().k, problem.dtype, problem.options.x_codes(), kind, form,
                                        quantizer_normalizes()}),
                       first, m, x, workspace_.quantized(m, form));
      if (kind != ActivationScales::given) step.x_scales = x_scales = workspace_.quantized_scales(m);
      x = step.y;
    }
    Problem product = problem;
    if (is_staged) {
      product.options.gate = Gate::none;
      product.options.residual = false;
      product.options.f32_output = true;
      y = workspace_.product().some_rows(0, m);
    }
    for (Step& step : candidate.family->steps(product, candidate)) {
      if (step.prepares_weight && std::exchange(is_weight_prepared_, true)) continue;
      step.x_scales = x_scales;
      step.overlaps = std::exchange(overlaps, false);
      step.schedule = candidate.schedule;
      add(std::move(step), first, m, x, y);
    }
    if (is_staged) add(steps::finish(problem), first, m, y, std::nullopt);
  }

  const Problem& problem_;
  plan::Workspace workspace_;
  std::optional<Staged> x_;  // what the product reads in place of the caller's x
  std::vector<Step> steps_;
  bool is_weight_prepared_ = false;
};

}  // namespace

plan::Plan make_plan(const Problem& problem, const Candidate& chosen) { return PlanMaker(problem).make(chosen); }

}  // namespace bitmill::ops

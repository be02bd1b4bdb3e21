// The small kernels before and after the experts' products, as steps of a plan, and what both products are told.
#pragma once

#include <vector>

#include "plan/plan.hpp"
#include "steps/expert_params.hpp"

namespace bitmill::steps {

// For tiles that are `width` pairs wide.
int64_t slots_of(const plan::Problem& problem, int width);
kernels::ExpertProduct expert_product(const plan::Problem& problem, int width, const plan::Operands& on);
kernels::Bias first_bias(const plan::Operands& on);

kernels::ChoicePlan choice_plan(const RouterRule& rule, int64_t known);

// For these two, the problem is the router's product. The step's x has its logits.
kernels::ChoiceParams choice_params(int64_t known, uint32_t warps, const plan::Operands& on);
plan::Step route(int64_t m, int64_t known, const RouterRule& rule);

plan::Step sort_pairs(const plan::Problem& problem, int up_width, int down_width);

// Its operands' x has the down product's row for each pair, of the type `partials`.
plan::Step combine(const plan::Problem& problem, bitmill_dtype partials);

std::vector<kernels::Kernel> expert_kernels();

}  // namespace bitmill::steps

// A router's choice against FP64, and the whole block that starts from x.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "families/stream/router_specs.hpp"
#include "support/decoders.hpp"
#include "support/numbers.hpp"
#include "support/target.hpp"
#include "support/toy_experts.hpp"

namespace bitmill::tests {
namespace {

// A router whose weight is the identity, so that x holds the logits, before experts that do as little as can be.
class MoeRouter : public OnTarget {
 protected:
  struct Choice {
    Values ids, weights;
  };

  static Weight dense_weight(const Values& values) {
    Weight weight(device(), Format("bf16").spec(values.rows, values.cols));
    check(bitmill_weight_quantize(weight.get(), Tensor(BITMILL_CPU, BITMILL_F32, values).matrix(), nullptr));
    return weight;
  }

  Choice choose(const Values& logits, bitmill_router router, const Values& choice_bias = {}) {
    const int64_t known = logits.cols;
    const Weight weight =
        dense_weight(make_grid(known, known, [](int64_t row, int64_t col) { return row == col ? 1 : 0; }));
    const Tensor bias(device(), BITMILL_F32, choice_bias);
    router.choice_bias = bias.optional();
    return choose(weight, router, {BITMILL_BF16, logits, {}, {}});
  }

  Choice choose(const Weight& weight, bitmill_router router, MoeInputs inputs) {
    router.weight = weight.get();
    return choose(weight.info().n, router, std::move(inputs));
  }

  Choice choose(int64_t known, const bitmill_router& router, MoeInputs inputs) {
    const Stack up = random_stack(device(), {"int8-channel"}, 1, 1, inputs.x.cols, random_);
    const Stack down = random_stack(device(), {"int8-channel"}, 1, 1, 1, random_);
    inputs.ids = inputs.weights = {inputs.x.rows, router.top_k};
    inputs.map = {1, known, -1};
    inputs.router = &router;
    const MoeCall call({device(), up, down}, inputs);
    check(call.run());
    return {call.ids.read(), call.weights.read()};
  }

  // The places of the `count` highest values, and of equals the lowest.
  static std::vector<int64_t> best(const std::vector<double>& values, int64_t count) {
    std::vector<int64_t> places(values.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, std::greater{}, [&](int64_t at) { return values[at]; });
    places.resize(count);
    return places;
  }

  static std::vector<double> scores_of(std::vector<double> logits, const bitmill_router& router) {
    double sum = 0;
    for (const double logit : logits) sum += std::exp(logit);
    for (double& each : logits)
      each = router.scoring == BITMILL_SCORING_SIGMOID ? 1 / (1 + std::exp(-each)) : std::exp(each) / sum;
    return logits;
  }

  static void keep_best_groups(std::vector<double>& keys, const bitmill_router& router, bool has_bias) {
    const int64_t size = std::ssize(keys) / router.groups;
    std::vector<double> groups, kept(keys.size(), -HUGE_VAL);
    for (auto first = keys.begin(); first != keys.end(); first += size) {
      std::vector<double> group(first, first + size);
      std::ranges::sort(group, std::greater{});
      groups.push_back(group[0] + (has_bias && size > 1 ? group[1] : 0));
    }
    for (const int64_t group : best(groups, router.top_groups))
      std::copy_n(&keys[group * size], size, &kept[group * size]);
    keys = kept;
  }

  // A score is off by the errors of an exponential, of its sum over the ids, of the chosen ones' sum and of two
  // quotients.
  void expect_choice(int64_t m, int64_t known, const bitmill_router& router, bool has_bias) {
    const Values logits = make_grid(m, known, [&](int64_t, int64_t) { return random_.integer(-60, 60) / 16.0; });
    const Values bias = has_bias ? random_values(BITMILL_F32, 1, known, random_) : Values{};
    const Choice choice = choose(logits, router, bias);
    for (int64_t token = 0; token < m; ++token) {
      const std::vector<double> scores = scores_of(row_range(logits, token, 1).cells, router);
      std::vector<double> keys = scores;
      if (has_bias) std::ranges::transform(scores, bias.cells, keys.begin(), std::plus{});
      if (router.groups > 0) keep_best_groups(keys, router, has_bias);
      const std::vector<int64_t> ids = best(keys, router.top_k);
      double sum = 0;
      for (const int64_t id : ids) sum += scores[id];
      for (int64_t j = 0; j < router.top_k; ++j) {
        const double weight = scores[ids[j]] / (router.renormalize != 0 ? sum : 1);
        ASSERT_EQ(choice.ids(token, j), ids[j]) << "token " << token << " of " << known << " ids";
        ASSERT_NEAR(choice.weights(token, j), weight,
                    weight * static_cast<double>(known + router.top_k + 24) * kRoundoff);
      }
    }
  }

  static bitmill_router rule(int64_t top_k, int64_t scoring = 0, bool renormalize = false, int64_t groups = 0,
                             int64_t top_groups = 0) {
    return {sizeof(bitmill_router), nullptr, nullptr, top_k,      scoring,
            renormalize ? 1 : 0,    nullptr, groups,  top_groups, nullptr};
  }

  Random random_;
};

// Every id is chosen, and a sigmoid's slope is at most 1/4. The norm turns x into plus or minus gamma.
TEST_P(MoeRouter, EveryKernelGivesTheLogits) {
  for (const auto& [spec] : kernels::kSpecs<kernels::RouterSpec>) {
    const bitmill_dtype dtype = dtype_of(spec.activations);
    const int64_t known = random_.integer(1, 70), k = random_.pick({2, 17}) * tile_cols_of(spec.decoder) + 9;
    const Weight weight(device(), random_weight(format_for(spec.decoder, random_), known, k, random_));
    const Values w = weight.dequantize(), biases = random_values(dtype, 1, known, random_);
    const Tensor bias(device(), dtype, biases);
    bitmill_router router = rule(known, BITMILL_SCORING_SIGMOID);
    router.bias = bias.matrix();
    MoeInputs inputs{dtype, make_grid(2, k, [&](int64_t, int64_t) { return random_.pick({-8, 8}); }), {}, {}};
    inputs.gamma = make_grid(1, k, [&](int64_t, int64_t) { return random_.integer(1, 8) / 128.0; });
    inputs.placement = random_.pick<Placement>({aligned_rows(k), {1, 3, 2}});
    const Choice choice = choose(weight, router, inputs);
    for (int64_t i = 0; i < 2 * known; ++i) {
      const auto id = static_cast<int64_t>(choice.ids.cells[i]);
      double logit = biases(0, id), magnitude = std::abs(logit);
      for (int64_t col = 0; col < k; ++col) {
        const double term = w(id, col) * inputs.x(i / known, col) / 8 * inputs.gamma(0, col);
        logit += term;
        magnitude += std::abs(term);
      }
      ASSERT_NEAR(choice.weights.cells[i], 1 / (1 + std::exp(-logit)),
                  (magnitude * static_cast<double>(k + 64) + 8) * kRoundoff)
          << "decoder " << spec.decoder << ", " << name_of(dtype);
    }
  }
}

// Above 16 tokens, the choice is a launch of its own.
TEST_P(MoeRouter, EveryRule) {
  for (const int64_t scoring : {BITMILL_SCORING_SOFTMAX, BITMILL_SCORING_SIGMOID}) {
    for (const bool has_bias : {false, true}) {
      expect_choice(has_bias ? 17 : 3, 70, rule(5, scoring, has_bias), has_bias);
      expect_choice(has_bias ? 2 : 17, 72, rule(8, scoring, !has_bias, 8, 3), has_bias);
    }
  }
}

TEST_P(MoeRouter, TheSmallestAndLargestRules) {
  expect_choice(1, 1, rule(1), false);
  expect_choice(1, 130, rule(128, BITMILL_SCORING_SOFTMAX, true), false);
  expect_choice(2, 32, rule(2, BITMILL_SCORING_SIGMOID, true, 32, 2), true);
  expect_choice(19, 8, rule(2), false);
  expect_choice(1, 515, rule(10, BITMILL_SCORING_SOFTMAX, true), true);
}

TEST_P(MoeRouter, EqualAndSaturatedScoresKeepTheLogitsOrder) {
  Values logits(2, 40);
  logits(1, 35) = 200;
  logits(1, 2) = 100;
  for (const int64_t scoring : {BITMILL_SCORING_SOFTMAX, BITMILL_SCORING_SIGMOID}) {
    EXPECT_EQ(choose(logits, rule(3, scoring)).ids.cells, (std::vector<double>{0, 1, 2, 35, 2, 0}));
  }
}

TEST_P(MoeRouter, TakesTheCallersLogits) {
  for (const auto& [dtype, m] : {std::pair(BITMILL_F32, 1), {BITMILL_BF16, 3}, {BITMILL_BF16, 40}}) {
    const Values logits = make_grid(m, 70, [&](int64_t, int64_t) { return random_.integer(-60, 60) / 16.0; });
    const Tensor given(device(), dtype, logits);
    bitmill_router router = rule(5, BITMILL_SCORING_SOFTMAX, true);
    const Choice expected = choose(logits, router);
    router.logits = given.matrix();
    const Choice choice = choose(logits.cols, router, {BITMILL_BF16, {m, 8}, {}, {}});
    EXPECT_EQ(choice.ids.cells, expected.ids.cells);
    EXPECT_EQ(choice.weights.cells, expected.weights.cells);
  }
}

TEST_P(MoeRouter, APaddingTokenOfNanStillGetsIds) {
  Values logits(2, 40);
  logits(0, 7) = NAN;
  logits(1, 9) = 1;
  const Choice choice = choose(logits, rule(2, BITMILL_SCORING_SOFTMAX, true, 4, 2));
  EXPECT_EQ(choice.ids.cells, (std::vector<double>{0, 1, 9, 0}));
  EXPECT_TRUE(std::isnan(choice.weights(0, 0)));
}

TEST_P(MoeRouter, OneNanLogitSpoilsASoftmax) {
  const Weight weight = dense_weight({4, 8});
  const Tensor bias(device(), BITMILL_BF16, make_grid(1, 4, [](int64_t, int64_t id) { return id == 1 ? NAN : 0; }));
  bitmill_router router = rule(2, BITMILL_SCORING_SOFTMAX, true);
  router.bias = bias.matrix();
  const Choice choice = choose(weight, router, {BITMILL_BF16, {1, 8}, {}, {}});
  EXPECT_EQ(choice.ids.cells, (std::vector<double>{0, 2}));
  EXPECT_TRUE(std::isnan(choice.weights(0, 0)));
}

// The norm turns x into ones. The bias then picks experts 1 and 2 with equal weights, and expert 3 is shared.
TEST_P(MoeRouter, TheWholeBlock) {
  Toy toy(device());
  toy.mixture.shared = 1;
  const Weight weight = dense_weight(make_grid(3, kToySize, [](int64_t id, int64_t) { return id == 1 ? 0x1p-6 : 0; }));
  const Tensor bias(device(), BITMILL_BF16, make_grid(1, 3, [](int64_t, int64_t id) { return id == 2 ? 2 : 0; }));
  bitmill_router router = rule(2, BITMILL_SCORING_SOFTMAX, true);
  router.weight = weight.get();
  router.bias = bias.matrix();
  for (const auto& [m, invariant] : {std::pair(1, false), {16, false}, {2, true}, {60, false}}) {
    MoeInputs inputs = Toy::inputs({{0, 0}}, 0, m);
    inputs.x = inputs.residual = {m, kToySize, 8};
    inputs.gamma = {1, kToySize, 1};
    inputs.routed_scale = 2;
    inputs.router = &router;
    inputs.invariant = invariant;
    inputs.f32_y = m == 16;
    const MoeCall call(toy.mixture, inputs);
    bitmill_moe_options other = call.options;
    other.invariant = invariant ? 0 : 1;
    EXPECT_EQ(call.experts.workspace_bytes(m, 2, other), call.options.workspace_bytes);
    moe(*call.x.matrix(), call.experts, *call.y.matrix(), call.options);
    Values y = call.y.read();
    for (double& value : y.cells) value = rounded(BITMILL_BF16, value);
    EXPECT_TRUE(has_rows(y, {2 * 2.5 + 4 + 8})) << "M=" << m;
    static_cast<void>(call.workspace.read());  // for its guard bytes
  }
}

TEST_P(MoeRouter, BadRoutersAreRefusedAndLeaveY) {
  const Toy toy(device());
  const Weight weight = dense_weight({4, kToySize}), tall = dense_weight({6, kToySize}), narrow = dense_weight({4, 64});
  const Tensor row(device(), BITMILL_F32, Values(1, 5));
  const auto expect_refused = [&](const std::function<void(bitmill_router&, MoeCall&)>& spoil,
                                  const std::string& words) {
    bitmill_router router = rule(2);
    router.weight = weight.get();
    MoeInputs inputs = Toy::inputs({{0, 0}}, 0, 3);
    inputs.router = &router;
    MoeCall call(toy.mixture, inputs);
    spoil(router, call);
    EXPECT_TRUE(rejects(call.run(), words));
    EXPECT_TRUE(has_rows(call.y.read(), {NAN}));
  };
  expect_refused([](auto& router, auto&) { router.weight = nullptr; }, "the router's weight is NULL");
  expect_refused([&](auto& router, auto&) { router.weight = tall.get(); }, "has 6 rows, and there are 4");
  expect_refused([&](auto& router, auto&) { router.weight = narrow.get(); }, "has K = 64");
  expect_refused([](auto& router, auto&) { router.top_k = 0; }, "top_k is 0");
  expect_refused([](auto& router, auto&) { router.top_k = 5; }, "only 4 ids");
  expect_refused([](auto& router, auto&) { router.top_k = 3; }, "ids has shape [3, 2]");
  expect_refused([](auto& router, auto&) { router.scoring = 2; }, "scoring is 2");
  expect_refused([](auto& router, auto&) { router.groups = 3; }, "groups is 3");
  expect_refused([](auto& router, auto&) { router.groups = 2; }, "top_groups is 0");
  expect_refused([](auto& router, auto&) { router.groups = 4, router.top_groups = 1; }, "only 1 ids");
  expect_refused([&](auto& router, auto&) { router.choice_bias = row.matrix(); }, "choice_bias has shape [1, 5]");
  expect_refused([&](auto& router, auto&) { router.bias = row.matrix(); }, "the router's bias");
  expect_refused([](auto&, auto& call) { call.ids_view.data = call.x.matrix()->data; }, "ids overlaps x");
  expect_refused([](auto&, auto& call) { call.options.routed_scale = NAN; }, "routed_scale is");
}

BITMILL_SUITE(MoeRouter, main_targets());

}  // namespace
}  // namespace bitmill::tests

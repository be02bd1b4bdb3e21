// Ids that engines really pass, and calls of experts that must be refused.
#include <cmath>

#include "support/numbers.hpp"
#include "support/target.hpp"
#include "support/toy_experts.hpp"

namespace bitmill::tests {
namespace {

class MoeCases : public OnTarget {
 protected:
  using Ids = std::vector<std::vector<double>>;

  // Runs the tokens once, and so often that their pairs are sorted.
  static void expect_rows(const Mixture& mixture, const Ids& ids, double weight, const std::vector<double>& rows,
                          const std::function<void(MoeInputs&)>& change = {}) {
    for (const int64_t times : {int64_t{1}, 170 / (std::ssize(ids) * std::ssize(ids[0]))}) {
      MoeInputs inputs = Toy::inputs(ids, weight, times);
      if (change) change(inputs);
      EXPECT_TRUE(has_rows(run_moe(mixture, inputs), rows)) << times << " times";
    }
  }
};

TEST_P(MoeCases, AnIdOutOfRangeAddsNothing) {
  const Toy toy(device());
  expect_rows(toy.mixture, {{0, -1}, {-1, -1}, {1, 4}, {1, 0x1p31 - 1}}, 0.5, {0.5, 0, 1, 1});
  expect_rows(toy.mixture, {{0, -1}, {1, 0x1p32}, {0x1p40 + 2, -0x1p32}}, 0.5, {0.5, 1, 0},
              [](MoeInputs& inputs) { inputs.wide_ids = true; });
}

TEST_P(MoeCases, ARankHasOnlySomeExperts) {
  const Toy toy(device(), 2, 2);
  const auto map = [](MoeInputs& inputs) {
    inputs.map = make_grid(1, 4, [](int64_t, int64_t id) { return std::max<int64_t>(id - 2, -1); });
  };
  expect_rows(toy.mixture, {{0, 3}, {0, 1}, {2, -1}, {4, 4}}, 0.5, {2, 0, 1.5, 0}, map);
  expect_rows(toy.mixture, {{0, 1}}, 0.5, {0}, map);
}

TEST_P(MoeCases, NoTokensAndAllForOneExpert) {
  const Toy toy(device());
  EXPECT_TRUE(run_moe(toy.mixture, Toy::inputs({{0}}, 1, 0)).empty());
  expect_rows(toy.mixture, {{3}}, 1, {4});
}

TEST_P(MoeCases, OneExpertTwiceInAToken) {
  const Toy toy(device());
  const auto weights = [](MoeInputs& in) {
    in.weights = make_grid(in.x.rows, 2, [](int64_t, int64_t j) { return j == 0 ? 0.25 : 0.75; });
  };
  expect_rows(toy.mixture, {{2, 2}}, 0, {3}, weights);
  expect_rows(toy.mixture, {{2, 2}, {2, 2}, {2, 1}}, 0, {3, 3, 2.25}, weights);
}

TEST_P(MoeCases, EachOf512ExpertsIsReached) {
  const Format format("fp8-channel");
  const Stack up(device(), format, format.spec(1, 1), 512,
                 [&](int64_t, const Weight& weight) { weight.pack(uniform_weight(format, 1, 1, 0x38, 1)); });
  const Stack down(device(), format, format.spec(1, 1), 512, [&](int64_t expert, const Weight& weight) {
    weight.pack(uniform_weight(format, 1, 1, 0x38, static_cast<double>(expert)));
  });
  MoeInputs inputs{
      BITMILL_F16, {52, 1, 1}, make_grid(52, 10, [](int64_t token, int64_t j) { return token * 10 + j; }), {52, 10, 1}};
  inputs.f32_y = true;
  const Values expected =
      make_grid(52, 1, [](int64_t token, int64_t) { return token < 51 ? 100 * token + 45 : 510 + 511; });
  EXPECT_TRUE(same_values(run_moe({device(), up, down, BITMILL_GATE_RELU2}, inputs), expected));
}

TEST_P(MoeCases, TheWeightMayApplyToX) {
  const Toy toy(device());
  expect_rows(toy.mixture, {{3}}, 0.5, {1}, [](MoeInputs& inputs) { inputs.weights_on_input = true; });
}

TEST_P(MoeCases, NanInPaddingTokensStaysThere) {
  const Toy toy(device());
  for (const int64_t m : {64, 100}) {
    MoeInputs inputs = Toy::inputs({{0, 1}}, 0.5, m);
    for (int64_t token = 8; token < m; ++token) {
      inputs.x(token, 5) = inputs.weights(token, 0) = inputs.weights(token, 1) = NAN;
      inputs.ids(token, 0) = inputs.ids(token, 1) = token % 2 == 0 ? 0 : -1;
    }
    const Values y = run_moe(toy.mixture, inputs);
    EXPECT_TRUE(has_rows(row_range(y, 0, 8), {1.5}));
    EXPECT_TRUE(has_rows(row_range(y, 8, m - 8), {NAN, 0}));
  }
}

TEST_P(MoeCases, ADownBiasCountsByItsWeight) {
  const Toy toy(device());
  expect_rows(toy.mixture, {{0, 1}}, 0, {9.75}, [](MoeInputs& in) {
    in.weights = make_grid(in.x.rows, 2, [](int64_t, int64_t j) { return j == 0 ? 0.25 : 0.75; });
    in.down_bias = {4, kToySize, 8};
  });
}

TEST_P(MoeCases, ASharedExpertHasNoIdAndNoScale) {
  Toy toy(device());
  toy.mixture.shared = 1;
  expect_rows(toy.mixture, {{0, 1}, {3, -1}}, 0.5, {6.25, 4}, [](MoeInputs& in) { in.routed_scale = 1.5; });
}

TEST_P(MoeCases, ANormComesBeforeTheExperts) {
  const Toy toy(device());
  expect_rows(toy.mixture, {{1}}, 1, {2}, [](MoeInputs& in) {
    in.x = {in.x.rows, kToySize, 4};
    in.gamma = {1, kToySize, 1};
  });
}

TEST_P(MoeCases, ClampedGates) {
  Toy toy(device());
  toy.mixture.limit = 10;
  expect_rows(toy.mixture, {{0}}, 1, {rounded(BITMILL_BF16, 0.312486)});
  toy.mixture.limit = 7;
  toy.mixture.activation = BITMILL_GATE_GPT_OSS;
  expect_rows(toy.mixture, {{0}}, 1, {rounded(BITMILL_BF16, 0.437497)});
}

TEST_P(MoeCases, BadExpertsAreRefused) {
  const Toy toy(device());
  const auto create = [&](const std::function<void(bitmill_experts_spec&, bitmill_weight_spec&)>& change,
                          size_t less = 0) {
    bitmill_weight_spec up = toy.up.spec();
    const bitmill_weight_spec down = toy.down.spec();
    bitmill_experts_spec spec = toy.mixture.spec();
    spec.up = &up;
    spec.down = &down;
    change(spec, up);
    bitmill_experts* experts = nullptr;
    return bitmill_experts_create(&spec, device(), toy.up.data(), toy.up.bytes(), toy.down.data(),
                                  toy.down.bytes() - less, &experts);
  };
  EXPECT_TRUE(rejects(create([](auto& spec, auto&) { spec.count = 0; }), "count is 0"));
  EXPECT_TRUE(rejects(create([](auto& spec, auto&) { spec.count = 5; }), "up_bytes is"));
  EXPECT_TRUE(rejects(create([](auto&, auto&) {}, 1), "down_bytes is"));
  EXPECT_TRUE(rejects(create([](auto& spec, auto&) { spec.down = nullptr; }), "down is NULL"));
  EXPECT_TRUE(rejects(create([](auto&, auto& up) { up.n = 100; }), "up has 100 rows and down has K = 128"));
  EXPECT_TRUE(rejects(create([](auto& spec, auto&) { spec.activation = 6; }), "activation is 6"));
  EXPECT_TRUE(rejects(create([](auto& spec, auto&) { spec.shared = 4; }), "shared is 4"));
  EXPECT_TRUE(rejects(create([](auto& spec, auto&) { spec.limit = -1; }), "limit is -1"));
  EXPECT_TRUE(rejects(create([](auto& spec, auto& up) { spec.limit = 7, up.n = 128; }), "a limit needs a gate"));
}

TEST_P(MoeCases, BadCallsAreRefusedAndLeaveY) {
  const Toy toy(device());
  const auto expect_refused = [&](const std::function<void(MoeInputs&)>& change, const std::string& words,
                                  const std::function<void(MoeCall&)>& spoil = {}) {
    MoeInputs inputs = Toy::inputs({{0, 1}}, 0.5, 3);
    change(inputs);
    MoeCall call(toy.mixture, inputs);
    if (spoil) spoil(call);
    EXPECT_TRUE(rejects(call.run(), words));
    EXPECT_TRUE(has_rows(call.y.read(), {NAN}));
  };
  const auto as_it_is = [](MoeInputs&) {};
  expect_refused([](MoeInputs& in) { in.x = {3, 127}; }, "x has 127 columns");
  expect_refused([](MoeInputs& in) { in.ids = {2, 2}; }, "ids");
  expect_refused([](MoeInputs& in) { in.weights = {3, 3}; }, "weights");
  expect_refused([](MoeInputs& in) { in.up_bias = {4, 128}; }, "up_bias");
  expect_refused([](MoeInputs& in) { in.down_bias = {1, 128}; }, "down_bias");
  expect_refused([](MoeInputs& in) { in.map = {2, 2}; }, "expert_map is [2, 2]");
  expect_refused([](MoeInputs& in) { in.residual = {3, 1}; }, "residual");
  expect_refused([](MoeInputs& in) { in.down_schedule = "pair=1"; }, "pair=1");
  expect_refused(as_it_is, "use an FP8 or 4-bit weight",
                 [](MoeCall& call) { call.options.activations = BITMILL_ACTIVATIONS_FP8; });
  expect_refused(as_it_is, "ids", [](MoeCall& call) { call.ids_view.dtype = BITMILL_F32; });
  expect_refused(as_it_is, "from 1 to 128", [](MoeCall& call) { call.ids_view.cols = 0; });
  expect_refused(as_it_is, "ids", [](MoeCall& call) { call.ids_view.device = 5; });
  if (target().is_cpu()) return;
  expect_refused([](MoeInputs& in) { in.dtype = BITMILL_F16; }, "x is float16");
  expect_refused([](MoeInputs& in) { in.down_schedule = "tile=0,tokens=64"; }, "tokens=8, 16 or 32");
  expect_refused([](MoeInputs& in) { in.down_schedule = "tile=1,k_blocks=2"; }, "k_blocks=1");
  expect_refused([](MoeInputs& in) { in.down_schedule = "k_split=32"; }, "warps");
  expect_refused(as_it_is, "bitmill_moe_workspace_bytes", [](MoeCall& call) { --call.options.workspace_bytes; });
  expect_refused(as_it_is, "workspace", [](MoeCall& call) { call.ids_view.data = call.options.workspace; });
}

BITMILL_SUITE(MoeCases, main_targets());

}  // namespace
}  // namespace bitmill::tests

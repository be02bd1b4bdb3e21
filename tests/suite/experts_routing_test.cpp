// Experts in explain, in the tuner, in tables and in overrides.
#include <array>
#include <deque>

#include "support/experts.hpp"
#include "support/routing.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

constexpr int64_t kHidden = 128, kInner = 32, kTokens = 3;

class MoeRouting : public OnTarget {
 protected:
  static Question question(bool is_up, const std::string& format = "int4-g32") {
    return {.format = {format},
            .shape = {kTokens, is_up ? 2 * kInner : kHidden, is_up ? kHidden : kInner},
            .device = "cuda:" + std::to_string(device()),
            .operation = is_up ? BITMILL_OPERATION_EXPERTS_UP : BITMILL_OPERATION_EXPERTS_DOWN,
            .follows = !is_up,
            .experts = {.count = 4, .top_k = 2, .shared = 1, .mapped_ids = 6}};
  }

  bitmill_status tune(const std::vector<Question>& questions) {
    std::deque<CProblem> held;
    std::vector<bitmill_problem> problems;
    problems.reserve(questions.size());
    for (const Question& each : questions) problems.push_back(held.emplace_back(each).problem());
    auto options = sized<bitmill_tune_options>();
    options.ms = &kTokens;
    options.m_count = 1;
    options.seconds = 1e6;  // never the limit, however busy the machine is
    return bitmill_tune(problems.data(), problems.size(), &options, table_.get());
  }

  // Returns the schedules that the two products ran.
  std::array<std::string, 2> expect_right_call() {
    const Stack up = random_stack(device(), {"int4-g32"}, 4, 2 * kInner, kHidden, random_);
    const Stack down = random_stack(device(), {"int4-g32"}, 4, kHidden, kInner, random_);
    const Mixture mixture{.device = device(), .up = up, .down = down, .shared = 1};
    MoeInputs inputs{
        BITMILL_BF16, random_values(BITMILL_BF16, kTokens, kHidden, random_), {kTokens, 2, 1}, {kTokens, 2, 0.5}};
    inputs.map = {1, 6, 2};
    EXPECT_TRUE(within_bound(run_moe(mixture, inputs), moe_reference(mixture, inputs)));
    const std::vector<bitmill_step> steps = moe_launches(mixture, inputs);
    return {steps.at(steps.size() - 3).schedule, steps.at(steps.size() - 2).schedule};
  }

  RestoresRouting restores_;
  Table table_;
  Random random_;
};

TEST_P(MoeRouting, FewTokensTakeThreeLaunches) {
  const std::vector<bitmill_step> steps =
      explain_steps(CProblem(question(true)).problem(), CProblem(question(false)).problem());
  ASSERT_EQ(steps.size(), 3);
  EXPECT_STREQ(steps[0].schedule, route_for(question(true)).schedule);
  EXPECT_STREQ(steps[1].schedule, route_for(question(false)).schedule);
  EXPECT_TRUE(says(steps[2].kernel, "combine"));
}

TEST_P(MoeRouting, TunedRoutesAreSavedAndFollowed) {
  ASSERT_EQ(tune({question(true), question(false)}), BITMILL_OK) << bitmill_last_error();
  const Folder folder;
  check(bitmill_table_save(table_.get(), folder.path("routes.json").c_str()));
  const Table loaded = Table::load(folder.path("routes.json"));
  const std::vector<bitmill_route> routes = loaded.routes(question(true).device.c_str());
  ASSERT_EQ(routes.size(), 2);
  EXPECT_STREQ(routes[0].operation, "experts-down/2-of-6/3-here/1-shared");
  EXPECT_STREQ(routes[1].operation, "experts-up/2-of-6/3-here/1-shared");
  for (const bitmill_route& route : routes) EXPECT_STREQ(route.skipped, "");

  check(bitmill_set_table(loaded.get()));
  EXPECT_STREQ(route_for(question(true)).chosen_by, "user table");
  EXPECT_EQ(expect_right_call(), (std::array<std::string, 2>{routes[1].schedule, routes[0].schedule}));
  Question other = question(true);
  other.experts.top_k = 3;
  EXPECT_STREQ(route_for(other).chosen_by, "cost model");
}

TEST_P(MoeRouting, Fp8ActivationsHaveRoutesOfTheirOwn) {
  std::vector questions = {question(true, "fp8-channel"), question(false, "fp8-channel")};
  for (Question& each : questions) each.activations = BITMILL_ACTIVATIONS_FP8;
  ASSERT_EQ(tune(questions), BITMILL_OK) << bitmill_last_error();
  check(bitmill_set_table(table_.get()));
  EXPECT_STREQ(route_for(questions[0]).chosen_by, "user table");
  EXPECT_STREQ(route_for(question(true, "fp8-channel")).chosen_by, "cost model");
}

TEST_P(MoeRouting, OnlyAnOverrideThatNamesExpertsApplies) {
  check(bitmill_set_overrides("operation=experts-down:rows=96,tokens=32; cublaslt=1"));
  const auto [up, down] = expect_right_call();
  EXPECT_TRUE(says(down, "tokens=32"));
  EXPECT_TRUE(says(up, "tokens=8"));
}

TEST_P(MoeRouting, BadProblemsAreRefused) {
  const auto explain = [](const std::function<void(Question&)>& change) {
    Question down = question(false);
    change(down);
    size_t count = 0;
    return bitmill_moe_explain(&CProblem(question(true)).problem(), &CProblem(down).problem(), nullptr, 0, &count);
  };
  EXPECT_TRUE(rejects(explain([](Question& down) { down.shape.k = 33; }), "down has K = 33"));
  EXPECT_TRUE(rejects(explain([](Question& down) { down.shape.m = 4; }), "two different calls"));
  EXPECT_TRUE(rejects(explain([](Question& down) { down.experts.count = 0; }), "experts is 0"));
  EXPECT_TRUE(rejects(explain([](Question& down) { down.fusing.norm = true; }), "a norm, a gate or a residual"));
  EXPECT_TRUE(rejects(explain([](Question& down) { down.policy = "published"; }), "policy is"));
  EXPECT_TRUE(rejects(explain([](Question& down) { down.operation = BITMILL_OPERATION_MATMUL; }), "only a mixture"));
  EXPECT_TRUE(rejects(explain([](Question& down) { down = question(true); }), "in that order"));
  EXPECT_TRUE(rejects(tune({question(true)}), "just those two"));
  EXPECT_TRUE(rejects(tune({question(true), question(false), question(false)}), "just those two"));
  size_t count = 0;
  EXPECT_TRUE(
      rejects(bitmill_explain_steps(&CProblem(question(true)).problem(), nullptr, 0, &count), "bitmill_moe_explain"));
}

BITMILL_SUITE(MoeRouting, main_kernel_targets());

}  // namespace
}  // namespace bitmill::tests

// bitmill_tune from end to end, on tiny shapes. A GPU's times are real and the emulator's made up, so no test depends
// on which of our schedules wins. emulated/tuner_test.cpp tests the decisions.
#include <algorithm>
#include <cmath>
#include <set>

#include "support/routing.hpp"
#include "support/scaled.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

constexpr int64_t kN = 144, kK = 512;  // two blocks of scales across, and rows of them that cuBLASLt takes

// A bitmill_tune_progress that outlives its call.
struct Report {
  bitmill_tune_progress numbers;
  std::string schedule, warning;
};

struct Watcher {
  std::vector<Report> reports;
  size_t stops_after = SIZE_MAX;

  [[nodiscard]] bitmill_tune_options options(const std::vector<int64_t>& ms) {
    auto options = sized<bitmill_tune_options>();
    options.ms = ms.data();
    options.m_count = ms.size();
    options.seconds = 1e6;  // never the limit, however busy the machine is
    options.context = this;
    options.progress = [](const bitmill_tune_progress* progress, void* context) -> int32_t {
      auto& watcher = *static_cast<Watcher*>(context);
      watcher.reports.push_back(
          {*progress, progress->schedule != nullptr ? progress->schedule : "", progress->warning});
      return watcher.reports.size() < watcher.stops_after ? 0 : 1;
    };
    return options;
  }
};

bool is_cublaslt(const bitmill_route& route) { return std::string(route.schedule) == "cublaslt=1"; }

class Tune : public OnTarget {
 protected:
  static Question question(const std::string& operation, const std::string& format, int64_t m) {
    return question_for(operation, format, {m, kN, kK}, "cuda:" + std::to_string(device()));
  }

  bitmill_status tune(const Question& question, const bitmill_tune_options& options) {
    return bitmill_tune(&CProblem(question).problem(), 1, &options, table_.get());
  }

  // With no schedule of its own.
  void expect_right_product(const Question& question) {
    if (question.operation == BITMILL_OPERATION_SCALED_MM) {
      const std::string& format = question.format.name;
      const ScaleKind rows = format == "fp8-tensor" ? ScaleKind::tensor : ScaleKind::token_and_output;
      const ScaleKind kind = format == "fp8-block" ? ScaleKind::blocks : rows;
      const ScaledInputs given = exact_scaled_inputs(question.shape, kind, question.dtype, random_);
      const ScaledProduct product(device(), given, {.fast_accumulation = question.fast_accumulation});
      EXPECT_TRUE(within_bound(product.run(), scaled_reference(given)));
      return;
    }
    const Trial trial(device(), question.format, question.shape, question.dtype);
    const bitmill_plan plan = route_for(question);
    Call call{.workspace_bytes = plan.workspace_bytes,
              .activations = question.activations,
              .fast_accumulation = question.fast_accumulation,
              .invariant = question.invariant};
    const Values y = trial.run(call);
    if (question.activations == BITMILL_ACTIVATIONS_AS_GIVEN) {
      // Where there are wgmma kernels, every invariant plan has their sums.
      const bool has_wgmma_sums = question.invariant && has_wgmma_kernels(device());
      EXPECT_TRUE(trial.admits(y, has_wgmma_sums ? "tile=1" : plan.schedule));
    } else {  // fp8_activations_test.cpp holds forced schedules to the reference
      call.schedule = plan.schedule;
      EXPECT_TRUE(same_bits(y, trial.run(call)));
    }
  }

  void expect_routes_that_run(const std::string& operation, const std::string& format, int64_t m) {
    SCOPED_TRACE(operation + " " + format);
    const Question asked = question(operation, format, m);
    const std::vector<int64_t> ms = {m};
    Watcher watcher;
    table_ = Table();
    ASSERT_EQ(tune(asked, watcher.options(ms)), BITMILL_OK) << bitmill_last_error();
    const Report& report = watcher.reports.at(0);
    EXPECT_EQ(report.warning, "");
    EXPECT_LE(report.numbers.us, report.numbers.default_us * kNoise);

    const std::vector<bitmill_route> routes = table_.routes(asked.device.c_str());
    ASSERT_EQ(routes.size(), report.numbers.cublaslt_us > 0 ? 2 : 1);
    for (const bitmill_route& route : routes) {
      EXPECT_STREQ(route.skipped, "");
      EXPECT_EQ(std::tuple(operation, format, kN, kK, m, m),
                std::tuple(route.operation, route.format, route.n, route.k, route.min_m, route.max_m));
      EXPECT_TRUE(route.us > 0 && route.samples > 0);
    }
    EXPECT_EQ(routes[0].schedule, report.schedule);
    if (target().name == "h100") {  // where the emulator's cuBLASLt runs, it wins
      EXPECT_EQ(is_cublaslt(routes.back()), asked.operation == BITMILL_OPERATION_SCALED_MM || m > 64);
    }

    check(bitmill_set_table(table_.get()));
    RouteLog log;
    expect_right_product(asked);
    EXPECT_TRUE(says(log.take(), "runs " + report.schedule + ", chosen by the user table"));
  }

  static constexpr double kNoise = 1.05;  // a GPU's winner is judged round by round, and not by these medians

  RestoresRouting restores_;
  Table table_;
  Random random_;
};

TEST_P(Tune, Matmul) {
  expect_routes_that_run("matmul", "int4-g128", 3);
  expect_routes_that_run("matmul", "nvfp4", 72);
}

TEST_P(Tune, InvariantCalls) { expect_routes_that_run("matmul-invariant", "int4-g128", 3); }

TEST_P(Tune, Fp8Activations) {
  expect_routes_that_run("matmul-fp8", "fp8-channel", 5);
  expect_routes_that_run("matmul-fp8-fast", "fp8-tensor", 24);
  expect_routes_that_run("matmul-fp8-groups", "fp8-block", 72);
}

TEST_P(Tune, ScaledMm) {
  expect_routes_that_run("scaled_mm", "fp8-tensor", 1);
  expect_routes_that_run("scaled_mm", "fp8-channel", 19);
  expect_routes_that_run("scaled_mm-fast", "fp8-channel", 40);
  expect_routes_that_run("scaled_mm", "fp8-block", 20);
}

TEST_P(Tune, ARangeOfSeveralProblemsIsReportedAndSaved) {
  const CProblem first(question("matmul", "mxfp4", 6)), second(question("scaled_mm", "fp8-block", 4));
  const std::array problems = {first.problem(), second.problem()};
  const Folder folder;
  const std::string path = folder.path("routes.json");
  Watcher watcher;
  bitmill_tune_options options = watcher.options({});
  options.min_m = 3;
  options.no_cublaslt = 1;
  options.path = path.c_str();
  ASSERT_EQ(bitmill_tune(problems.data(), 2, &options, table_.get()), BITMILL_OK) << bitmill_last_error();

  const std::vector<bitmill_route> routes = table_.routes();
  int64_t done = 0;
  for (const Report& report : watcher.reports) {
    const bitmill_tune_progress& step = report.numbers;
    EXPECT_EQ(std::pair(step.done, step.total), std::pair(++done, std::ssize(watcher.reports)));
    EXPECT_TRUE(step.timed >= 1 && step.timed <= step.candidates);
    EXPECT_TRUE(std::ranges::any_of(routes,
                                    [&](const bitmill_route& route) {
                                      return std::string(route.format) == problems.at(step.problem).weight->format &&
                                             route.min_m <= step.m && step.m <= route.max_m &&
                                             route.schedule == report.schedule;
                                    }))
        << "M=" << step.m << " in " << table_.spans();
  }
  EXPECT_EQ(watcher.reports.back().numbers.problem, 1);
  EXPECT_EQ(std::ranges::max(routes, {}, &bitmill_route::max_m).max_m, 6);
  EXPECT_GE(std::ranges::min(routes, {}, &bitmill_route::min_m).min_m, 3);
  EXPECT_TRUE(std::ranges::none_of(routes, is_cublaslt));
  EXPECT_EQ(folder.read("routes.json"), table_.json());
  EXPECT_EQ(Table::load(path).spans(), table_.spans());
  EXPECT_EQ(routing().table_routes, 0);
}

// The first and the last product have one subject, and so share their routes.
TEST_P(Tune, ABlockHasOneStepForEachSubjectAndM) {
  Question outer = question("matmul", "int4-g128", 2), inner = question("matmul", "nvfp4", 2);
  outer.fusing = {.residual = true};
  inner.fusing = {true, BITMILL_GATE_SILU, false};
  inner.follows = true;
  const CProblem first(outer), second(inner);
  std::array problems = {first.problem(), second.problem(), first.problem()};
  problems[2].follows = 1;
  Watcher watcher;
  const bitmill_tune_options options = watcher.options({});
  ASSERT_EQ(bitmill_tune(problems.data(), 3, &options, table_.get()), BITMILL_OK) << bitmill_last_error();

  check(bitmill_set_table(table_.get()));
  std::set<std::pair<int64_t, int64_t>> steps;
  for (const Report& report : watcher.reports) {
    EXPECT_EQ(report.warning, "");
    EXPECT_EQ(report.numbers.total, 4);
    steps.emplace(report.numbers.problem, report.numbers.m);
    Question asked = report.numbers.problem == 1 ? inner : outer;
    asked.shape.m = report.numbers.m;
    const std::vector<bitmill_step> launches = steps_for(asked);
    EXPECT_EQ(launches.size(), 1);
    EXPECT_EQ(launches.at(0).schedule, report.schedule);
    EXPECT_STREQ(route_for(asked).chosen_by, "user table");
  }
  EXPECT_EQ(steps, (std::set<std::pair<int64_t, int64_t>>{{0, 1}, {0, 2}, {1, 1}, {1, 2}}));

  problems[2].m = 3;
  EXPECT_TRUE(rejects(bitmill_tune(problems.data(), 3, &options, table_.get()), "problems[2] follows one with"));
}

// The override is not the default that a challenger must beat, and so does not reach the table.
TEST_P(Tune, ARunThatIsEndedKeepsAndSavesWhatItHad) {
  check(bitmill_set_overrides("m=1-:cublaslt=1"));
  table_ = Table({{.spans = {{1, 9, "k_split=2"}}, .gpu = "Another GPU"}});
  Question asked = question("matmul", "int8-channel", 1);
  asked.dtype = BITMILL_F16;
  const Folder folder;
  const std::string path = folder.path("routes.json");
  const std::vector<int64_t> ms = {90, 70, 70};
  Watcher watcher{.reports = {}, .stops_after = 1};
  bitmill_tune_options options = watcher.options(ms);
  options.path = path.c_str();
  ASSERT_EQ(tune(asked, options), BITMILL_OK) << bitmill_last_error();
  ASSERT_EQ(watcher.reports.size(), 1);
  EXPECT_EQ(watcher.reports[0].numbers.total, 2);
  EXPECT_EQ(Table::load(path).spans(), "1-9 k_split=2; 70-70 " + watcher.reports[0].schedule);  // and no fp16 copy
}

TEST_P(Tune, TheFileKeepsItsRoutesAndThoseThatAnotherRunAdds) {
  const auto other_gpus = [](const std::vector<Span>& spans) { return table_json({{.spans = spans, .gpu = "A GPU"}}); };
  const Folder folder;
  const std::string path = folder.write("routes.json", other_gpus({{1, 16, "k_split=1"}}));
  table_ = Table({{.spans = {{1, 8, "k_split=4"}}, .gpu = "A GPU"}});
  const std::vector<int64_t> ms = {1, 2};
  std::function<void()> another_run = [&] { folder.write("routes.json", other_gpus({{99, 99, "k_split=8"}})); };
  bitmill_tune_options options = Watcher().options(ms);
  options.path = path.c_str();
  options.context = &another_run;
  options.progress = [](const bitmill_tune_progress* step, void* context) {
    if (step->done == 1) (*static_cast<std::function<void()>*>(context))();
    return 0;
  };
  ASSERT_EQ(tune(question("matmul", "int4-g32", 1), options), BITMILL_OK) << bitmill_last_error();
  const std::string older = "1-8 k_split=4; 9-16 k_split=1; ";
  ASSERT_TRUE(table_.spans().starts_with(older + "1-")) << table_.spans();
  EXPECT_EQ(Table::load(path).spans(), "99-99 k_split=8; " + table_.spans().substr(older.size()));
}

TEST_P(Tune, AFileThatIsNoTableIsLeftAlone) {
  const Folder folder;
  const std::string path = folder.write("routes.json", "my notes");
  Watcher watcher;
  bitmill_tune_options options = watcher.options({});
  options.path = path.c_str();
  EXPECT_TRUE(rejects(tune(question("matmul", "int4-g32", 1), options), "not valid JSON"));
  EXPECT_EQ(folder.read("routes.json"), "my notes");
  EXPECT_TRUE(watcher.reports.empty());
}

TEST_P(Tune, WhatTheTimeDoesNotAllowHasNoRoute) {
  const std::vector<int64_t> ms = {1, 2};
  Watcher watcher;
  bitmill_tune_options options = watcher.options(ms);
  options.seconds = 1e-9;
  ASSERT_EQ(tune(question("matmul", "int4-g32", 1), options), BITMILL_OK) << bitmill_last_error();
  EXPECT_EQ(table_.spans(), "1-1 " + watcher.reports.at(0).schedule);
  EXPECT_EQ(watcher.reports.at(1).numbers.schedule, nullptr);
}

TEST_P(Tune, ABadRequestIsRejectedBeforeAnythingIsTimed) {
  const CProblem good(question("matmul", "nvfp4", 4));
  const bitmill_weight_spec unknown{sizeof(unknown), "int3", 8, 8, 0, 0, 0};
  const Folder folder;
  const std::string nowhere = folder.path("absent/routes.json");
  const std::array<int64_t, 2> ms = {1, 0};
  Watcher watcher;
  using Problem = bitmill_problem&;
  using Options = bitmill_tune_options&;
  const auto with = [&](const std::function<void(Problem, Options)>& change) {
    std::array problems = {good.problem(), good.problem()};
    bitmill_tune_options options = watcher.options({});
    change(problems[1], options);
    return bitmill_tune(problems.data(), 2, &options, table_.get());
  };
  const bitmill_weight_spec gathered{sizeof(gathered), "nvfp4", 8, 8, 0, 0, 16};
  EXPECT_TRUE(rejects(with([&](Problem problem, Options) { problem.weight = &gathered; }), "tune a plain weight"));
  EXPECT_TRUE(rejects(with([](Problem problem, Options) { problem.device = "h100"; }), "cuda:N"));
  EXPECT_TRUE(rejects(with([](Problem problem, Options) { problem.device = nullptr; }), "NULL"));
  EXPECT_TRUE(fails(with([](Problem problem, Options) { problem.device = "cuda:63"; }), BITMILL_NO_DEVICE, "63"));
  EXPECT_TRUE(rejects(with([](Problem problem, Options) { problem.schedule = "rows=64"; }), "rows=64"));
  EXPECT_TRUE(rejects(with([](Problem problem, Options) { problem.policy = "published"; }), "policy"));
  EXPECT_TRUE(rejects(with([](Problem problem, Options) { problem.unaligned = 1; }), "unaligned"));
  EXPECT_TRUE(rejects(with([](Problem problem, Options) { problem.m = 0; }), "m is 0"));
  EXPECT_TRUE(rejects(with([](Problem problem, Options) { problem.operation = 1; }), "scaled_mm takes"));
  EXPECT_TRUE(rejects(with([&](Problem problem, Options) { problem.weight = &unknown; }), "int3"));
  EXPECT_TRUE(rejects(with([](Problem, Options options) { options.min_m = 5; }), "min_m is 5"));
  EXPECT_TRUE(rejects(with([](Problem, Options options) { options.min_m = -1; }), "min_m is -1"));
  EXPECT_TRUE(rejects(with([](Problem, Options options) { options.seconds = -1; }), "seconds is -1"));
  EXPECT_TRUE(rejects(with([](Problem, Options options) { options.seconds = NAN; }), "seconds is nan"));
  EXPECT_TRUE(rejects(with([](Problem, Options options) { options.m_count = 1; }), "ms is NULL"));
  EXPECT_TRUE(rejects(with([&](Problem, Options options) { options.ms = ms.data(), options.m_count = 2; }), "has 0"));
  EXPECT_TRUE(rejects(with([&](Problem, Options options) { options.m_count = options.min_m = 1; }), "leave one out"));
  EXPECT_TRUE(rejects(with([&](Problem, Options options) { options.path = nowhere.c_str(); }), nowhere));
  EXPECT_TRUE(watcher.reports.empty());
  EXPECT_EQ(table_.spans(), "");
}

BITMILL_SUITE(Tune, main_kernel_targets());

}  // namespace
}  // namespace bitmill::tests

// The tuner's decisions, on scripted times and a scripted clock, and its check of results on the emulator.
#include "tune/tuner.hpp"

#include <cmath>
#include <numeric>

#include "emulated/devices.hpp"
#include "format/elements.hpp"
#include "select/selector.hpp"
#include "support/routing.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

using tune::kCublaslt;

constexpr double kUsualUs = 100, kSlowUs = 130, kCannotRun = 0;

// Where one timing stands.
struct Turn {
  int64_t m;
  int pass;  // 0 while screening; then 1 for a schedule's first conditioned timing, and 2 for each later one
  int round;
};

using Script = std::function<double(const Turn&)>;

Script always(double us) {
  return [us](const Turn&) { return us; };
}

// What the scripted trials of a run share.
struct World {
  std::map<std::string, Script> scripts;
  std::function<double(const tune::Trial&)> unscripted = [](const tune::Trial&) { return kSlowUs; };
  std::string wrong{};  // a schedule
  double seconds = 0;
};

class ScriptedTrials final : public tune::Trials {
 public:
  explicit ScriptedTrials(World& world) : world_(world) {}

  void focus(size_t /*product*/, const select::Settings* /*others*/) override {}

  std::vector<tune::Times> time(const std::vector<tune::Trial>& trials, const tune::Effort& effort) override {
    std::vector<tune::Times> all;
    for (const tune::Trial& trial : trials) {
      const int pass = effort.conditions ? std::min(++passes_[trial.schedule], 2) : 0;
      const auto script = world_.scripts.find(trial.schedule);
      tune::Times& times = all.emplace_back();
      for (int round = 0; round < effort.rounds; ++round) {
        const bool is_scripted = script != world_.scripts.end();
        times.push_back(is_scripted ? script->second({trial.m, pass, round}) : world_.unscripted(trial));
      }
      std::erase(times, kCannotRun);
      world_.seconds += 1e-3 * effort.rounds;
    }
    return all;
  }

  bool is_right(const tune::Trial& trial) override { return trial.schedule != world_.wrong; }

 private:
  World& world_;
  std::map<std::string, int> passes_;
};

std::string text_of(const plan::Candidate& candidate) { return to_text(candidate.schedule); }

// The default is a schedule that any cost model thinks slow, and the challengers are the model's two favourites. So
// no test depends on what the model chooses.
class Tuner : public testing::Test {
 protected:
  Tuner() {
    set_problem({"matmul", "nvfp4", 1000, 8192}, "a100", 16,
                "tile=0,tokens=16,warp_rows=32,rows=256,k_split=1,k_blocks=1,prefetch=0,window=1,resident=0");
  }

  void set_problem(const select::Subject& subject, const char* device, int64_t m, const std::string& slow_schedule) {
    key_ = select::key_of(plan::named_device(device), subject);
    const auto problem_at = [=](int64_t at) { return select::problem_of(subject, at, plan::named_device(device)); };
    job_ = {.products = {{0, problem_at, INT64_MAX}},
            .make_trials = [this] { return std::make_unique<ScriptedTrials>(world_); },
            .ranges = {{m, m}}};
    defaults_.use_tables = false;
    defaults_.overrides = select::parse_overrides(slow_schedule);
    const std::vector<plan::Candidate> candidates = plan::candidates(problem_at(m));
    usual_ = text_of(select::decide(problem_at(m), defaults_).candidate);
    first_ = text_of(candidates.at(0));
    second_ = text_of(candidates.at(1));
    world_.scripts = {{usual_, always(kUsualUs)}};
  }

  void run(double seconds = 1, size_t jobs = 1) {
    const auto report = [this](const tune::Step& step) {
      steps_.push_back(step);
      return steps_.size() < stops_after_;
    };
    steps_.clear();
    world_.seconds = 0;
    tune::tune(std::vector(jobs, job_), {defaults_, seconds, [this] { return world_.seconds; }, report}, table_);
  }

  [[nodiscard]] std::string route_at(int64_t m, bool cublaslt = false) const {
    const select::Route* route = table_.find(key_, m, cublaslt);
    return route != nullptr ? route->schedule : "";
  }

  // At the largest M, from an empty table.
  std::string winner_with(const Script& challenger) {
    world_.scripts[first_] = challenger;
    table_ = {};
    run();
    return route_at(job_.ranges.back().most);
  }

  World world_;
  select::Key key_;
  tune::Job job_;
  select::Settings defaults_;
  std::string usual_, first_, second_;
  select::Table table_;
  std::vector<tune::Step> steps_;
  size_t stops_after_ = SIZE_MAX;
};

TEST_F(Tuner, TheFastestClearWinnerReplacesTheDefault) {
  world_.scripts[second_] = always(90);
  EXPECT_EQ(winner_with(always(95)), second_);
  EXPECT_EQ(winner_with(always(80)), first_);
  const select::Evidence evidence = table_.find(key_, 16, false)->evidence.back();
  EXPECT_EQ(std::tuple(evidence.m, evidence.us, evidence.default_us), std::tuple(16, 80, kUsualUs));
  EXPECT_GE(evidence.samples, 7);
  EXPECT_EQ(steps_.at(0).outcome->warning, "");
}

TEST_F(Tuner, AWinWithinTheNoiseLeavesTheDefault) {
  EXPECT_EQ(winner_with(always(kUsualUs)), usual_);
  EXPECT_EQ(winner_with(always(99.7)), usual_);
  EXPECT_EQ(winner_with([](const Turn& turn) { return turn.round % 2 == 0 ? 85 : 110; }), usual_);
  EXPECT_EQ(winner_with(always(kCannotRun)), usual_);
}

TEST_F(Tuner, DriftThatBothShareAndOneBadRoundHideNoWinner) {
  EXPECT_EQ(winner_with([](const Turn& turn) { return turn.round == 1 ? 300 : 90; }), first_);
  world_.scripts[usual_] = [](const Turn& turn) { return kUsualUs + 2 * turn.round; };
  EXPECT_EQ(winner_with([](const Turn& turn) { return 0.97 * (kUsualUs + 2 * turn.round); }), first_);
}

TEST_F(Tuner, ASlowDefaultInOneBatchHidesNoWinnerOfAnother) {
  for (const int slow_batch : {0, 1}) {
    int readings = 0;  // two for each batch
    std::string winner;
    world_.scripts[usual_] = [&](const Turn& turn) {
      return turn.pass == 0 && readings++ / 2 == slow_batch ? 300 : kUsualUs;
    };
    world_.unscripted = [&](const tune::Trial& trial) {
      if (winner.empty() && readings / 2 == 1 - slow_batch) winner = trial.schedule;
      return trial.schedule == winner ? 90 : kSlowUs;
    };
    table_ = {};
    run();
    EXPECT_GT(readings, 2);
    EXPECT_EQ(route_at(16), winner) << slow_batch;
  }
}

TEST_F(Tuner, AChallengerMustWinBothPasses) {
  for (const int lost : {1, 2}) {
    EXPECT_EQ(winner_with([lost](const Turn& turn) { return turn.pass == lost ? 101 : 50; }), usual_) << lost;
  }
}

TEST_F(Tuner, AWrongResultIsLeftOutWithAWarning) {
  world_.wrong = first_;
  EXPECT_EQ(winner_with(always(10)), usual_);
  EXPECT_TRUE(says(steps_.at(0).outcome->warning, first_));
  world_.scripts[second_] = always(90);
  EXPECT_EQ(winner_with(always(10)), second_);
}

TEST_F(Tuner, ARouteReachesDownOnlyAsFarAsItWins) {
  job_.ranges = {{9, 16}};
  for (int64_t least = 9; least <= 16; ++least) {
    ASSERT_EQ(winner_with([least](const Turn& turn) { return turn.m >= least ? 80 : 120; }), first_);
    const select::Route& route = *table_.find(key_, 16, false);
    EXPECT_GE(route.m.least, least);
    EXPECT_LE(route.m.least, least == 9 ? 9 : (least + 17) / 2 + 1);
    EXPECT_EQ(std::pair(route.evidence.front().m, route.evidence.back().m), std::pair(route.m.least, route.m.most));
    EXPECT_EQ(route_at(route.m.least - 1) + route_at(17), "");
  }
}

TEST_F(Tuner, AnEarlierRouteStaysUnlessItIsClearlyBeaten) {
  world_.scripts[second_] = always(80);
  ASSERT_EQ(winner_with(always(90)), second_);
  const auto rerun_with = [&](double first_us, double second_us) {
    world_.scripts[first_] = always(first_us);
    world_.scripts[second_] = always(second_us);
    run();
    return route_at(16);
  };
  EXPECT_EQ(rerun_with(79.8, 80), second_);
  EXPECT_EQ(rerun_with(70, 80), first_);
  EXPECT_EQ(rerun_with(110, 110), usual_);
}

TEST_F(Tuner, AnEarlierRouteThatCannotRunIsReplacedAndOthersAreKept) {
  table_.add(key_, {{1, 99}, "colour=3", {}});
  run();
  EXPECT_EQ(route_at(15) + " " + route_at(16) + " " + route_at(17), "colour=3 " + usual_ + " colour=3");
}

TEST_F(Tuner, CublasltMustBeatOurBestAndLiesOverIt) {
  job_.products[0].least_cublaslt_m = 16;
  const auto routes_with = [&](const Script& cublaslt) {
    world_.scripts[kCublaslt] = cublaslt;
    run();
    return std::pair(route_at(16), route_at(16, true));
  };
  world_.scripts[first_] = always(80);
  const std::pair<std::string, std::string> without(first_, ""), with(first_, kCublaslt);
  EXPECT_EQ(routes_with(always(60)), with);
  EXPECT_EQ(table_.find(key_, 16, true)->evidence.back().default_us, 80);
  EXPECT_EQ(routes_with(always(90)), without);
  EXPECT_EQ(routes_with(always(kCannotRun)), without);
  EXPECT_EQ(routes_with([](const Turn& turn) { return turn.pass == 2 ? 81 : 60; }), without);
  job_.products[0].least_cublaslt_m = 17;
  EXPECT_EQ(routes_with(always(60)), without);
  job_.products[0].least_cublaslt_m = 1;
  world_.wrong = kCublaslt;
  EXPECT_EQ(routes_with(always(60)), without);
}

TEST_F(Tuner, ARunWithoutCublasltKeepsItsOlderRoutes) {
  table_.add(key_, {{9, 99}, kCublaslt, {}});
  run();
  EXPECT_EQ(route_at(16), usual_);
  EXPECT_EQ(table_.find(key_, 16, true), table_.find(key_, 99, true));
  job_.products[0].least_cublaslt_m = 1;
  run();
  EXPECT_EQ(route_at(16, true), "");
}

// Ranges start just past a round number, and cuBLASLt takes block scales only for whole fours of tokens.
TEST_F(Tuner, CublasltOnBlockScalesReachesDownToo) {
  set_problem({"scaled_mm", "fp8-block", 4096, 4096}, "h100", 4096, "tile=0,tokens=8");
  job_.ranges = {{2049, 4096}};
  job_.products[0].least_cublaslt_m = 1;
  world_.scripts[kCublaslt] = [](const Turn& turn) { return turn.m % 4 == 0 ? 60 : kCannotRun; };
  run();
  EXPECT_EQ(route_at(2052, true), kCublaslt);
}

TEST_F(Tuner, TheTimeIsSharedOutAndKept) {
  job_.ranges = {{9, 12}, {13, 16}};
  const auto least_timed_in = [&](double seconds) {
    run(seconds, 2);
    EXPECT_LE(world_.seconds, seconds);
    int64_t least = INT64_MAX;
    for (const tune::Step& step : steps_) least = std::min(least, step.outcome ? step.outcome->timed : 0);
    return least;
  };
  const int64_t few = least_timed_in(0.7);
  EXPECT_GT(few, 1);
  EXPECT_GT(least_timed_in(3), few);
}

TEST_F(Tuner, ARunThatIsOutOfTimeStoppedOrFailingKeepsWhatItFound) {
  job_.ranges = {{12, 12}, {14, 14}, {16, 16}};
  const auto routed = [&] {
    std::string found;
    for (const int64_t m : {12, 14, 16}) found += route_at(m).empty() ? '-' : '+';
    table_ = {};
    return found;
  };
  run(1e-6);
  EXPECT_EQ(routed(), "+--");
  EXPECT_FALSE(steps_.at(2).outcome);

  stops_after_ = 2;
  run();
  EXPECT_EQ(routed(), "++-");
  EXPECT_EQ(steps_.size(), 2);

  world_.scripts[usual_] = [](const Turn& turn) { return turn.m < 14 ? kUsualUs : throw std::range_error("fault"); };
  EXPECT_THROW(run(), std::range_error);
  EXPECT_EQ(routed(), "+--");
}

TEST_F(Tuner, RangesCoverEachMOnce) {
  for (const select::Range whole : {select::Range{1, 1}, {1, 8192}, {16, 17}, {100, 101}, {20000, plan::kMaxTokens}}) {
    int64_t next = whole.least;
    for (const select::Range& range : tune::usual_ranges(whole)) {
      EXPECT_TRUE(range.least == next && range.least <= range.most) << range.least << " to " << range.most;
      next = range.most + 1;
    }
    EXPECT_EQ(next, whole.most + 1);
  }
}

// On times that owe nothing to the cost model, so that schedules of every kind win.
TEST_F(Tuner, EveryRouteOfAWholeRunCanRunAtBothEnds) {
  for (const select::Subject& subject : {select::Subject{"matmul", "int4-g128", 6144, 4096},
                                         {"matmul-fp8-groups", "fp8-block", 4096, 14336},
                                         {"scaled_mm-fast", "fp8-channel", 1024, 4096}}) {
    set_problem(subject, "h100", 1, "");
    world_.scripts.clear();
    world_.unscripted = [](const tune::Trial& trial) { return 50 + std::hash<std::string>{}(trial.schedule) % 50; };
    job_.ranges = tune::usual_ranges({1, 8192});
    run(6);
    for (const select::Route& route : table_.routes().at(key_)) {
      for (const int64_t m : {route.m.least, route.m.most}) {
        EXPECT_NO_THROW(plan::choose(job_.products[0].problem_at(m), plan::parse_schedule(route.schedule)))
            << to_text(subject) << " M=" << m;
      }
    }
    EXPECT_NE(route_at(8192), "");
  }
}

class TunersTrials : public testing::Test {
 protected:
  static constexpr int64_t kM = 28, kN = 144, kK = 512;

  void TearDown() override { emulator::after_cublaslt = nullptr; }

  static std::unique_ptr<tune::Trials> trials_of(const select::Subject& subject, int64_t m,
                                                 bitmill_dtype dtype = BITMILL_BF16) {
    plan::Problem problem = select::problem_of(subject, m, plan::named_device("h100"));
    problem.dtype = dtype;
    problem.options.forced.cublaslt = 1;  // for the workspace
    return tune::make_gpu_trials(0, {problem}, true);
  }

  // By half a typical element.
  static void spoil(int64_t row, int64_t col) {
    emulator::after_cublaslt = [=](const bitmill_matrix& y) {
      std::vector<float> read(y.cols);
      load_elements(y, row, 0, read);
      std::vector<double> values(read.begin(), read.end());
      values[col] += std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / kN) / 2;
      store_elements(y, row, 0, values);
    };
  }
};

TEST_F(TunersTrials, AcceptsRightResultsAndNoticesOneWrongElement) {
  Random random;
  for (const auto& [operation, format] : {std::pair{"matmul", "int4-g128-zeros"},
                                          {"matmul", "nvfp4"},
                                          {"matmul-fp8-fast", "fp8-channel"},
                                          {"matmul-fp8-groups", "fp8-block"},
                                          {"scaled_mm", "fp8-tensor"},
                                          {"scaled_mm-fast", "fp8-channel"},
                                          {"scaled_mm", "fp8-block"}}) {
    SCOPED_TRACE(testing::Message() << operation << ' ' << format);
    const auto trials = trials_of({operation, format, kN, kK}, kM, random.pick({BITMILL_F16, BITMILL_BF16}));
    emulator::after_cublaslt = nullptr;
    for (const char* schedule : {"tile=0", "tile=1", kCublaslt}) {
      EXPECT_TRUE(trials->is_right({kM, schedule})) << schedule;
    }
    for (const auto& [row, col] : {std::pair<int64_t, int64_t>{0, 0},
                                   {kM - 1, kN - 1},
                                   {random.integer(0, kM - 1), random.integer(0, kN - 1)}}) {
      spoil(row, col);
      EXPECT_FALSE(trials->is_right({kM, kCublaslt})) << row << ", " << col;
    }
    double us = 0;
    emulator::stopwatch = &us;  // so that nothing is written
    EXPECT_FALSE(trials->is_right({kM, "tile=0"}));
    emulator::stopwatch = nullptr;
  }
}

// Fast accumulation loses the most over a long K, such as that of Llama 405B's down projection.
TEST_F(TunersTrials, AllowsForFastAccumulationOverALongK) {
  EXPECT_TRUE(trials_of({"scaled_mm-fast", "fp8-channel", 64, 53248}, 13)->is_right({13, "tile=1,k_blocks=1"}));
}

TEST_F(TunersTrials, KeepsAWrongWinnerOutOfBitmillTunesTable) {
  spoil(kM - 1, 3);
  std::string warning;
  auto options = sized<bitmill_tune_options>();
  options.min_m = kM;
  options.context = &warning;
  options.progress = [](const bitmill_tune_progress* progress, void* context) {
    *static_cast<std::string*>(context) = progress->warning;
    return 0;
  };
  const Table table;
  const CProblem asked(question_for("scaled_mm", "fp8-tensor", {kM, kN, kK}, "cuda:0"));
  check(bitmill_tune(&asked.problem(), 1, &options, table.get()));
  EXPECT_TRUE(says(warning, "\"cublaslt=1\" gave a wrong result"));
  EXPECT_EQ(table.routes().size(), 1);
}

// The emulator's GPUs have 64 MiB, and this weight's copy for cuBLASLt takes 8.
TEST_F(TunersTrials, KeepsOneCopyForCublasltWhateverTheM) {
  const auto trials = trials_of({"matmul", "int4-g128", 2048, 2048}, 80);
  for (int64_t m = 65; m <= 80; ++m) {
    EXPECT_EQ(trials->time({{m, kCublaslt}}, {.rounds = 1, .chain_us = 0, .conditions = false}).at(0).size(), 1);
  }
}

}  // namespace
}  // namespace bitmill::tests

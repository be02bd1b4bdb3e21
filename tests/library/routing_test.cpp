// Who chooses a route, through bitmill_explain: the order of authority, overrides, and the environment.
#include "support/routing.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "support/status.hpp"

namespace bitmill::tests {
namespace {

// Entry's default problem.
Question usual(int64_t m = 4, const char* device = "h100") { return {{"nvfp4"}, {m, 1000, 2000}, device}; }

std::string chooser(const Question& question) { return route_for(question).chosen_by; }

// Such as "override 4".
std::string chooser_and_split(const Question& question) {
  const bitmill_plan plan = route_for(question);
  return std::string(plan.chosen_by) + " " + std::to_string(knob(plan, "k_split"));
}

void set_table(const std::vector<Entry>& entries) { check(bitmill_set_table(Table(entries).get())); }

class Routing : public testing::Test {
  RestoresRouting restores_;
};

TEST_F(Routing, EachAuthorityOutranksTheNext) {
  Question question = usual();
  EXPECT_EQ(chooser(question), "cost model");
  set_table({{{{1, 8, "k_split=3"}}}});
  EXPECT_EQ(chooser_and_split(question), "user table 3");
  check(bitmill_set_overrides("k_split=5"));
  EXPECT_EQ(chooser_and_split(question), "override 5");
  question.schedule = "k_split=7";
  EXPECT_EQ(chooser_and_split(question), "caller 7");

  check(bitmill_set_overrides(""));
  EXPECT_EQ(chooser(usual()), "user table");
  check(bitmill_set_table(nullptr));
  EXPECT_EQ(chooser(usual()), "cost model");
}

TEST_F(Routing, TheShippedTableComesBetweenTheUsersAndTheCostModel) {
  const Table shipped = Table::shipped();
  const std::vector<bitmill_route> routes = shipped.routes();
  const auto route = std::ranges::find_if(routes, [](const bitmill_route& each) {
    return std::string(each.gpu) == kH100Name && std::string(each.schedule) != "cublaslt=1";
  });
  if (route == routes.end()) GTEST_SKIP() << "this build ships no routes for the H100";
  const int64_t m = route->min_m;
  const Question question = question_for(route->operation, route->format, {m, route->n, route->k}, "h100");
  const auto with_users = [&](const char* schedule) {
    set_table({{{{m, m, schedule}}, route->format, route->n, route->k, route->operation}});
    return chooser(question);
  };
  EXPECT_EQ(chooser(question), "shipped table");
  EXPECT_EQ(with_users("tile=0"), "user table");
  EXPECT_EQ(with_users("stages=7"), "shipped table");
  check(bitmill_set_policy("published"));
  EXPECT_NE(chooser(question), "shipped table");
  check(bitmill_set_policy("measured"));
  check(bitmill_use_tables(0));
  EXPECT_EQ(chooser(question), "cost model");
}

TEST_F(Routing, OneSwitchTurnsTablesOffAndLeavesOverrides) {
  set_table({{{{1, 8, "k_split=3"}}}});
  check(bitmill_set_overrides("m=8:k_split=5"));
  check(bitmill_use_tables(0));
  EXPECT_EQ(chooser(usual()), "cost model");
  EXPECT_EQ(chooser(usual(8)), "override");
  check(bitmill_use_tables(7));
  EXPECT_EQ(chooser(usual()), "user table");
}

TEST_F(Routing, ThePublishedPolicyTakesThePlaceOfTheTables) {
  set_table({{{{1, 99, "tile=0,k_split=3"}}}});
  check(bitmill_set_overrides("m=8:k_split=5"));
  Question question = usual();
  question.policy = "published";
  EXPECT_EQ(chooser(question), "published rule");
  EXPECT_EQ(chooser(usual()), "user table");

  check(bitmill_set_policy("published"));
  EXPECT_EQ(chooser(usual()), "published rule");
  EXPECT_EQ(chooser(usual(8)), "override");
  EXPECT_EQ(chooser(usual(17)), "cost model");
  question.policy = "measured";
  EXPECT_EQ(chooser(question), "user table");
}

TEST_F(Routing, OnTheGb10AUsersTableOutranksThePublishedDefault) {
  const Question question{{"fp8-g128"}, {1, 1000, 2000}, "gb10"};
  set_table({{.spans = {{1, 8, "k_split=3"}}, .format = "fp8-g128", .gpu = "NVIDIA GB10", .sm_count = 48}});
  EXPECT_EQ(chooser_and_split(question), "user table 3");
  check(bitmill_use_tables(0));
  EXPECT_EQ(chooser(question), "published rule");
}

TEST_F(Routing, ARouteIsForItsOwnProblemAndRangeOnly) {
  set_table({{{{3, 5, "k_split=3"}, {6, 6, "k_split=5"}}}});
  EXPECT_EQ(chooser(usual(2)), "cost model");
  EXPECT_EQ(chooser_and_split(usual(3)), "user table 3");
  EXPECT_EQ(chooser_and_split(usual(5)), "user table 3");
  EXPECT_EQ(chooser_and_split(usual(6)), "user table 5");
  EXPECT_EQ(chooser(usual(7)), "cost model");
  EXPECT_EQ(chooser({{"nvfp4"}, {4, 1000, 2000}, "h100", "", BITMILL_F16}), "user table");
  EXPECT_EQ(chooser({{"mxfp4"}, {4, 1000, 2000}, "h100"}), "cost model");
  EXPECT_EQ(chooser({{"nvfp4"}, {4, 1001, 2000}, "h100"}), "cost model");
  EXPECT_EQ(chooser({{"nvfp4"}, {4, 1000, 2001}, "h100"}), "cost model");
}

TEST_F(Routing, EachOperationHasRoutesOfItsOwn) {
  const std::array operations = {"matmul",    "matmul-fp8",    "matmul-fp8-fast", "matmul-fp8-groups",
                                 "scaled_mm", "scaled_mm-fast"};
  for (const std::string routed : operations) {
    set_table({{.spans = {{1, 8, "tile=0"}}, .format = "fp8-channel", .operation = routed}});
    for (const char* asked : operations) {
      EXPECT_EQ(chooser(question_for(asked, "fp8-channel", usual().shape, "h100")) == "user table", asked == routed)
          << asked << " with a route for " << routed;
    }
  }
}

TEST_F(Routing, ARouteThatCannotServeIsPassedOverWithAReason) {
  const auto reason = [](const Question& question) {
    const bitmill_plan plan = route_for(question);
    return std::string(plan.chosen_by) + ": " + plan.reason;
  };
  set_table({{{{1, 1, "stages=7"}, {64, 64, "tile=1"}, {64, 65, "cublaslt=1"}}}});
  Question unaligned = usual(64);
  unaligned.unaligned = true;
  unaligned.workspace_bytes = 0;
  for (const auto& [question, words] : {std::pair{usual(1), "stages"},
                                        {unaligned, "16 bytes"},
                                        {usual(65), "cuBLASLt"},
                                        {usual(64, "h200"), kH100Name}}) {
    EXPECT_TRUE(says(reason(question), "cost model: "));
    EXPECT_TRUE(says(reason(question), words));
  }
  EXPECT_EQ(chooser(usual(64)), "user table");
}

TEST_F(Routing, TheRouteComesFirstAndOnceAmongTheCandidates) {
  const std::vector<bitmill_plan> candidates = plans_for(usual());
  const std::string slowest = candidates.back().schedule;
  set_table({{{{4, 4, slowest, R"({"m": 4, "us": 12.5, "default_us": 13.75, "samples": 11})"}}}});
  const std::vector<bitmill_plan> plans = plans_for(usual());
  ASSERT_EQ(plans.size(), candidates.size());
  EXPECT_EQ(plans[0].schedule, slowest);
  EXPECT_TRUE(says(plans[0].reason, "12.5 us"));
  for (size_t i = 1; i < plans.size(); ++i) ASSERT_STREQ(plans[i].schedule, candidates[i - 1].schedule);
}

TEST_F(Routing, TheUsersTableIsACopy) {
  const Table table({{{{1, 8, "k_split=3"}}}});
  check(bitmill_set_table(table.get()));
  check(bitmill_table_merge(table.get(), Table({{{{1, 8, "k_split=5"}}}}).get()));
  EXPECT_EQ(chooser_and_split(usual()), "user table 3");
}

TEST_F(Routing, SettingsReadBack) {
  const auto all = [] {
    const bitmill_routing now = routing();
    return std::tuple(std::string(now.policy), std::string(now.overrides), now.use_tables, now.log_level,
                      now.table_routes);
  };
  EXPECT_EQ(all(), std::tuple("measured", "", 1, BITMILL_LOG_OFF, 0));
  set_table({{{{1, 8, "k_split=3"}, {9, 9, "k_split=5"}}}});
  check(bitmill_set_policy("published"));
  check(bitmill_set_overrides(" n=8:rows=64;;tile=0 "));
  check(bitmill_use_tables(0));
  check(bitmill_set_log(BITMILL_LOG_ROUTES, nullptr, nullptr));
  EXPECT_EQ(all(), std::tuple("published", "n=8:rows=64; tile=0", 0, BITMILL_LOG_ROUTES, 2));
}

TEST_F(Routing, BadArgumentsAreRejected) {
  const Table table;
  bitmill_table* made = nullptr;
  size_t count = 0;
  for (const auto& call : std::initializer_list<std::function<bitmill_status()>>{
           [] { return bitmill_table_create(nullptr); }, [&] { return bitmill_table_load(nullptr, &made); },
           [] { return bitmill_table_load("routes.json", nullptr); }, [] { return bitmill_table_get_shipped(nullptr); },
           [&] { return bitmill_table_merge(nullptr, table.get()); },
           [&] { return bitmill_table_merge(table.get(), nullptr); },
           [] { return bitmill_table_save(nullptr, "routes.json"); },
           [&] { return bitmill_table_save(table.get(), nullptr); },
           [&] { return bitmill_table_get_routes(nullptr, nullptr, nullptr, 0, &count); },
           [&] { return bitmill_table_get_routes(table.get(), nullptr, nullptr, 1, &count); },
           [&] { return bitmill_table_get_routes(table.get(), nullptr, nullptr, 0, nullptr); },
           [] { return bitmill_set_policy(nullptr); }, [] { return bitmill_get_routing(nullptr); },
           [&] { return bitmill_tune(nullptr, 1, nullptr, table.get()); },
           [] { return bitmill_tune(nullptr, 0, nullptr, nullptr); }}) {
    EXPECT_TRUE(rejects(call(), "NULL"));
  }
  bitmill_table_destroy(nullptr);
  EXPECT_EQ(bitmill_tune(nullptr, 0, nullptr, table.get()), BITMILL_OK);
  EXPECT_TRUE(rejects(bitmill_tune(&CProblem(usual()).problem(), 1, nullptr, table.get()), "cuda:N"));
  EXPECT_TRUE(rejects(bitmill_set_log(2, nullptr, nullptr), "level is 2"));
  EXPECT_TRUE(rejects(bitmill_set_policy("fastest"), "\"measured\" or \"published\""));
  Question question = usual();
  question.policy = "fastest";
  EXPECT_TRUE(rejects(bitmill_explain(&CProblem(question).problem(), nullptr, 0, &count), "fastest"));
  EXPECT_STREQ(routing().policy, "measured");
}

using Overrides = Routing;

TEST_F(Overrides, AFilterMatchesWhatItNames) {
  const auto matches = [](const std::string& filter, const Question& question = usual()) {
    check(bitmill_set_overrides((filter + ":tile=0").c_str()));
    return chooser(question) == "override";
  };
  for (const char* filter : {"", "format=nvfp4", "format=NVFP4", "n=1000", "k=2000", "m=4", "m=4-9", "m=1-4", "m=4-",
                             "operation=matmul", " format = nvfp4 , n = 1000 , k = 2000 , m = 1 - 16 "}) {
    EXPECT_TRUE(matches(filter)) << filter;
  }
  for (const char* filter : {"format=mxfp4", "n=2000", "k=1000", "m=3", "m=5-9", "m=1-3", "m=5-", "operation=scaled_mm",
                             "format=nvfp4,n=1000,k=2001"}) {
    EXPECT_FALSE(matches(filter)) << filter;
  }
  const auto fp8 = [](const char* operation) { return question_for(operation, "fp8-channel", usual().shape, "h100"); };
  EXPECT_TRUE(matches("operation=matmul", fp8("matmul-fp8-groups")));
  EXPECT_TRUE(matches("operation=scaled_mm,format=fp8-channel", fp8("scaled_mm-fast")));
  EXPECT_FALSE(matches("operation=matmul", fp8("scaled_mm")));
  EXPECT_FALSE(matches("format=int4-g128", {{"int4-g128-zeros"}, usual().shape, "h100"}));
}

TEST_F(Overrides, TheFirstMatchApplies) {
  check(bitmill_set_overrides("m=2:k_split=3; m=1-3:k_split=5; k_split=7; m=4:k_split=9"));
  EXPECT_EQ(chooser_and_split(usual(1)), "override 5");
  EXPECT_EQ(chooser_and_split(usual(2)), "override 3");
  EXPECT_EQ(chooser_and_split(usual(4)), "override 7");
  EXPECT_TRUE(says(route_for(usual(2)).reason, "m=2:k_split=3"));
}

TEST_F(Overrides, AScheduleThatAnyGpuHasIsAccepted) {
  for (const char* overrides :
       {"format=nvfp4,n=4096,k=14336,m=1-16:k_split=4; operation=scaled_mm,m=8192-:cublaslt=1; tile=0", "tile=1",
        "tile=0,tokens=64", "tokens=256", "k_split=32", "k_blocks=8", "pair=1", "fp8=1", "fp8=0", "cublaslt=0",
        "body=128", "tile=0,tokens=64,k_blocks=8"}) {
    EXPECT_EQ(bitmill_set_overrides(overrides), BITMILL_OK) << bitmill_last_error();
  }
}

TEST_F(Overrides, ABadOneIsNamedAndTheOldOnesStay) {
  check(bitmill_set_overrides("k_split=3"));
  for (const auto& [written, words] : {std::pair<std::string, const char*>{"colour=3", "unknown key"},
                                       {"k_split=33", "1 to 32"},
                                       {"rows=256,k_split=32", "no GPU has a kernel"},
                                       {"tokens=144", "no GPU has a kernel"},
                                       {"tile=1,k_split=2", "no GPU has a kernel"},
                                       {"format=bf16:fp8=1", "no GPU has a kernel"},
                                       {"k=128:k_blocks=8", "lower k_blocks"},
                                       {"operation=scaled_mm,format=nvfp4:tile=0", "scaled_mm takes"},
                                       {"n=4096,tile=0", "with a colon"},
                                       {"n=4096:", "no schedule"},
                                       {"rows=64:tile=0", "format, operation, n, k and m"},
                                       {"format=int3:tile=0", "int3"},
                                       {"operation=gemm:tile=0", "use matmul, scaled_mm, experts"},
                                       {"n=1,n=2:tile=0", "twice"},
                                       {"n:tile=0", "whole number"},
                                       {"n=0:tile=0", "whole number"},
                                       {"k=4k:tile=0", "whole number"},
                                       {"m=-8:tile=0", "whole number"},
                                       {"m=99999999999999999999:tile=0", "whole number"},
                                       {"m=9-8:tile=0", "smaller end first"}}) {
    const bitmill_status status = bitmill_set_overrides(("m=4:k_split=5; " + written).c_str());
    EXPECT_TRUE(rejects(status, "override \"" + written + '"'));
    EXPECT_TRUE(rejects(status, words));
  }
  EXPECT_EQ(chooser_and_split(usual()), "override 3");
}

TEST_F(Overrides, AProblemThatItsOverrideCannotRunFails) {
  check(bitmill_set_overrides("m=64:tile=1"));
  size_t count = 0;
  const bitmill_status status = bitmill_explain(&CProblem(usual(64, "a100")).problem(), nullptr, 0, &count);
  EXPECT_TRUE(rejects(status, "override \"m=64:tile=1\""));
  EXPECT_TRUE(rejects(status, "SM90"));
}

// Each case runs in a new process, which has not read the variables yet.
class Environment : public testing::Test {
 protected:
  Environment() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  // `pattern` must match what the body returns.
  static void expect_child(const std::function<std::string()>& body, const std::string& pattern) {
    EXPECT_EXIT((std::cerr << body(), std::exit(0)), testing::ExitedWithCode(0), pattern);
  }

  static std::string outcome(const Question& question = usual()) {
    return plans_for(question).empty() ? bitmill_last_error() : chooser_and_split(question);
  }
};

TEST_F(Environment, EachVariableStartsItsSettingAndIsReadOnce) {
  const auto body = [] {
    const Folder folder;
    const std::string older = folder.write("older.json", table_json({{{{1, 8, "k_split=3"}}}}));
    const std::string newer = folder.write("newer.json", table_json({{{{2, 2, "k_split=5"}}}}));
    setenv("BITMILL_TABLE", (older + ":" + newer).c_str(), 1);
    setenv("BITMILL_OVERRIDES", "m=3:k_split=7", 1);
    setenv("BITMILL_LOG", "routes", 1);
    const std::string first = outcome(usual(1));
    setenv("BITMILL_OVERRIDES", "k_split=9", 1);
    folder.write("newer.json", "");
    return first + ", " + outcome(usual(2)) + ", " + outcome(usual(3)) + ", " + std::to_string(routing().log_level);
  };
  expect_child(body, "^user table 3, user table 5, override 7, 1$");
}

// A handler that was registered before the library's first use runs after the destructors of its statics.
TEST_F(Environment, AnExitHandlerStillFindsTheSettingsAndTheShippedTable) {
  const auto body = [] {
    static constexpr auto kChoosers = [] {
      return chooser(usual(3)) + ", " + chooser({{"nvfp4"}, {1, 4096, 4096}, "h100"}) + ". ";
    };
    setenv("BITMILL_OVERRIDES", "m=3:k_split=7", 1);
    static_cast<void>(std::atexit([] { std::cerr << kChoosers(); }));
    return kChoosers();
  };
  expect_child(body, "^(override, shipped table. ){2}$");
}

TEST_F(Environment, ThePolicyAndTheSwitchForTables) {
  const auto body = [] {
    setenv("BITMILL_POLICY", "published", 1);
    setenv("BITMILL_USE_TABLES", "0", 1);
    setenv("BITMILL_TABLE", Folder().path("absent.json").c_str(), 1);  // and no error while it is not used
    const std::string first = chooser(usual());
    check(bitmill_set_policy("measured"));
    const std::string second = chooser(usual());
    check(bitmill_use_tables(1));
    return first + ", " + second + ", " + outcome();
  };
  expect_child(body, "^published rule, cost model, .*BITMILL_TABLE.*absent.json");
}

TEST_F(Environment, ThePublishedPolicyNeedsNoTable) {
  const auto body = [] {
    setenv("BITMILL_POLICY", "published", 1);
    setenv("BITMILL_TABLE", Folder().path("absent.json").c_str(), 1);
    return chooser(usual());
  };
  expect_child(body, "^published rule$");
}

TEST_F(Environment, ABlankVariableIsUnset) {
  const auto body = [] {
    for (const char* name : {"BITMILL_TABLE", "BITMILL_USE_TABLES", "BITMILL_OVERRIDES"}) setenv(name, "", 1);
    for (const char* name : {"BITMILL_POLICY", "BITMILL_LOG"}) setenv(name, " ", 1);
    return outcome() + ", " + std::to_string(routing().use_tables);
  };
  expect_child(body, "^cost model [0-9]+, 1$");
}

TEST_F(Environment, AnInvalidVariableIsNamedUntilItsFunctionReplacesIt) {
  const std::initializer_list<std::pair<const char*, bitmill_status (*)()>> mends = {
      {"BITMILL_TABLE", [] { return bitmill_set_table(nullptr); }},
      {"BITMILL_USE_TABLES", [] { return bitmill_use_tables(1); }},
      {"BITMILL_OVERRIDES", [] { return bitmill_set_overrides(nullptr); }},
      {"BITMILL_POLICY", [] { return bitmill_set_policy("measured"); }},
      {"BITMILL_LOG", [] { return bitmill_set_log(BITMILL_LOG_OFF, nullptr, nullptr); }}};
  for (const auto& variable : mends) {
    const auto body = [&] {
      setenv(variable.first, "nonsense", 1);
      for (const auto& other : mends) {
        if (&other != &variable) check(other.second());
      }
      Question forced = usual();
      forced.schedule = "k_split=3";
      const std::string before = outcome() + ", " + outcome(forced);
      check(variable.second());
      return before + ", " + outcome();
    };
    expect_child(body, std::string(variable.first) + " is invalid.*nonsense.*, caller 3, cost model");
  }
}

}  // namespace
}  // namespace bitmill::tests

// Routing tables: their files, merging them, and the shipped ones.
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <thread>

#include "support/routing.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

namespace fs = std::filesystem;

// table_v1.json, whose times are made up. Users have such files: never edit it, and add another for a new version.
const std::string kVersion1 =
#include "table_v1.inc"
    ;

const std::map<std::string, const char*> kDeviceOf = {
    {kH100Name, "h100"}, {"NVIDIA H200", "h200"}, {"NVIDIA A100-SXM4-80GB", "a100"}};

std::string timed(int64_t m, int us) {
  return (testing::Message() << R"({"m": )" << m << R"(, "us": )" << us << R"(, "default_us": 99, "samples": 5})")
      .GetString();
}

Table merged(const std::vector<Span>& older, const std::vector<Span>& newer) {
  Table table({{older}});
  check(bitmill_table_merge(table.get(), Table({{newer}}).get()));
  return table;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

// With a short message that names the file, and no table.
testing::AssertionResult is_no_table_at(const std::string& path, const std::string& words) {
  const Table other;
  bitmill_table* table = other.get();
  const bitmill_status status = bitmill_table_load(path.c_str(), &table);
  if (table != nullptr) return testing::AssertionFailure() << "a table came back";
  if (std::string(bitmill_last_error()).size() > path.size() + 400) return testing::AssertionFailure() << "too long";
  return rejects(status, path) ? rejects(status, words) : rejects(status, path);
}

testing::AssertionResult is_no_table(const std::string& content, const std::string& words) {
  return is_no_table_at(Folder().write("routes.json", content), words);
}

Question question_at(const bitmill_route& route, int64_t m) {
  return question_for(route.operation, route.format, {m, route.n, route.k}, kDeviceOf.at(route.gpu));
}

TEST(Tables, AVersion1FileOpensWhole) {
  const Table table = Table::parse(kVersion1);
  const std::vector<bitmill_route> routes = table.routes();
  ASSERT_EQ(routes.size(), 9);
  for (size_t i = 0; i < routes.size(); ++i) {
    EXPECT_STREQ(table.routes(kDeviceOf.at(routes[i].gpu))[i].skipped, "") << routes[i].schedule;
    EXPECT_STREQ(routes[i].skipped, "");
  }
  const bitmill_route& first = routes[0];
  EXPECT_STREQ(first.gpu, "NVIDIA A100-SXM4-80GB");
  EXPECT_STREQ(first.operation, "matmul");
  EXPECT_STREQ(first.format, "int4-g128-zeros");
  EXPECT_TRUE(says(first.schedule, "k_split=4,k_blocks=2,prefetch=1,window=2,resident=2"));
  EXPECT_EQ(std::tuple(first.sm_count, first.n, first.k, first.min_m, first.max_m),
            std::tuple(108, 4096, 14336, 1, 16));
  EXPECT_EQ(std::tuple(first.us, first.default_us, first.samples), std::tuple(24.25, 25.22, 11));
  EXPECT_EQ(std::tuple(routes[1].max_m, routes[1].us, routes[1].samples), std::tuple(INT32_MAX, 0, 0));
}

TEST(Tables, SavingAndLoadingLoseNothing) {
  EXPECT_EQ(Table::parse(kVersion1).json(), kVersion1);
  EXPECT_EQ(Table::parse(Table().json()).spans(), "");
  const Table odd({{.spans = {{1, 2, "k_split=2"}}, .gpu = R"(\" [[[[[[[[[[[[[[[[[[[[ \u00e9 \\)"}});
  EXPECT_STREQ(Table::parse(odd.json()).routes().at(0).gpu, "\" [[[[[[[[[[[[[[[[[[[[ \u00e9 \\");
}

TEST(Tables, ABomAndCrlfJustWork) {
  std::string windows = "\xef\xbb\xbf";
  for (const char letter : kVersion1) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(Table::parse(windows).json(), Table::parse(kVersion1).json());
}

TEST(Tables, WhatThisBuildCannotUseIsSkippedWithAReasonAndKept) {
  const std::vector<Span> usual = {{1, 8, "k_split=2"}};
  struct Case {
    Entry entry;
    const char* words;
    bool needs_device;
  };
  for (const auto& [entry, words, needs_device] :
       {Case{{.spans = usual, .gpu = "NVIDIA H200"}, "NVIDIA H200", true},
        Case{{.spans = usual, .sm_count = 114}, "114 SMs", true},
        Case{{.spans = {{1, 8, "rows=256,k_split=32"}}}, "warps", true},
        Case{{.spans = {{1, 8, "stages=7"}}}, "stages", false}, Case{{.spans = usual, .format = "int3"}, "int3", false},
        Case{{.spans = usual, .operation = "grouped_mm"}, "grouped_mm", false},
        Case{{.spans = usual, .operation = "scaled_mm"}, "scaled_mm takes", false},
        Case{{.spans = usual, .operation = "matmul-int8"}, "INT8 weight", false}}) {
    const Table table;
    check(bitmill_table_merge(table.get(), Table({entry}).get()));
    const Table saved = Table::parse(table.json());
    EXPECT_EQ(saved.json(), Table({entry}).json());
    EXPECT_TRUE(says(saved.routes("h100").at(0).skipped, words));
    EXPECT_EQ(saved.routes().at(0).skipped[0] == '\0', needs_device) << words;
  }
}

TEST(Tables, TheNewerRouteStaysWhereTwoOverlap) {
  EXPECT_EQ(merged({{1, 16, "a"}}, {{5, 8, "b"}}).spans(), "1-4 a; 5-8 b; 9-16 a");
  EXPECT_EQ(merged({{5, 8, "a"}}, {{1, 16, "b"}}).spans(), "1-16 b");
  EXPECT_EQ(merged({{1, 4, "a"}, {5, 9, "b"}}, {{4, 5, "c"}}).spans(), "1-3 a; 4-5 c; 6-9 b");
  EXPECT_EQ(merged({{9, 9, "a"}, {1, 1, "a"}}, {{2, 7, "b"}}).spans(), "1-1 a; 2-7 b; 9-9 a");
  EXPECT_EQ(merged({{1, 4, "a"}}, {{5, 8, "a"}, {10, 12, "a"}}).spans(), "1-8 a; 10-12 a");
  EXPECT_EQ(merged({{1, INT32_MAX, "a"}}, {{INT32_MAX, INT32_MAX, "b"}}).spans(),
            "1-2147483646 a; 2147483647-2147483647 b");
  const Table table = Table::parse(kVersion1);
  check(bitmill_table_merge(table.get(), table.get()));
  EXPECT_EQ(table.json(), Table::parse(kVersion1).json());
}

TEST(Tables, OtherProblemsAndGpusDoNotOverlap) {
  const std::vector<Span> spans = {{1, 8, "a"}};
  const Table table({{spans}});
  const Table others({{.spans = spans, .format = "mxfp4"},
                      {.spans = spans, .n = 1},
                      {.spans = spans, .k = 1},
                      {.spans = spans, .operation = "scaled_mm"},
                      {.spans = spans, .gpu = "Another"},
                      {.spans = spans, .sm_count = 1}});
  check(bitmill_table_merge(table.get(), others.get()));
  EXPECT_EQ(table.routes().size(), 7);
}

TEST(Tables, CublasltLiesOverOurRoutesUntilTheyAreRenewed) {
  const std::vector<Span> both = {{1, 99, "a"}, {50, 99, "cublaslt=1"}};
  EXPECT_EQ(merged({both[0]}, {both[1]}).spans(), "1-99 a; 50-99 cublaslt=1");
  EXPECT_EQ(merged(both, {{60, 69, "b"}}).spans(), "1-59 a; 60-69 b; 70-99 a; 50-59 cublaslt=1; 70-99 cublaslt=1");
  EXPECT_EQ(merged(both, {{1, 99, "b"}, {90, 99, "cublaslt=1"}}).spans(), "1-99 b; 90-99 cublaslt=1");
}

TEST(Tables, ARouteShowsItsNewestTimeAtItsLargestM) {
  const auto us = [](const Table& table, size_t index) { return table.routes().at(index).us; };
  const Table cut = merged({{1, 16, "a", timed(1, 10) + "," + timed(16, 20)}}, {{5, 8, "b", timed(8, 15)}});
  EXPECT_EQ(std::tuple(us(cut, 0), us(cut, 1), us(cut, 2)), std::tuple(10, 15, 20));
  EXPECT_EQ(us(merged({{1, 8, "a", timed(8, 20)}}, {{4, 8, "a", timed(4, 11) + "," + timed(8, 12)}}), 0), 12);
  EXPECT_EQ(us(merged({{1, 8, "a", timed(1, 20)}}, {{1, 4, "a", timed(1, 11) + "," + timed(4, 12)}}), 0), 12);
  EXPECT_EQ(us(Table({{{{1, 8, "a", timed(8, 20) + "," + timed(1, 10)}}}}), 0), 20);
}

TEST(Tables, ADamagedFileIsRefusedWithThePlace) {
  const std::string good = table_json({{{{1, 8, "k_split=2", timed(8, 5)}}}});
  const auto with = [&](const char* from, const char* to) { return replaced(good, from, to); };
  EXPECT_TRUE(is_no_table("", "not valid JSON"));
  EXPECT_TRUE(is_no_table(good + good, "not valid JSON"));
  EXPECT_TRUE(is_no_table(with("nvfp4", "\xff\xfe"), "not valid JSON"));
  EXPECT_TRUE(is_no_table(with("1000", "1e999"), "not valid JSON"));
  EXPECT_TRUE(is_no_table("[1, 2]", "bitmill_routes"));
  EXPECT_TRUE(is_no_table(R"({"model_type": "llama"})", "bitmill_routes"));
  EXPECT_TRUE(is_no_table(R"({"bitmill_routes": 1})", "problems"));
  EXPECT_TRUE(is_no_table(with(": 1,", ": \"1\","), "bitmill_routes is"));
  EXPECT_TRUE(is_no_table(with("\"sms\"", "\"sm\""), "\"sm\""));
  EXPECT_TRUE(is_no_table(with("\"n\": 1000, ", ""), "problems[0] has no field \"n\""));
  EXPECT_TRUE(is_no_table(with("\"nvfp4\"", "4"), "problems[0].format is 4"));
  EXPECT_TRUE(is_no_table(with("k_split=2", "k_split=2\\u0000"), "schedule"));
  for (const char* n : {"0", "-1", "1.5", "null", "2147483648", "18446744073709551615", "99999999999999999999999"}) {
    EXPECT_TRUE(is_no_table(with("1000", n), "problems[0].n is")) << n;
  }
  for (const char* m : {"[8, 1]", "[1]", "[1, 2, 3]", "8", "[0, 8]"}) {
    EXPECT_TRUE(is_no_table(with("[1, 8]", m), "problems[0].routes[0].m")) << m;
  }
  EXPECT_TRUE(is_no_table(with("\"us\": 5", "\"us\": 0"), "evidence[0].us is 0"));
  EXPECT_TRUE(is_no_table(replaced(good, "1000", '"' + std::string(9999, 'x') + '"'), "problems[0].n"));
  EXPECT_TRUE(is_no_table(replaced(good, "sms", std::string(9999, 'x')), "unknown field"));
  EXPECT_TRUE(is_no_table(table_json({{{{1, 8, "a"}, {8, 9, "b"}}}}), "M = 8"));
  EXPECT_TRUE(is_no_table(table_json({{{{5, 6, "a"}}}, {{{1, 8, "b"}}}}), "problems[1].routes[0]"));
}

TEST(Tables, ATruncatedFileIsRefusedWhereverItEnds) {
  const std::string good = table_json({{{{1, 8, "k_split=2", timed(8, 5)}}}});
  for (auto size = std::ssize(good) - 1; size > 0; size -= 7) {
    EXPECT_TRUE(is_no_table(good.substr(0, size), "not valid JSON")) << size;
  }
}

TEST(Tables, ANewerVersionAsksForAnUpgrade) {
  EXPECT_TRUE(is_no_table(R"({"bitmill_routes": 1000, "layers": {}})", "upgrade"));
}

TEST(Tables, WhatIsNoTableFileIsRefused) {
  const Folder folder;
  EXPECT_TRUE(is_no_table_at(folder.path("absent.json"), "No such file"));
  EXPECT_TRUE(is_no_table_at(folder.path(""), "directory"));
  fs::resize_file(folder.write("model.safetensors", ""), size_t{1} << 30);  // sparse
  EXPECT_TRUE(is_no_table_at(folder.path("model.safetensors"), "MiB"));
  const std::string deep = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  EXPECT_TRUE(is_no_table(R"({"bitmill_routes": 1, "problems": )" + deep + "}", "nested"));
}

// A model's folder has such files. A parser that is quadratic in either list would take minutes.
TEST(Tables, ATokenizersFileIsRefused) {
  std::string vocabulary, tokens;
  for (int token = 0; token < 200'000; ++token) {
    vocabulary += '"' + std::to_string(token) + "\":0,";
    tokens += "{},";
  }
  EXPECT_TRUE(is_no_table("{" + vocabulary + "\"added\":[" + tokens + "{}]}", "bitmill_routes"));
}

TEST(Tables, AFailedSaveLosesNothing) {
  const Folder folder;
  const std::string path = folder.write("routes.json", "the old content");
  const Table table = Table::parse(kVersion1);

  // As a full disk would, this fails the write part of the way through.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const bitmill_status status = bitmill_table_save(table.get(), path.c_str());
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_TRUE(rejects(status, path));
  EXPECT_TRUE(rejects(bitmill_table_save(table.get(), folder.path("absent/routes.json").c_str()), "No such file"));
  EXPECT_TRUE(rejects(bitmill_table_save(table.get(), folder.path("").c_str()), "not a file"));
  EXPECT_EQ(folder.read("routes.json"), "the old content");
  EXPECT_EQ(folder.names(), std::vector<std::string>{"routes.json"});
}

TEST(Tables, ASaveKeepsALinkAndTheFilesMode) {
  const Folder folder;
  const std::string link = folder.path("link.json"), file = folder.path("routes.json");
  fs::create_symlink("routes.json", link);
  check(bitmill_table_save(Table().get(), link.c_str()));  // to a file that is not there yet
  ASSERT_TRUE(fs::is_symlink(link));

  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(file, mode);
  const Table table = Table::parse(kVersion1);
  check(bitmill_table_save(table.get(), link.c_str()));
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(fs::status(file).permissions(), mode);
  EXPECT_EQ(folder.read("routes.json"), table.json());
  EXPECT_EQ(folder.names().size(), 2);

  fs::create_symlink("loop.json", folder.path("loop.json"));
  EXPECT_TRUE(rejects(bitmill_table_save(table.get(), folder.path("loop.json").c_str()), "not a file"));
}

TEST(Tables, ThreadsThatMergeIntoOneFileKeepEveryRoute) {
  constexpr int kThreads = 6, kEach = 5;
  const Folder folder;
  const std::string link = folder.path("link.json"), file = folder.path("routes.json");
  fs::create_symlink("routes.json", link);  // to a file that is not there yet
  std::vector<Table> tables;
  for (int n = 1; n <= kThreads * kEach; ++n) tables.push_back(Table({{.spans = {{1, 8, "a"}}, .n = n}}));
  const auto merge = [&](int first) {
    const char* path = (first % 2 == 0 ? link : file).c_str();
    for (size_t at = first; at < tables.size(); at += kThreads) {
      EXPECT_EQ(bitmill_table_merge_into_file(tables[at].get(), path, nullptr), BITMILL_OK) << bitmill_last_error();
    }
  };
  std::array<std::thread, kThreads> threads;
  for (int first = 0; first < kThreads; ++first) threads.at(first) = std::thread(merge, first);
  for (std::thread& thread : threads) thread.join();

  EXPECT_EQ(Table::load(file).routes().size(), tables.size());
  EXPECT_EQ(folder.names(), (std::vector<std::string>{"link.json", "routes.json"}));
  EXPECT_TRUE(rejects(bitmill_table_merge_into_file(nullptr, file.c_str(), nullptr), "table is NULL"));
  EXPECT_TRUE(rejects(bitmill_table_merge_into_file(tables[0].get(), nullptr, nullptr), "path is NULL"));
}

TEST(Tables, ASaveLeavesTheProgramsSignalsAsTheyWere) {
  const Folder folder;
  const auto hang_up = std::signal(SIGHUP, SIG_IGN), terminate = std::signal(SIGTERM, SIG_DFL);
  check(bitmill_table_save(Table().get(), folder.write("routes.json", "").c_str()));
  EXPECT_EQ(std::signal(SIGHUP, hang_up), SIG_IGN);
  EXPECT_EQ(std::signal(SIGTERM, terminate), SIG_DFL);
}

TEST(Tables, OnlyAsManyRoutesAreWrittenAsThereIsRoomFor) {
  const Table table = Table::parse(kVersion1);
  std::array<bitmill_route, 3> routes{sized<bitmill_route>()};
  size_t count = 0;
  check(bitmill_table_get_routes(table.get(), nullptr, routes.data(), 2, &count));
  EXPECT_EQ(std::tuple(count, routes[1].min_m, routes[2].min_m), std::tuple(9, 17, 0));
  EXPECT_TRUE(rejects(bitmill_table_get_routes(table.get(), "h1000", nullptr, 0, &count), "h1000"));
  EXPECT_TRUE(rejects(bitmill_table_get_routes(table.get(), nullptr, &routes[2], 1, &count), "size is 0"));
}

// A route forces its schedule, so forcing it asks the same, and spares weighing every candidate.
TEST(ShippedTables, EveryRouteRunsOnItsGpuAtBothEnds) {
  const Table table = Table::shipped();
  for (const bitmill_route& route : table.routes()) {
    SCOPED_TRACE(testing::Message() << route.gpu << ", " << route.operation << ' ' << route.format << " N=" << route.n
                                    << " K=" << route.k << " M=" << route.min_m << '-' << route.max_m);
    EXPECT_STREQ(route.skipped, "");
    EXPECT_GT(route.samples, 0);
    for (const int64_t m : {route.min_m, route.max_m}) {
      Question question = question_at(route, m);
      question.schedule = route.schedule;
      if (question.schedule == "cublaslt=1") question.shape.m = (m + 3) / 4 * 4;  // as it needs for block scales
      const bitmill_plan plan = route_for(question);
      // bitmill.h promises exact weights up to there.
      if (std::string(route.operation) == "matmul" && m <= 16) {
        EXPECT_TRUE(says(plan.schedule, "tile=0"));
      }
    }
  }
}

TEST(ShippedTables, ProductsFollowASampleOfTheRoutes) {
  const Table table = Table::shipped();
  std::vector<bitmill_route> routes = table.routes();
  std::erase_if(routes, [](const bitmill_route& route) { return std::string(route.schedule) == "cublaslt=1"; });
  if (routes.empty()) GTEST_SKIP() << "this build ships no routes";
  Random random;
  for (int sample = 0; sample < 40; ++sample) {
    const bitmill_route route = random.pick(routes);
    Question question = question_at(route, random.pick({route.min_m, route.max_m}));
    question.dtype = random.pick({BITMILL_F16, BITMILL_BF16});
    const bitmill_plan plan = route_for(question);
    EXPECT_STREQ(plan.chosen_by, "shipped table") << route.schedule << ": " << plan.reason;
    question.schedule = route.schedule;
    EXPECT_STREQ(plan.schedule, route_for(question).schedule);
  }
}

}  // namespace
}  // namespace bitmill::tests

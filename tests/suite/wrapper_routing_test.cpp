// The C++ wrapper over devices, timing, routing tables and the tuner.
#include <bitmill/routing.hpp>
#include <stdexcept>
#include <string>

#include "support/routing.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

static_assert(BITMILL_VERSION_NUMBER >= BITMILL_MAKE_VERSION(0, 1, 0));

TEST(WrapperOfRouting, TheHeadersHaveTheLibrarysVersion) {
  EXPECT_EQ(bitmill_version(), std::to_string(BITMILL_VERSION_MAJOR) + "." + std::to_string(BITMILL_VERSION_MINOR) +
                                   "." + std::to_string(BITMILL_VERSION_PATCH));
}

TEST(WrapperOfRouting, SavesMergesAndSetsTables) {
  const RestoresRouting restores;
  const Folder folder;
  v1::Table table = v1::Table::load(folder.write("a.json", table_json({{.spans = {{1, 8, "k_split=4"}}}})).c_str());
  table.merge(v1::Table::load(folder.write("b.json", table_json({{.spans = {{9, 16, "k_split=2"}}}})).c_str()));
  table.save(folder.path("c.json").c_str());
  v1::Table().merge_into_file(folder.path("c.json").c_str());
  EXPECT_EQ(tests::Table::load(folder.path("c.json")).spans(), "1-8 k_split=4; 9-16 k_split=2");
  EXPECT_STREQ(table.routes().at(1).schedule, "k_split=2");

  set_table(table);
  EXPECT_EQ(get_routing().table_routes, 2);
  clear_table();
  EXPECT_EQ(get_routing().table_routes, 0);
  EXPECT_THROW(v1::Table::load(folder.path("absent.json").c_str()), v1::Error);
  EXPECT_THROW(set_policy("guess"), v1::Error);
}

class WrapperOnGpu : public OnTarget {};

TEST_P(WrapperOnGpu, DescribesTheDeviceAndTimesAnArm) {
  EXPECT_GT(v1::device_count(), device());
  EXPECT_GE(device_info(device()).capability, 80);
  v1::Weight weight(weight_spec("int4-g32", 32, 128), device());
  const std::vector<float> ones(size_t{32} * 128, 1);
  weight.quantize(matrix(ones.data(), BITMILL_F32, 32, 128));
  std::vector<bitmill_arm> arms(2, v1::sized<bitmill_arm>());
  arms[0].m = arms[1].m = 1;
  arms[1].schedule = "rows=7";
  const std::vector<bitmill_timing> timings = v1::measure(weight, arms, 1);
  EXPECT_EQ(timings.at(0).status, BITMILL_OK);
  EXPECT_EQ(timings.at(1).status, BITMILL_INVALID_ARGUMENT);
}

TEST_P(WrapperOnGpu, AnExceptionFromProgressEndsTheTuningAndKeepsItsRoutes) {
  const bitmill_weight_spec spec = weight_spec("int4-g32", 32, 128);
  const std::string name = "cuda:" + std::to_string(device());
  auto problem = v1::sized<bitmill_problem>();
  problem.weight = &spec;
  problem.m = 4;
  problem.device = name.c_str();
  auto options = v1::sized<bitmill_tune_options>();
  options.seconds = 1e6;  // never the limit, however busy the machine is
  options.no_cublaslt = 1;
  int calls = 0;
  const auto interrupt = [&calls](const bitmill_tune_progress& /*step*/) -> bool {
    ++calls;
    throw std::out_of_range("enough");
  };
  v1::Table table;
  EXPECT_THROW(v1::tune({problem}, table, options, interrupt), std::out_of_range);
  EXPECT_EQ(calls, 1);
  EXPECT_FALSE(table.routes().empty());
}

BITMILL_SUITE(WrapperOnGpu, main_kernel_targets());

}  // namespace
}  // namespace bitmill::tests

#include "tune/measure.hpp"

#include "abi/boundary.hpp"
#include "abi/weight.hpp"

namespace bitmill::api {
namespace {

constexpr int32_t kDefaultRounds = 11;

void measure_arms(const bitmill_weight& weight, const bitmill_arm* arms, size_t count, int32_t rounds,
                  bitmill_timing* timings) {
  if (rounds < 0) reject("rounds is ", rounds, "; pass a positive number, or 0 for the default");
  if (count == 0) return;
  const SizedArray results(timings, count, "timings");
  const auto times =
      tune::measure(weight, read_sized_array(arms, count, "arms"), rounds == 0 ? kDefaultRounds : rounds);
  for (size_t i = 0; i < count; ++i) results.write(i, times[i]);
}

}  // namespace
}  // namespace bitmill::api

bitmill_status bitmill_measure(const bitmill_weight* weight, const bitmill_arm* arms, size_t count, int32_t rounds,
                               bitmill_timing* timings) {
  namespace api = bitmill::api;
  return api::guarded([&] { api::measure_arms(api::filled_weight(weight, "weight"), arms, count, rounds, timings); });
}

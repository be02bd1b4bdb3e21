#include "measure/measure.hpp"

#include "api/boundary.hpp"
#include "api/weight.hpp"

namespace bitmill::api {
namespace {

constexpr int32_t kDefaultRounds = 11;

std::vector<bitmill_arm> read_arms(const bitmill_arm* arms, size_t count) {
  const size_t stride = checked_size(arms, "arms");
  // Only the first arm need state its size, so each is read through a copy that does.
  std::vector<std::byte> sized(stride);
  std::vector<bitmill_arm> result(count);
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(sized.data(), reinterpret_cast<const std::byte*>(arms) + i * stride, stride);
    std::memcpy(sized.data(), &stride, sizeof(stride));
    read_sized_bytes(&result[i], sizeof(bitmill_arm), sized.data(), "arms");
  }
  return result;
}

void measure_arms(const bitmill_weight& weight, const bitmill_arm* arms, size_t count, int32_t rounds,
                  bitmill_timing* timings) {
  if (rounds < 0) reject("rounds is ", rounds, "; pass a positive number, or 0 for the default");
  if (count == 0) return;
  const size_t stride = checked_size(timings, "timings");
  const auto results = measure::measure(weight, read_arms(arms, count), rounds == 0 ? kDefaultRounds : rounds);
  for (size_t i = 0; i < count; ++i)
    write_sized(reinterpret_cast<std::byte*>(timings) + i * stride, stride, results[i]);
}

}  // namespace
}  // namespace bitmill::api

bitmill_status bitmill_measure(const bitmill_weight* weight, const bitmill_arm* arms, size_t count, int32_t rounds,
                               bitmill_timing* timings) {
  namespace api = bitmill::api;
  return api::guarded([&] { api::measure_arms(api::filled_weight(weight, "weight"), arms, count, rounds, timings); });
}

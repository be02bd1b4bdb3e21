#include "tune/random_tensors.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "base/integers.hpp"
#include "format/numbers.hpp"
#include "tune/copies.hpp"

namespace bitmill::tune {
namespace {

constexpr size_t kPeriod = 262'139;  // of the random values: a prime, so that rows differ

template <class T, class Draw>
void fill(int device, std::byte* data, size_t count, void* stream, Draw draw) {
  std::vector<T> values(std::min(count, kPeriod));
  std::ranges::generate(values, draw);
  succeed(bitmill_copy(data, device, values.data(), BITMILL_CPU, values.size() * sizeof(T), stream));
  repeat(device, data, values.size() * sizeof(T), count * sizeof(T), stream);
}

bitmill_matrix scales(int device, int64_t rows, int64_t cols) {
  return {nullptr, BITMILL_F32, device, rows, cols, 1, rows};
}

}  // namespace

// As in a real tensor, whose largest value is four or five deviations. The bits decide how much power a GPU draws.
void fill_codes(int device, std::byte* data, size_t count, void* stream) {
  std::mt19937 random(count);
  std::normal_distribution<float> normal(0, 100);
  fill<uint8_t>(device, data, count, stream, [&] { return to_e4m3(normal(random)); });
}

void fill_scales(int device, std::byte* data, size_t count, void* stream) {
  std::mt19937 random(count);
  std::uniform_real_distribution<float> uniform(1e-3F, 2e-3F);
  fill<float>(device, data, count, stream, [&] { return uniform(random); });
}

bitmill_matrix scales_of_b(const Layout& layout, int device) {
  if (layout.format.sharing == Sharing::block) {
    return scales(device, cdiv(layout.k, kBlockSide), cdiv(layout.n, kBlockSide));
  }
  return scales(device, 1, layout.format.sharing == Sharing::row ? layout.n : 1);
}

bitmill_matrix scales_of_a(const bitmill_matrix& scale_b, int64_t m) {
  return scales(scale_b.device, scale_b.rows * scale_b.cols > 1 ? m : 1, scale_b.rows);
}

}  // namespace bitmill::tune

// The activation quantizer on the CPU, a token at a time.
#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "base/matrix.hpp"
#include "cpu/cpu.hpp"
#include "cpu/tasks.hpp"
#include "format/elements.hpp"

namespace bitmill::cpu {
namespace {

// Calls visit(first column, values) for each group of a token.
template <class Visit>
void for_each_group(const bitmill_matrix& x, int64_t token, const Visit& visit) {
  std::array<float, kBlockSide> storage;
  for (int64_t col = 0; col < x.cols; col += kBlockSide) {
    const auto values = std::span(storage).first(std::min<int64_t>(kBlockSide, x.cols - col));
    load_elements(x, token, col, values);
    visit(col, values);
  }
}

int32_t largest_bits(std::span<const float> values) {
  int32_t largest = 0;
  for (const float& value : values) largest = std::max(largest, std::bit_cast<int32_t>(value) & 0x7fffffff);
  return largest;
}

void store_codes(std::span<const float> values, float scale, uint8_t* to, int64_t stride) {
  const float inverse = 1 / scale;
  std::array<uint8_t, kBlockSide> codes;  // a loop that writes to a known place vectorises
  for (size_t i = 0; i < values.size(); ++i) codes[i] = to_e4m3(values[i] * inverse);
  for (size_t i = 0; i < values.size(); ++i) to[i * stride] = codes[i];
}

void quantize_token(const QuantizeOperands& operands, int64_t token) {
  const bitmill_matrix& codes = operands.codes;
  auto* scale = element<float>(operands.scales, operands.kind == ActivationScales::given ? 0 : token, 0);
  if (operands.kind == ActivationScales::per_token) {
    int32_t largest = 0;
    for_each_group(operands.x, token, [&](int64_t, auto values) { largest = std::max(largest, largest_bits(values)); });
    *scale = activation_scale(largest);
  }
  for_each_group(operands.x, token, [&](int64_t col, auto values) {
    if (operands.kind == ActivationScales::per_group) {
      if (col > 0) scale += operands.scales.col_stride;
      *scale = activation_scale(largest_bits(values));
    }
    store_codes(values, *scale, element<uint8_t>(codes, token, col), codes.col_stride);
  });
}

}  // namespace

void quantize_activations(const QuantizeOperands& operands) {
  const int64_t grain = cdiv(kTaskValues, operands.x.cols + 1);
  for_each_index(operands.x.rows, grain, [&](int64_t token) { quantize_token(operands, token); });
}

void dequantize_activations(const QuantizeOperands& operands, const bitmill_matrix& values) {
  const bitmill_matrix& scales = operands.scales;
  const int64_t step = operands.kind == ActivationScales::per_group ? scales.col_stride : 0;
  for_each_index(values.rows, cdiv(kTaskValues, values.cols), [&](int64_t token) {
    const std::span row(element<float>(values, token, 0), values.cols);
    load_elements(operands.codes, token, 0, row);
    const float* first = element<float>(scales, token, 0);
    for (int64_t col = 0; col < values.cols; ++col) row[col] *= first[col / kBlockSide * step];
  });
}

}  // namespace bitmill::cpu

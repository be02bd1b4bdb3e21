// The checks of a layer's scales, zero points and group indices.
#include <algorithm>
#include <span>
#include <string>

#include "base/error.hpp"
#include "base/matrix.hpp"
#include "format/elements.hpp"
#include "format/import/import.hpp"

namespace bitmill::layouts {
namespace {

// Signed zero points count from the middle code.
void make_unsigned(const Layer& layer, const bitmill_matrix& zeros, std::span<uint8_t> out) {
  const int middle = layer.middle();
  std::vector<float> values(layer.groups);
  for (int64_t row = 0; row < zeros.rows; ++row) {
    load_elements(zeros, row, 0, values);
    for (int64_t group = 0; group < layer.groups; ++group) {
      const int zero = static_cast<int>(values[group]);
      if (zero < -middle || zero >= middle) {
        reject("zeros[", row, ", ", group, "] is ", zero, "; signed ", layer.bits, "-bit zero points must be from ",
               -middle, " to ", middle - 1);
      }
      out[row * layer.groups + group] = zero + middle;
    }
  }
}

// Returns them as a matrix, which is `room` unless they are floats.
bitmill_matrix true_zeros(const Layer& layer, const bitmill_matrix& stored, std::vector<uint8_t>& room) {
  const bitmill_matrix zeros = zeros_by_output(layer, stored);
  const Scheme& scheme = layer.scheme;
  if (zeros.dtype != BITMILL_I8 && zeros.dtype != scheme.word) return zeros;
  room.resize(layer.n * layer.groups);
  const bitmill_matrix out{room.data(), BITMILL_U8, BITMILL_CPU, layer.n, layer.groups, layer.groups, 1};
  if (zeros.dtype == BITMILL_I8) {
    make_unsigned(layer, zeros, room);
    return out;
  }
  const uint32_t one_in_each_field = ~uint32_t{0} / ((1U << layer.bits) - 1);
  unpack({.words = zeros,
          .bits = layer.bits,
          .packing = scheme.zeros,
          .filling = scheme.filling,
          .word_addend = scheme.lowered == Lowered::whole_words ? one_in_each_field : 0,
          .addend = scheme.lowered == Lowered::each_field || scheme.lowered == Lowered::somehow ? 1 : 0},
         out);
  return out;
}

void check_symmetric(const Layer& layer, const bitmill_matrix& zeros) {
  const bool lowered = layer.scheme.lowered != Lowered::nothing;
  const bool is_gptq = layer.scheme.name.starts_with("gptq") && layer.scheme.filling == Filling::stream;
  const auto middle = static_cast<float>(layer.middle());
  std::vector<float> values(layer.groups);
  for (int64_t row = 0; row < zeros.rows; ++row) {
    load_elements(zeros, row, 0, values);
    const auto bad = std::ranges::find_if(values, [&](float zero) { return zero != middle; });
    if (bad == values.end()) continue;
    // The two versions of GPTQ differ by exactly this, and mislabelled files exist.
    const bool other_version = is_gptq && *bad - middle == (lowered ? 1.0F : -1.0F);
    const std::string hint =
        text("if the checkpoint is mislabelled, use the layout ", lowered ? "gptq-v2" : "gptq", ", and else ");
    reject("zeros gives output ", row, " the zero point ", *bad, " in group ", bad - values.begin(),
           ", but a symmetric layer has ", middle, " throughout; ", other_version ? hint : "",
           "do not call it symmetric");
  }
}

// A zero point of 0 changes the later fields of its word in a way that depends on the writer. The last field has none.
void check_writers_agree(const Layer& layer, std::span<const uint8_t> zeros) {
  for (int64_t row = 0; row + 1 < layer.n; ++row) {
    if ((row + 1) * layer.bits % 32 == 0) continue;
    const auto points = zeros.subspan(row * layer.groups, layer.groups);
    const auto found = std::ranges::find(points, 0);
    if (found == points.end()) continue;
    reject("zeros has a field of all ones for output ", row, " in group ", found - points.begin(),
           ", and the zero points after it depend on which GPTQ writer stored it; use the layout gptqmodel if it "
           "borrowed from them, or gptq-masked if it left them alone. AutoGPTQ overwrote them, so its layer must be "
           "quantized again");
  }
}

// In the tensor's own orientation, so that an error gives the place that the caller knows.
void check_finite(const bitmill_matrix& matrix, const char* name) {
  std::vector<float> values(matrix.cols);
  for (int64_t row = 0; row < matrix.rows; ++row) load_finite_row(matrix, name, row, values);
}

std::vector<int32_t> groups_of_inputs(const Layer& layer, const bitmill_tensors& tensors) {
  std::vector<int32_t> groups(layer.k);
  if (const bitmill_matrix* g_idx = tensors.g_idx) {
    for (int64_t col = 0; col < layer.k; ++col) groups[col] = *element<int32_t>(*g_idx, 0, col);
    // compressed-tensors starts the tensor at -1, and leaves it so unless it reorders.
    const bool may_be_unset = layer.scheme.name.starts_with("compressed-tensors") && tensors.whole_k == 0;
    if (!may_be_unset || std::ranges::count(groups, -1) == 0) {
      const auto bad = std::ranges::find_if(groups, [&](int32_t group) { return group < 0 || group >= layer.groups; });
      if (bad == groups.end()) return groups;
      reject("g_idx[", bad - groups.begin(), "] is ", *bad, ", and this layer's groups are 0 to ", layer.groups - 1,
             "; check group_size, and for a shard whole_k");
    }
  }
  const int32_t size = layer.format.group;
  for (int32_t col = 0; col < layer.k; ++col) groups[col] = size == 0 ? 0 : col / size;
  return groups;
}

}  // namespace

Findings check_values(const Layer& layer, const bitmill_tensors& tensors) {
  check_finite(*tensors.scales, "scales");
  Findings findings;
  findings.groups = groups_of_inputs(layer, tensors);
  findings.arrangement = arrange(layer.format, layer.n, findings.groups);
  if (tensors.zeros == nullptr) return findings;

  const bitmill_matrix zeros = true_zeros(layer, *tensors.zeros, findings.zeros);
  if (findings.zeros.empty()) check_finite(*tensors.zeros, "zeros");
  if (tensors.symmetric != 0) check_symmetric(layer, zeros);
  if (layer.scheme.lowered == Lowered::somehow) check_writers_agree(layer, findings.zeros);
  return findings;
}

}  // namespace bitmill::layouts

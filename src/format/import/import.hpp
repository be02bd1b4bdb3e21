// A checkpoint's tensors into the packed layout: check their shapes, then their values, then import them.
#pragma once

#include <bitmill/layouts.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "format/arrange.hpp"
#include "format/import/scheme.hpp"

namespace bitmill::layouts {

// What the tensors amount to, by their types and shapes alone.
struct Layer {
  Scheme scheme;
  int bits = 4;  // of the tensors' codes, which may be fewer than the format's
  int64_t n = 0, k = 0;
  int64_t groups = 0;
  Format format{};

  [[nodiscard]] int middle() const { return 1 << (bits - 1); }
};

// Rejects tensors that do not fit their layout or each other. Looks at no data, so that may still be on a GPU.
Layer check_layer(const bitmill_tensors& tensors);

// Views of checked tensors with a row per output, or per word of outputs.
bitmill_matrix codes_by_output(const Layer& layer, const bitmill_matrix& codes);
bitmill_matrix scales_by_output(const Layer& layer, const bitmill_matrix& scales);
bitmill_matrix zeros_by_output(const Layer& layer, const bitmill_matrix& zeros);

// What the scales, zero points and group indices say.
struct Findings {
  std::vector<int32_t> groups;  // of each input
  std::vector<uint8_t> zeros;  // the true integer zero points, [N, groups]; empty if there are none, or they are floats
  Arrangement arrangement;     // of the weight that holds the tensors exactly
};

// Rejects values that contradict the layer. From here on, what is read is in host memory.
Findings check_values(const Layer& layer, const bitmill_tensors& tensors);

void import_layer(const Layer& layer, const bitmill_tensors& tensors, const Findings& findings, std::byte* packed);

}  // namespace bitmill::layouts

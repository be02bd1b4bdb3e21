// What a checkpoint's tensors amount to, by their types and shapes alone.
#pragma once

#include <bitmill/layouts.h>

#include <cstdint>

#include "format/import/scheme.hpp"
#include "format/layout.hpp"

namespace bitmill::layouts {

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

}  // namespace bitmill::layouts

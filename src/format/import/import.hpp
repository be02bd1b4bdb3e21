// A checkpoint's tensors into the packed layout: check their shapes, then their values, then import them.
#pragma once

#include <bitmill/layouts.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "format/arrange.hpp"
#include "format/import/scheme.hpp"

namespace bitmill::packing {
class Packer;
}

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

// What the group indices say.
struct Grouping {
  Arrangement arrangement;        // of the weight that holds the tensors exactly
  std::vector<int32_t> groups{};  // the layer's group for each of that weight's; empty if they are the same
};

// Rejects indices that contradict the layer. They are in host memory.
Grouping find_groups(const Layer& layer, const bitmill_tensors& tensors);

// The same for the scales and zero points, which are where the packer is.
void check_values(packing::Packer& packer, const Layer& layer, const bitmill_tensors& tensors);

// Checks them too. The codes are there as well.
void import_layer(packing::Packer& packer, const Layer& layer, const bitmill_tensors& tensors, const Grouping& grouping,
                  std::byte* packed);

}  // namespace bitmill::layouts

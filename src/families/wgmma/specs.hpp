// The wgmma family's kernels, and their one argument.
#pragma once

#include <cstddef>

#include "device/decoders.hpp"
#include "device/pipeline/params.hpp"
#include "device/pipeline/shapes.hpp"

namespace bitmill::kernels {

struct WgmmaSpec {
  int decoder;
  Activations activations;
  WgmmaShape shape;

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder(Tier::dense_wgmma, [&](int decoder, Activations activations) {
      for (const WgmmaShape& shape : kWgmmaShapes) add({decoder, activations, shape});
    });
  }
  bool operator==(const WgmmaSpec&) const = default;
};

struct WgmmaParams {
  ptx::Array<ptx::TensorMap, 1> maps;  // x
  WeightParams weight;
  uint32_t codes_offset, scales_offset;  // within a stage, which starts with x
  ScaleUse scale_use;
  uint32_t group;
  bool splits_steps;          // groups may end within an instruction
  bool is_exact;              // those take the exact loop: grouped and invariant kernels have no other for them
  const std::byte* row_data;  // a RowFactor or a RowRange for each row, if the weight has either
  PipelineWork work;
};

}  // namespace bitmill::kernels

// A checkpoint's tensors as a source, and the check of their scales and zero points. All have a row per output.
#pragma once

#include <cmath>
#include <cstdint>

#include "format/import/fields.hpp"
#include "format/packing/layer_codes.hpp"
#include "format/packing/packed.hpp"
#include "format/packing/worker.hpp"

namespace bitmill::packing {

struct ZeroPoints {
  enum class Form : uint8_t { absent, fields, signed_bytes, floats };

  Form form = Form::absent;
  layouts::Fields stored{};  // in any form, its words are the tensor

  [[nodiscard]] constexpr float middle() const { return static_cast<float>(1 << (stored.bits - 1)); }

  // The true one. Signed zero points count from the middle code.
  template <class Worker>
  BITMILL_PORTABLE float at(const Worker& worker, uint32_t row, uint32_t group) const {
    if (form == Form::fields) return static_cast<float>(stored.at(worker, row, group));
    const float zero = load_number(worker, stored.words, row, group);
    return form == Form::signed_bytes ? zero + middle() : zero;
  }
};

// An item is one of the layer's groups in one row. A shard's weight may use only some of them.
struct CheckLayer {
  bitmill_matrix scales;
  ZeroPoints zeros;
  bool symmetric;
  bool writers_differ;  // on the fields that follow a zero point of 0 in its word

  [[nodiscard]] Extent extent() const {
    return {static_cast<uint32_t>(cdiv(scales.rows, kPanelRows)), static_cast<uint32_t>(scales.cols * kPanelRows)};
  }

  template <class Worker>
  BITMILL_PORTABLE void operator()(Worker& worker, uint32_t panel, uint32_t item) const {
    const uint32_t row = panel * kPanelRows + item % kPanelRows, group = item / kPanelRows;
    if (row >= scales.rows) return;
    if (!std::isfinite(load_number(worker, scales, row, group))) worker.report({row, Flaw::scale_not_finite, group});
    if (zeros.form == ZeroPoints::Form::absent) return;
    const float zero = zeros.at(worker, row, group), middle = zeros.middle();
    if (!std::isfinite(zero)) worker.report({row, Flaw::zero_not_finite, group});
    if (zeros.form == ZeroPoints::Form::signed_bytes && (zero < 0 || zero >= 2 * middle)) {
      worker.report({row, Flaw::zero_out_of_range, group, zero - middle});
    }
    if (symmetric && zero != middle) worker.report({row, Flaw::zero_not_middle, group, zero});
    const bool ends_word = row + 1 == scales.rows || (row + 1) * zeros.stored.bits % 32 == 0;
    if (writers_differ && zero == 0 && !ends_word) worker.report({row, Flaw::zero_ambiguous, group});
  }
};

struct LayerSource {
  LayerCodes codes;
  bitmill_matrix scales;
  ZeroPoints zeros;
  const int32_t* groups;  // the layer's group for each of the weight's, or null if they are the same

  static uint32_t grid_lanes(const Packed& /*weight*/) { return 1; }
  static bool checks_grids(const Packed& /*weight*/) { return false; }
  static bool checks_codes(const Packed& /*weight*/) { return false; }

  template <class Worker>
  BITMILL_PORTABLE Grid grid(Worker& worker, const Packed& weight, uint32_t row, uint32_t group) const {
    const uint32_t own = groups == nullptr ? group : load<uint32_t>(worker, groups + group);
    return {load_number(worker, scales, row, own), weight.format.zeros == Zeros::none ? 0 : zeros.at(worker, row, own)};
  }

  template <class Worker>
  BITMILL_PORTABLE static RowFactor factor(Worker& /*worker*/, const Packed& /*weight*/, uint32_t /*row*/) {
    return {};
  }

  template <class Worker, class Patch>
  BITMILL_PORTABLE void read(Worker& worker, const Packed& weight, Patch& patch) const {
    if constexpr (Patch::kBits <= 8) codes.read(worker, weight, patch);
  }
};

}  // namespace bitmill::packing

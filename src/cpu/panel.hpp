// The unit of work of a CPU product: one panel of the weight times a block of tokens.
//
// A kernel multiplies x by (code - zero) and sums that in FP32 over a promotion interval: at most 128 columns of one
// group. It then scales the interval's sum and adds it to an FP64 total. With x brought to a fixed range beforehand,
// nothing on the way overflows or underflows, however large or small the scales are. Only values far below their
// token's largest lose bits: by 2^230 or more, or by 2^110 with fractional zero points or bf16 weights, which need room
// for any float.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "format/layout.hpp"

namespace bitmill::cpu {

constexpr int kIntervalCols = 128;

using PanelTotals = std::array<double, kPanelRows>;

struct PanelProduct {
  const Layout& layout;
  const std::byte* packed;
  int64_t panel;
  const float* x;                 // [token][K]
  std::span<PanelTotals> totals;  // one per token; the kernel adds to them
};

// scaled_mm's unit is one interval of a panel of unpacked 8-bit rows, whose products are exact in FP32.
struct ScaledInterval {
  const uint8_t* codes;  // kPanelRows rows of kIntervalCols
  int64_t row_stride;
  const float* x;  // [token][kIntervalCols]
  const double* scales;
  std::span<PanelTotals> totals;  // like the scales, one per token
};

void multiply_portable(const PanelProduct& product);
void multiply_interval_portable(const ScaledInterval& interval);

// These are only on x86-64, and need FMA and F16C too.
void multiply_avx2(const PanelProduct& product);
void multiply_interval_avx2(const ScaledInterval& interval);

}  // namespace bitmill::cpu

// The unit of work of scaled_mm on the CPU: kIntervalCols columns of a panel of E4M3 rows, times a block of tokens.
//
// A kernel sums those products in FP32, where each is exact. It then scales the sum and adds it to an FP64 total.
#pragma once

#include "cpu/panel.hpp"

namespace bitmill::cpu {

struct ScaledInterval {
  const uint8_t* codes;  // kPanelRows rows of kIntervalCols
  int64_t row_stride;
  const float* x;  // [token][kIntervalCols]
  const double* scales;
  std::span<PanelTotals> totals;  // like the scales, one per token
};

void multiply_interval_portable(const ScaledInterval& interval);

#ifdef __x86_64__
void multiply_interval_avx2(const ScaledInterval& interval);  // needs FMA and F16C too
#endif

}  // namespace bitmill::cpu

// The cost model of the wgmma pipeline. All is in SM cycles. A family's coefficients are fitted together, so each is
// only roughly what its name says.
#pragma once

#include "device/pipeline/params.hpp"
#include "families/common.hpp"

namespace bitmill::families {

// These price a block's ring, its output tiles and its epilogue. One that starts as 0 is left out of a fit.
struct PipelineCoefficients {
  double delay;  // how much longer than its instructions a lone warp takes
  double stage_byte, stage_trip;
  double l2_byte = 0;      // with every SM reading
  double missing_row = 0;  // of a TMA tile that ends past its matrix

  // Before an output tile's first stage, and after its last.
  double call;
  double setup;   // hidden when the previous kernel leaves room
  double raster;  // with several output tiles along the tokens
  double tile;
  double output, buffered = 0;  // per element, stored directly or through the epilogue buffer
  double multicast = 0;
  double cluster, rank = 0;  // for split-K, and for each block in it
  double sent;               // per element

  double idle_sms;         // what DRAM loses by the share of SMs that have no block
  double memory_trip = 0;  // what it loses for each round of the ring
  double prefetched = 0;   // the share of the first stages' bytes that DRAM has read before the call starts

  double step_overlap, memory_overlap;
};

// What one stage costs one warpgroup.
struct StageCycles {
  double tensor, instructions;
  bool waits_for_acc = false;  // so that its own instructions cannot overlap its products
  double missing_rows = 0;     // in the last TMA tile
};

Cost predict_pipeline(const Device& device, const Candidate& candidate, const StageCycles& stage, double weight_bytes,
                      const PipelineCoefficients& cycles);

}  // namespace bitmill::families

// The cost model of the tile kernels.
#pragma once

#include "plan/cost_terms.hpp"
#include "plan/geometry.hpp"

namespace bitmill::plan {

// All in SM cycles. A kernel's are fitted together, so each is only roughly what its name says.

// Of a block's ring, its parts and its output. One that starts as 0 is left out of a fit.
struct PartCoefficients {
  double delay;  // how much longer than its instructions a lone warp takes
  double stage_byte, stage_trip;
  double l2_byte = 0;      // with every SM reading
  double missing_row = 0;  // of a box that ends past its matrix

  // Before a part's first stage, and after its last.
  double call;
  double setup;  // hidden when the previous kernel leaves room
  double bands;  // with several parts along the tokens
  double part;
  double output, image = 0;  // per element, stored directly or through an image
  double pair = 0;
  double cluster, rank = 0;  // for a split of K, and for each block in it
  double sent;               // per element

  double idle_sms;         // what DRAM loses by the share of SMs that have no block
  double memory_trip = 0;  // what it loses for each round of the ring
  double prefetched = 0;   // the share of the first stages' bytes that DRAM has read before the call starts

  double step_overlap, memory_overlap;
};

// For weight-only products.
struct TileCoefficients {
  // One warpgroup's instruction: 64 rows by 16 of K.
  double token = 0.387;  // on the tensor cores
  double int4 = 33.5, fp4 = 30.9, byte = 41.8;
  double entry = 2;  // reading a group's scales
  double stage = 58.7;
  PartCoefficients parts = {.delay = 1.64,
                            .stage_byte = 0.004,
                            .stage_trip = 1050,
                            .call = 1690,
                            .setup = 1850,
                            .bands = 527,
                            .part = 66.7,
                            .output = 0.0721,
                            .cluster = 1050,
                            .sent = 0.34,
                            .idle_sms = 0.171,
                            .step_overlap = 1.6,
                            .memory_overlap = 3.11};
};

// For W8A8.
struct ScaledTileCoefficients {
  double token = 0.413, rows = 1.44;                  // on the tensor cores, for 32 of K
  double add = 0.0167, scale = 0.128, group = 0.705;  // per token and stage, for each way of summing
  double stage = 141, second_run = 119;
  double lone_runs = 0.08;  // what a call loses where no other warpgroup fills the gap between two runs
  double box_byte = 1.08;   // what a byte of a box costs DRAM, against one of a long read
  PartCoefficients parts = {.delay = 2.44,
                            .stage_byte = 0.00664,
                            .stage_trip = 50,
                            .l2_byte = 0.0129,
                            .missing_row = 3.13,
                            .call = 1040,
                            .setup = 1510,
                            .bands = 925,
                            .part = 107,
                            .output = 0.17,
                            .image = 0.0911,
                            .pair = 2620,
                            .cluster = 1340,
                            .rank = 20,
                            .sent = 0.462,
                            .idle_sms = 0.528,
                            .memory_trip = 905,
                            .prefetched = 0.225,
                            .step_overlap = 2.6,
                            .memory_overlap = 16};
};

// What one stage costs one warpgroup.
struct StageCycles {
  double tensor, instructions;
  bool waits_for_sums = false;  // so that its own instructions cannot overlap its products
  double missing_rows = 0;      // in the last part's box
};

Cost predict_parts(const Device& device, const Schedule& schedule, const Geometry& geometry, const StageCycles& stage,
                   double weight_bytes, const PartCoefficients& cycles);

Cost predict_tiles(const Problem& problem, const Schedule& schedule, const Geometry& geometry,
                   const TileCoefficients& cycles);

}  // namespace bitmill::plan

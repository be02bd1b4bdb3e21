// The cost model of the tile kernels.
#pragma once

#include "plan/cost_terms.hpp"
#include "plan/geometry.hpp"

namespace bitmill::plan {

// In SM cycles. They are fitted together, so each is only roughly what its name says.
struct TileCoefficients {
  // One warpgroup's instruction: 64 rows by 16 of K.
  double token = 0.387;  // on the tensor cores
  double int4 = 33.5, fp4 = 30.9, byte = 41.8;
  double entry = 2;  // reading a group's scales
  double stage = 58.7;
  double delay = 1.64;  // how much longer than its instructions a lone warp takes
  double stage_byte = 0.004;
  double stage_trip = 1050;
  double l2_byte = 0.002;  // with every SM reading

  // The same for scaled_mm, with 32 of K.
  double fp8_token = 0.454, fp8_rows = 6.27;
  double fp8_add = 0.133, fp8_scale = 0.712;  // per token and stage
  double fp8_group = 1.2, fp8_packed_group = 1.5;
  double fp8_stage = 117, fp8_run = 30, fp8_packed = 40;
  double fp8_box_byte = 1.17;  // what a byte of a box costs DRAM, against one of a long read

  // Before a part's first stage, and after its last.
  double call = 1690;
  double setup = 1850;  // hidden when the previous kernel leaves room
  double bands = 527;   // with several parts along the tokens
  double part = 66.7;
  double output = 0.0721;  // per element
  double image = 0.02;     // the same through an image
  double pair = 300;
  double cluster = 1050;
  double sent = 0.34;  // per element

  double idle_sms = 0.171;  // what DRAM loses by the share of SMs that have no block

  double step_overlap = 1.6;
  double memory_overlap = 3.11;
};

// What one stage costs one warpgroup.
struct StageCycles {
  double tensor, instructions;
  bool waits_for_sums = false;  // so that its own instructions cannot overlap its products
};

Cost predict_parts(const Device& device, const Schedule& schedule, const Geometry& geometry, const StageCycles& stage,
                   double weight_bytes, const TileCoefficients& cycles);

Cost predict_tiles(const Problem& problem, const Schedule& schedule, const Geometry& geometry,
                   const TileCoefficients& cycles);

}  // namespace bitmill::plan

// The stream kernels' cost model: a schedule's time, from its bytes, its waves and its occupancy.
#pragma once

#include "families/common.hpp"

namespace bitmill::families::stream {

// What the model cannot read off the device, with times in SM cycles. They are fitted together to sweeps on an H100,
// so each is only roughly what its name says. benchmarks/fit_cost.cpp fits them again.
struct Coefficients {
  // A k-step is one warp's rows by one weight tile's columns. These keep a scheduler busy.
  double step = 32.3;
  double int4_word = 15.6;  // decoding one of a lane's words
  double fp4_word = 26.3;
  double byte_word = 15.5;
  double dense_word = 2;
  double mma = 3.85;
  double group = 7.05;  // scaling a fragment's accumulators
  double warp = 246;    // starting and ending one
  double panel = 0;     // storing one of the experts' down product, for each token
  double x_byte = 0.0421;

  // These keep a warp waiting.
  double step_delay = 267;
  double x_stage = 369;
  double weight_trip = 436;

  // Before a block's first step, and after its last.
  double call = 1950;
  double setup = 594;         // hidden when the previous kernel leaves room
  double ring_byte = 0.0266;  // x queues behind the first weights
  double wave = 8290;
  double output = 1080;  // one pass of a warp over a fragment of y
  double partial = 8.71;
  double cluster = 203;

  // Where DRAM falls short of its bandwidth.
  double memory_gap = 253;             // between two calls
  double memory_trip = 775;            // while too few bytes are on their way
  double memory_x_byte = 0.0131;       // while x takes the weights' path
  double idle_sms = 0.524;             // by this share of the SMs that have less to do than the busiest
  double last_wave = 0.63;             // the same for what a last wave leaves empty
  double deep_ring_byte = 0.0439;      // when it has filled deep rings, and waits for the SM to catch up
  double shallow_ring_bytes = 111000;  // per SM

  // Shares.
  double crowding = 0.365;      // of the spare room that an SM which ends early fills
  double ragged_sms = 0.846;    // weight of the busiest SM against the average one
  double ragged_warps = 0.518;  // the same for schedulers
  double lockstep = 0;          // what a lone block loses, as its warps all load at once and all multiply at once

  // Exponents of soft maxima.
  double warp_overlap = 6.4;
  double memory_overlap = 8.34;
};

// For more than a few tokens on GPUs with no wgmma. They are fitted to code for SM80.
constexpr Coefficients kBatchCoefficients = {.step = 3.6,
                                             .int4_word = 10.1,
                                             .fp4_word = 21.6,
                                             .byte_word = 13.4,
                                             .mma = 7.79,
                                             .group = 2.19,
                                             .warp = 134,
                                             .x_byte = 0.00222,
                                             .step_delay = 431,
                                             .x_stage = 194,
                                             .weight_trip = 366,
                                             .call = 4990,
                                             .setup = 2600,
                                             .ring_byte = 0.019,
                                             .wave = 9530,
                                             .output = 639,
                                             .partial = 0.967,
                                             .memory_gap = 28.1,
                                             .memory_trip = 193,
                                             .idle_sms = 0.706,
                                             .ragged_sms = 1.1,
                                             .ragged_warps = 0.529,
                                             .lockstep = 0.113,
                                             .warp_overlap = 15.1,
                                             .memory_overlap = 10.5};

// For the grouped kernels.
constexpr Coefficients kGroupedCoefficients = {.step = 206,
                                               .int4_word = 11.3,
                                               .fp4_word = 17,
                                               .byte_word = 7.74,
                                               .dense_word = 8.97,
                                               .mma = 0.46,
                                               .group = 1.96,
                                               .warp = 402,
                                               .panel = 1.67,
                                               .x_byte = 0.0411,
                                               .step_delay = 89,
                                               .x_stage = 650,
                                               .weight_trip = 1400,
                                               .call = 453,
                                               .setup = 298,
                                               .ring_byte = 0.0365,
                                               .wave = 2700,
                                               .output = 480,
                                               .partial = 3.87,
                                               .cluster = 5490,
                                               .memory_gap = 759,
                                               .memory_trip = 215,
                                               .memory_x_byte = 0.000487,
                                               .idle_sms = 2.59,
                                               .last_wave = 0.868,
                                               .deep_ring_byte = 0.103,
                                               .shallow_ring_bytes = 122000,
                                               .crowding = 0.976,
                                               .ragged_sms = 0.203,
                                               .ragged_warps = 1.54,
                                               .lockstep = 0.32,
                                               .warp_overlap = 1.43,
                                               .memory_overlap = 14.2};

Cost predict(const Problem& problem, const Candidate& candidate, const Coefficients& cycles);

}  // namespace bitmill::families::stream

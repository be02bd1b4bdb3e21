// The runs of a pair of rows, into and out of the order that code_position gives them.
//
// Column 8h + 2t + b of the pair's row r goes to lane t. That only permutes the bits of a code's index, and each
// exchange swaps the bit that picks one of two words with one that counts within them. So whole words move at once.
#pragma once

#include <array>
#include <cstdint>

#include "format/packing/run.hpp"

namespace bitmill::packing {

// The words in which four lanes hold a pair's runs.
template <int kBits>
using LaneWords = Vector<uint32_t, kBits / 4>;
template <int kBits>
using Quad = std::array<LaneWords<kBits>, 4>;

template <int kBits>
BITMILL_PORTABLE Quad<kBits> to_fragments(const Run<kBits>& upper, const Run<kBits>& lower) {
  Quad<kBits> quad{};
  BITMILL_UNROLLED
  for (uint32_t word = 0; word < Run<kBits>::kWords; ++word) {
    uint64_t first = upper.words[word], second = lower.words[word];
    if constexpr (kBits == 16) {
      BITMILL_UNROLLED
      for (uint32_t half = 0; half < 2; ++half) {
        quad[word % 2 * 2 + half].parts[word / 2 * 2] = static_cast<uint32_t>(first >> 32 * half);
        quad[word % 2 * 2 + half].parts[word / 2 * 2 + 1] = static_cast<uint32_t>(second >> 32 * half);
      }
    } else {
      exchange<kBits>(first, second);
      exchange<16>(first, second);
      if constexpr (kBits == 4) {
        exchange<32>(first, second);
        exchange<8>(first, second);
      }
      BITMILL_UNROLLED
      for (uint32_t lane = 0; lane < 4; ++lane) {
        quad[lane].parts[word] = static_cast<uint32_t>((lane % 2 == 0 ? first : second) >> lane / 2 * 32);
      }
    }
  }
  return quad;
}

template <int kBits>
BITMILL_PORTABLE Run<kBits> from_fragments(const Quad<kBits>& quad, bool is_lower) {
  const auto joined = [&](uint32_t low_lane, uint32_t high_lane, uint32_t part) {
    return quad[low_lane].parts[part] | uint64_t{quad[high_lane].parts[part]} << 32;
  };
  Run<kBits> run;
  BITMILL_UNROLLED
  for (uint32_t word = 0; word < Run<kBits>::kWords; ++word) {
    uint64_t first = 0, second = 0;
    if constexpr (kBits == 16) {
      first = joined(word % 2 * 2, word % 2 * 2 + 1, word / 2 * 2);
      second = joined(word % 2 * 2, word % 2 * 2 + 1, word / 2 * 2 + 1);
    } else {
      first = joined(0, 2, word);
      second = joined(1, 3, word);
      if constexpr (kBits == 4) {
        exchange<8>(first, second);
        exchange<32>(first, second);
      }
      exchange<16>(first, second);
      exchange<kBits>(first, second);
    }
    run.words[word] = is_lower ? second : first;
  }
  return run;
}

}  // namespace bitmill::packing

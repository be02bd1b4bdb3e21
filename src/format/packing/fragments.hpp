// The runs of a pair of rows, into and out of the order that code_position gives them.
//
// Column 8h + 2t + b of the pair's row r goes to lane t. That only permutes the bits of a code's index, and an exchange
// swaps two of those for all the codes of two words at once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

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
  if constexpr (kBits == 4) {
    uint64_t even = upper.words[0], odd = lower.words[0];
    exchange<4>(even, odd);
    exchange<16>(even, odd);
    exchange<32>(even, odd);
    exchange<8>(even, odd);
    BITMILL_UNROLLED
    for (uint32_t lane = 0; lane < 4; ++lane) {
      quad[lane].parts[0] = static_cast<uint32_t>((lane % 2 == 0 ? even : odd) >> lane / 2 * 32);
    }
  } else {
    // The rows take turns by bytes or by words, which a CPU does in one instruction.
    using Turn = std::conditional_t<kBits == 8, uint8_t, uint32_t>;
    constexpr size_t kTurns = sizeof(upper) / sizeof(Turn);
    const auto above = std::bit_cast<std::array<Turn, kTurns>>(upper),
               below = std::bit_cast<std::array<Turn, kTurns>>(lower);
    std::array<Turn, 2 * kTurns> both{};
    BITMILL_VECTORISED
    for (size_t i = 0; i < kTurns; ++i) {
      both[2 * i] = above[i];
      both[2 * i + 1] = below[i];
    }
    const auto words = std::bit_cast<std::array<uint32_t, kBits>>(both);
    constexpr uint32_t kAdjacent = kBits / 8;  // words that go to one lane
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < kBits; ++i) {
      quad[i / kAdjacent % 4].parts[i / (4 * kAdjacent) * kAdjacent + i % kAdjacent] = words[i];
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
    if constexpr (kBits == 16) {
      const uint32_t lane = word % 2 * 2, part = word / 2 * 2;
      run.words[word] = is_lower ? joined(lane, lane + 1, part + 1) : joined(lane, lane + 1, part);
    } else {
      uint64_t upper = joined(0, 2, word), lower = joined(1, 3, word);
      if constexpr (kBits == 4) {
        exchange<8>(upper, lower);
        exchange<32>(upper, lower);
      }
      exchange<16>(upper, lower);
      exchange<kBits>(upper, lower);
      run.words[word] = is_lower ? lower : upper;
    }
  }
  return run;
}

}  // namespace bitmill::packing

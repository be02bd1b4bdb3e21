// From a warp's finished accumulators to y, for an epilogue that is not plain.
//
//   two fragments --> gate --> one fragment --.
//        '--------------- or ---------------- + --> narrow --> staging --> y
//   residual --> staging ---------------------'
//
// The gate's code is long, so one loop takes the fragments in twos. A gate leaves 8 columns of each, and the second's
// then stand where a fragment has its last 8 columns.
//
// FP32 needs no staging, since the lanes that hold neighbouring columns fill a 32-byte sector between them.
#pragma once

#include <cstddef>

#include "device/pipeline/output.cuh"

namespace bitmill::kernels {

// Fragments `slot` and the next, which read(fragment, first_token) gives. Registers have no addresses, so branches
// halve the fragments from First to End until two are left.
template <uint32_t First, uint32_t End, class Read>
BITMILL_DEVICE void pick_fragments(Array<Fragment, 2>& two, uint32_t slot, const Read& read) {
  constexpr uint32_t kMiddle = (First + End) / 2;
  if constexpr (End - First == 2) {
    read(two[0], First * kFragmentTokens);
    read(two[1], kMiddle * kFragmentTokens);
  } else if (slot < kMiddle) {
    pick_fragments<First, kMiddle>(two, slot, read);
  } else {
    pick_fragments<kMiddle, End>(two, slot, read);
  }
}

constexpr uint32_t kLowHalves = 0x5410, kHighHalves = 0x7632;  // for pick_bytes

// The gate leaves a vector's columns in the order 0, 4, 1, 5, 2, 6, 3, 7.
BITMILL_DEVICE void to_gated_order(Pairs& bits) {
  const Pairs from = {bits[0], bits[1], bits[2], bits[3]};
  BITMILL_UNROLL
  for (int i = 0; i < 4; ++i)
    bits[i] = ptx::pick_bytes(from[i / 2], from[2 + i / 2], i % 2 == 0 ? kLowHalves : kHighHalves);
}
BITMILL_DEVICE void from_gated_order(Pairs& bits) {
  const Pairs from = {bits[0], bits[1], bits[2], bits[3]};
  BITMILL_UNROLL
  for (int i = 0; i < 4; ++i)
    bits[i] = ptx::pick_bytes(from[i % 2 * 2], from[i % 2 * 2 + 1], i < 2 ? kLowHalves : kHighHalves);
}

// Narrows a fragment, and gives the lane its vector of y. The whole warp calls together.
BITMILL_DEVICE void pass_through_staging(Pairs& bits, const PipelinePlace& place, const Fragment& fragment, bool f16,
                                         bool is_gated) {
  ptx::sync_warp();
  stage_fragment<false>(staged_matrix_row(place), fragment, f16);
  ptx::sync_warp();
  ptx::load_shared_x4(bits, staged_vector(place));
  if (is_gated) from_gated_order(bits);
}

// All the block's multiplying warps make one for each output tile. Unless it `Fuses`, there is no gate, and y and any
// residual are FP32.
template <class Number, bool Fuses, bool SwapAb>
class FusedTileOutput {
 public:
  BITMILL_DEVICE FusedTileOutput(const PipelineWork& work, const PipelinePlace& place, const OutputTile& tile)
      : work_(work), epilogue_(work.epilogue), place_(place), tile_(tile) {}

  // With many tokens the residual has left the L2 cache, and at the end nothing would hide the time.
  BITMILL_DEVICE void prefetch_residual() const {
    if (!has_residual() || first_col() >= cols()) return;
    BITMILL_NO_UNROLL
    for (uint32_t token = place_.lane; token < tile_.tokens; token += kWarpLanes) {
      ptx::prefetch_l2(epilogue_.residual.at(tile_.token + token, first_col()));
    }
  }

  // Call this in place of output.finish.
  template <int Tokens, class Value>
  BITMILL_DEVICE void finish(const TileOutput<Number, SwapAb>& output, const Value& value) const {
    const SplitKExchange exchange(work_, place_);
    const bool is_split = work_.split.blocks > 1;
    const uint32_t owned = exchange.owned(tile_), step = work_.split.blocks * kFragmentTokens;
    uint32_t token = exchange.token_of(0) + place_.lane / 2 + (is_gated() && has_second_vector(place_.lane) ? step : 0);
    Array<Pairs, 2> residuals = {};
    if (has_residual() && !has_f32()) load_residual(residuals[0], token);
    if (has_residual() && !has_f32() && !is_gated()) load_residual(residuals[1], token + step);
    if (is_split) {
      exchange.send(owned, [&](const auto& visit) { output.template for_each_fragment<Tokens>(value, visit); });
      if (owned > 0) exchange.wait();
    }
    BITMILL_NO_UNROLL
    for (uint32_t slot = 0; slot < owned; slot += 2, token += 2 * step) {
      Array<Fragment, 2> two = {};
      if (is_split) {
        exchange.add(two[0], slot);
        if (slot + 1 < owned) exchange.add(two[1], slot + 1);
      } else {
        pick_fragments<0, Tokens / kFragmentTokens>(
            two, slot, [&](Fragment& to, uint32_t first) { output.read_fragment(to, first, value); });
      }
      if (is_gated()) {
        const auto sum = [&](size_t i) { return two[i / 4 % 2][i / 8 * 4 + i % 4]; };
        apply_gate<8>(epilogue_.gate, place_.lane / 4 % 2 == 1, sum, two[0]);
      }
      const uint32_t count = is_gated() || slot + 1 == owned ? 1 : 2;
      if (__builtin_expect(has_f32(), 0)) {  // kept out of the way of the usual path, which would feel its length
        BITMILL_NO_UNROLL
        for (uint32_t i = 0; i < count; ++i) {
          finish_with_f32(two[0], exchange.token_of(slot + i), token + i * step, step);
          BITMILL_UNROLL
          for (int j = 0; j < 8; ++j) two[0][j] = two[1][j];
        }
        continue;
      }
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2; ++i) {
        if (i == count) break;
        if (has_residual()) add_staged_residual(two[i], residuals[i], token + (2 + i) * step);
        store_staged(two[i], token + i * step);
      }
    }
  }

 private:
  [[nodiscard]] BITMILL_DEVICE bool is_gated() const { return Fuses && epilogue_.gate != Gate::none; }
  [[nodiscard]] BITMILL_DEVICE bool has_residual() const { return epilogue_.residual.data != nullptr; }
  [[nodiscard]] BITMILL_DEVICE bool has_f32() const { return !Fuses || epilogue_.y.f32 || epilogue_.residual.f32; }
  [[nodiscard]] BITMILL_DEVICE uint32_t cols() const { return work_.n >> (is_gated() ? 1 : 0); }
  [[nodiscard]] BITMILL_DEVICE uint32_t first_col() const {
    return (tile_.row + place_.warp * kTileRows) >> (is_gated() ? 1 : 0);
  }
  // The first column of the lane's vector.
  [[nodiscard]] BITMILL_DEVICE uint32_t col() const {
    return first_col() + (!is_gated() && has_second_vector(place_.lane) ? kVectorCols : 0);
  }

  // Calls visit(i, address) for each of the lane's elements of the fragment that starts at this token of the output
  // tile.
  template <class Visit>
  BITMILL_DEVICE void for_each_element(const Matrix& matrix, uint32_t first, uint32_t step, const Visit& visit) const {
    const uint32_t g = place_.lane / 4;
    const uint32_t token = first + place_.lane % 4 * 2, col = first_col() + (is_gated() ? g / 2 + g % 2 * 4 : g);
    BITMILL_UNROLL
    for (uint32_t second = 0; second < 2; ++second) {
      const uint32_t its_token = token + (is_gated() ? second * step : 0),
                     its_col = col + (is_gated() ? 0 : second * 8);
      std::byte* start =
          SwapAb ? matrix.at(its_col, tile_.token + its_token) : matrix.at(tile_.token + its_token, its_col);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t ahead = i / 2 * 8 + i % 2;
        if (its_col >= cols() || its_token + ahead >= tile_.tokens) continue;
        visit(i / 2 * 4 + second * 2 + i % 2,
              reinterpret_cast<float*>(start + ahead * (SwapAb ? matrix.col_bytes : matrix.row_bytes)));
      }
    }
  }

  // `first` is the fragment's first token, and `token` that of the lane's vector.
  BITMILL_DEVICE void finish_with_f32(Fragment& fragment, uint32_t first, uint32_t token, uint32_t step) const {
    if (epilogue_.residual.f32) {
      Fragment terms = {};
      for_each_element(epilogue_.residual, first, step,
                       [&](uint32_t i, const float* from) { terms[i] = ptx::load_global(from); });
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 8; ++i) fragment[i] = add_residual(fragment[i], terms[i]);
    } else if (Fuses && has_residual()) {
      Pairs residual = {};
      load_residual(residual, token);
      add_staged_residual(fragment, residual, tile_.tokens);
    }
    if (Fuses && !epilogue_.y.f32) return store_staged(fragment, token);
    for_each_element(epilogue_.y, first, step, [&](uint32_t i, float* to) { ptx::store_global(to, fragment[i]); });
  }

  // From here on, a token is the lane's, within the output tile.
  BITMILL_DEVICE void load_residual(Pairs& to, uint32_t token) const {
    if (token < tile_.tokens) load_pairs(to, epilogue_.residual, tile_.token + token, col(), cols());
  }

  // Also starts to load the next residual into the same registers.
  BITMILL_DEVICE void add_staged_residual(Fragment& fragment, Pairs& residual, uint32_t next_token) const {
    if (is_gated()) to_gated_order(residual);
    ptx::sync_warp();
    ptx::store_shared_x4(staged_vector(place_), residual);
    load_residual(residual, next_token);
    ptx::sync_warp();
    Pairs terms;
    ptx::load_matrices_x4_transposed(terms, staged_matrix_row(place_));
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 8; ++i)
      fragment[i] = add_residual(fragment[i], widen_half<Number>(epilogue_, terms[i / 2] >> i % 2 * 16));
  }

  BITMILL_DEVICE void store_staged(const Fragment& fragment, uint32_t token) const {
    Pairs bits;
    pass_through_staging(bits, place_, fragment, has_f16<Number>(epilogue_), is_gated());
    if (token < tile_.tokens) store_pairs(bits, epilogue_.y, tile_.token + token, col(), cols());
  }

  const PipelineWork& work_;
  const Epilogue& epilogue_;
  const PipelinePlace& place_;
  const OutputTile& tile_;
};

}  // namespace bitmill::kernels

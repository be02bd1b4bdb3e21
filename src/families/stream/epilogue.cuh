// Which outputs a lane of a narrow stream kernel has, for the epilogue.
#pragma once

#include <cstddef>

#include "device/epilogue.cuh"
#include "families/stream/config.cuh"

namespace bitmill::kernels {

// The first of a lane's two tokens, and of its two rows, in a fragment.
struct Spot {
  uint32_t token, row;
};

// The outputs of one fragment: two rows eight apart, for two tokens. With a gate, a lane has two outputs in place of
// four.
//
// Nothing hides this code's time, so it works out each address once, and leaves too little under a test for a branch.
template <class C>
class Output {
 public:
  Output() = default;

  // Starts to load the bias and the residual.
  BITMILL_DEVICE Output(const StreamParams& p, uint32_t k_block, const Spot& spot) : has_ups_(spot.row % 2 == 1) {
    const Epilogue& epilogue = p.epilogue;
    if (!C::kFused && (spot.token >= p.m || spot.row >= p.n)) return;
    const bool gated = is_gated(epilogue);
    const uint32_t row = spot.row + (gated && has_ups_ ? 8 : 0), col = row >> (gated ? 1 : 0);
    const uint32_t tokens = (spot.token < p.m ? 0b0101 : 0) | (spot.token + 1 < p.m ? 0b1010 : 0);
    exists_ = tokens & ((row < p.n ? 0b0011 : 0) | (row + 8 < p.n && !gated ? 0b1100 : 0));
    y_ = epilogue.y.at(spot.token + (ptx::has_sm90() || C::kFused ? 0 : k_block * p.partial_rows), col);
    if (C::kFused && epilogue.residual.data != nullptr) {
      const std::byte* first = epilogue.residual.at(spot.token, col);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 4; ++i) {
        const std::byte* from = first + offset(epilogue.residual, i);
        ptx::pin(from);
        if (has(i)) residuals_[i] = load_element(epilogue.residual, from);
      }
    }
    if (!C::kInvariant) load_biases(biases_, epilogue.bias, spot.row, p.n);  // or else the first partial has it
  }

  BITMILL_DEVICE void pin() {
    ptx::pin(y_);
    ptx::pin(exists_);
  }

  [[nodiscard]] BITMILL_DEVICE bool exists() const { return exists_ != 0; }

  // `factors` are the two tokens'. In a fused kernel, the whole warp calls together.
  BITMILL_DEVICE void store(const Epilogue& epilogue, Array<float, 4>& acc, const Array<float, 2>& factors) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      acc[i] = ptx::multiply_add(acc[i], factors[i % 2], ptx::widen<Number>(biases_[i / 2]));
    }
    if (is_gated(epilogue)) {
      Array<float, 2> outputs;
      apply_gate<2>(
          epilogue.gate, has_ups_, [&](size_t i) { return acc[i]; }, outputs);
      acc[0] = outputs[0], acc[1] = outputs[1];
    }
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      if constexpr (C::kFused) acc[i] = add_residual(acc[i], widen_element<Number>(epilogue.residual, residuals_[i]));
      store_element<Number>(epilogue.y, y_ + offset(epilogue.y, i), acc[i], has(i));
    }
  }

 private:
  using Number = typename C::Number;

  static BITMILL_DEVICE bool is_gated(const Epilogue& epilogue) { return C::kFused && epilogue.gate != Gate::none; }
  static BITMILL_DEVICE int64_t offset(const Matrix& matrix, uint32_t i) {
    return i % 2 * matrix.row_bytes + i / 2 * 8 * matrix.col_bytes;
  }
  [[nodiscard]] BITMILL_DEVICE bool has(uint32_t i) const { return (exists_ >> i & 1) != 0; }

  bool has_ups_ = false;
  uint32_t exists_ = 0;     // a bit per output
  std::byte* y_ = nullptr;  // the first
  Array<uint16_t, 2> biases_ = {};
  Array<uint32_t, 4> residuals_ = {};
};

}  // namespace bitmill::kernels

#include "abi/fp8_activations.hpp"

#include <algorithm>
#include <vector>

#include "abi/w8a8.hpp"
#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "cpu/matmul.hpp"
#include "cpu/w8a8.hpp"
#include "format/elements.hpp"

namespace bitmill::api {
namespace {

int64_t padded(int64_t k) { return round_up(k, kernels::kPieceCols); }
size_t value_bytes(int64_t m, int64_t k) { return m * padded(k) * sizeof(uint16_t); }

ActivationScales kind_of(const Layout& layout, int64_t activations, const bitmill_matrix* scale) {
  if (scale == nullptr) {
    const bool follows_groups = activations == BITMILL_ACTIVATIONS_FP8 && layout.format.group != 0;
    const bool per_group = follows_groups || activations == BITMILL_ACTIVATIONS_FP8_PER_128;
    return per_group ? ActivationScales::per_group : ActivationScales::per_token;
  }
  if (activations != BITMILL_ACTIVATIONS_FP8) {
    reject("activation_scale serves all of x, and activations asks for computed scales; leave one out");
  }
  check_dtype(checked_matrix(scale, "activation_scale"), "activation_scale", {BITMILL_F32});
  require_shape(*scale, "activation_scale", 1, 1, "one value");
  return ActivationScales::given;
}

}  // namespace

QuantizeOperands Fp8Activations::quantizing(const bitmill_matrix& x, void* memory, ActivationForm form) const {
  const int64_t row_bytes = padded(x.cols) * (form == ActivationForm::values ? int64_t{sizeof(uint16_t)} : 1);
  const bitmill_matrix codes{memory, BITMILL_E4M3, x.device, x.rows, row_bytes, row_bytes, 1};
  const int64_t groups = kind == ActivationScales::per_group ? cdiv(x.cols, kBlockSide) : 1;
  bitmill_matrix scales{static_cast<std::byte*>(memory) + value_bytes(x.rows, x.cols),
                        BITMILL_F32,
                        x.device,
                        x.rows,
                        groups,
                        1,
                        groups > 1 ? x.rows : 0};
  if (kind == ActivationScales::given) scales = {given_scale->data, BITMILL_F32, x.device, x.rows, 1, 0, 0};
  return {x, codes, kind, scales, form};
}

size_t Fp8Activations::bytes(int64_t m, int64_t k) {
  return value_bytes(m, k) + round_up(m * cdiv(k, kBlockSide) * sizeof(float), kernels::kVectorBytes);
}

std::optional<Fp8Activations> read_activations(const Layout& layout, int64_t activations, const bitmill_matrix* scale,
                                               int64_t fast_accumulation) {
  if (activations == BITMILL_ACTIVATIONS_AS_GIVEN) {
    if (scale == nullptr && fast_accumulation == 0) return std::nullopt;
    reject(scale != nullptr ? "activation_scale" : "fast_accumulation",
           " is set, and only scaled_mm and FP8 activations have it; leave it out, or set activations");
  }
  if (activations < BITMILL_ACTIVATIONS_FP8 || activations > BITMILL_ACTIVATIONS_FP8_PER_128) {
    reject("activations is ", activations, "; pass one of the BITMILL_ACTIVATIONS constants");
  }
  if (layout.format.codes != Codes::e4m3) {
    reject("activations asks for FP8, and the weight is ", format_name(layout.format),
           "; use an FP8 weight, or leave activations out");
  }
  const ActivationScales kind = kind_of(layout, activations, scale);
  using kernels::Summing;
  if (kind == ActivationScales::per_group || layout.groups > 1) return Fp8Activations{kind, scale, Summing::groups};
  return Fp8Activations{kind, scale, fast_accumulation != 0 ? Summing::fast : Summing::rows};
}

void fp8_matmul_on_cpu(const Fp8Activations& fp8, const Layout& layout, const std::byte* packed,
                       const bitmill_matrix& x, const bitmill_matrix* bias, const bitmill_matrix& y) {
  constexpr int64_t kSlabValues = int64_t{1} << 22;
  const int64_t slab = std::min(x.rows, cdiv(kSlabValues, x.cols));
  std::vector<std::byte> memory(Fp8Activations::bytes(slab, x.cols));
  std::vector<float> values(slab * x.cols);
  for (int64_t first = 0; first < x.rows; first += slab) {
    const int64_t tokens = std::min(slab, x.rows - first);
    const QuantizeOperands operands = fp8.quantizing(some_rows(x, first, tokens), memory.data(), ActivationForm::codes);
    cpu::quantize_activations(operands);
    const bitmill_matrix rounded{values.data(), BITMILL_F32, BITMILL_CPU, tokens, x.cols, x.cols, 1};
    cpu::dequantize_activations(operands, rounded);
    cpu::matmul(layout, packed, rounded, bias, some_rows(y, first, tokens));
  }
}

}  // namespace bitmill::api

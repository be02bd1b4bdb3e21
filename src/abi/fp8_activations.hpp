// matmul's FP8 activations: what a call asks for, and where their quantized form lies in the workspace.
#pragma once

#include <optional>

#include "device/w8a8/table.hpp"
#include "format/w8a8.hpp"

namespace bitmill::api {

struct Fp8Activations {
  ActivationScales kind;
  const bitmill_matrix* given_scale;  // if that is the kind
  kernels::Summing summing;           // on FP8 tensor cores

  // Quantizes x into `memory`, of bytes(x.rows, x.cols). The codes have whole pieces of columns.
  [[nodiscard]] QuantizeOperands quantizing(const bitmill_matrix& x, void* memory, ActivationForm form) const;

  // In any form. A multiple of 16.
  static size_t bytes(int64_t m, int64_t k);
};

// From the fields of bitmill_matmul_options. Nothing if x is to stay as it is.
std::optional<Fp8Activations> read_activations(const Layout& layout, int64_t activations, const bitmill_matrix* scale,
                                               int64_t fast_accumulation);

// The CPU's product, of each code times its scale in FP32.
void fp8_matmul_on_cpu(const Fp8Activations& fp8, const Layout& layout, const std::byte* packed,
                       const bitmill_matrix& x, const bitmill_matrix* bias, const bitmill_matrix& y);

}  // namespace bitmill::api

// bitmill_scaled_mm: check the call, then hand it to the CPU or plan it and launch.
#include <optional>

#include "abi/problem.hpp"
#include "format/elements.hpp"
#include "ops/product.hpp"

namespace bitmill::abi {
namespace {

bitmill_matrix read_codes(const bitmill_matrix* given, const char* name) {
  bitmill_matrix codes = checked_matrix(given, name);
  check_dtype(codes, name, {BITMILL_E4M3, BITMILL_U8, BITMILL_I8});
  check_size(codes, name);
  if (codes.dtype == BITMILL_U8) codes.dtype = BITMILL_E4M3;
  return codes;
}

bool has_shape(const bitmill_matrix& matrix, int64_t rows, int64_t cols) {
  return matrix.rows == rows && matrix.cols == cols;
}

// Scales as a column of `count`, if they are a single one, or a row or a column of that many.
std::optional<bitmill_matrix> as_column(bitmill_matrix scales, int64_t count) {
  if (has_shape(scales, 1, 1)) return bitmill_matrix{scales.data, scales.dtype, scales.device, count, 1, 0, 0};
  if (has_shape(scales, 1, count)) return transposed(scales);
  if (has_shape(scales, count, 1)) return scales;
  return std::nullopt;
}

// Returns whether they are block scales. The kind follows from both shapes together. On its own, a scale_b of [cdiv(K,
// 128), 1] could be one per output.
bool read_scales(const bitmill_matrix& scale_a, const bitmill_matrix& scale_b, plan::Operands& operands) {
  check_dtype(scale_a, "scale_a", {BITMILL_F32});
  check_dtype(scale_b, "scale_b", {BITMILL_F32});
  const int64_t m = operands.x.rows, n = operands.w.rows;
  const int64_t k_blocks = cdiv(operands.x.cols, kBlockSide), n_blocks = cdiv(n, kBlockSide);
  const auto per_token = as_column(scale_a, m), per_output = as_column(scale_b, n);
  const bool in_blocks = !per_token || !per_output;
  if (in_blocks && !(has_shape(scale_a, m, k_blocks) && has_shape(scale_b, k_blocks, n_blocks))) {
    reject("scale_a has shape [", scale_a.rows, ", ", scale_a.cols, "] and scale_b has shape [", scale_b.rows, ", ",
           scale_b.cols, "]; pass 1 or M = ", m, " values and 1 or N = ", n, " values, or block scales of [", m, ", ",
           k_blocks, "] and [", k_blocks, ", ", n_blocks, "]");
  }
  operands.x_scales = in_blocks ? scale_a : *per_token;
  operands.w_scales = in_blocks ? transposed(scale_b) : *per_output;
  return in_blocks;
}

bitmill_matrix read_integers(const bitmill_matrix* given, const char* name, int64_t count, const char* meaning) {
  if (given == nullptr) return {};
  check_dtype(checked_matrix(given, name), name, {BITMILL_I32});
  if (const auto column = as_column(*given, count)) return *column;
  reject(name, " has shape [", given->rows, ", ", given->cols, "]; pass ", meaning, count, " values");
}

void read_zero_points(const bitmill_scaled_mm_options& options, plan::Operands& on) {
  if (options.azp != nullptr && options.azp_adj == nullptr) {
    reject("azp is given without azp_adj; pass the sums of b's columns too");
  }
  if (options.azp_adj != nullptr && on.x.dtype != BITMILL_I8) {
    reject("azp_adj is given, and a is ", dtype_name(on.x.dtype), "; only int8 has zero points, so leave it out");
  }
  on.x_zeros = read_integers(options.azp, "azp", on.x.rows, "1 or M = ");
  on.w_sums = read_integers(options.azp_adj, "azp_adj", on.w.rows, "N = ");
}

// Returns the call's 16-bit type.
bitmill_dtype check_output(const plan::Operands& on) {
  const bitmill_matrix& y = on.y;
  check_dtype(y, "y", {BITMILL_F16, BITMILL_BF16, BITMILL_F32});
  require_shape(y, "y", on.x.rows, on.w.rows, "[M, N]");
  bitmill_dtype dtype = y.dtype;
  if (on.bias != nullptr) {
    dtype = checked_matrix(on.bias, "bias").dtype;
    if (y.dtype != BITMILL_F32 && dtype != y.dtype) {
      reject("bias is ", dtype_name(dtype), " and y is ", dtype_name(y.dtype), "; give both the same type");
    }
    check_dtype(*on.bias, "bias", {BITMILL_F16, BITMILL_BF16, BITMILL_F32});
    require_shape(*on.bias, "bias", 1, y.cols, "[1, N]");
  }
  return dtype == BITMILL_F32 ? bitmill_dtype{BITMILL_BF16} : dtype;
}

}  // namespace
}  // namespace bitmill::abi

bitmill_status bitmill_scaled_mm(const bitmill_matrix* a, const bitmill_matrix* b, const bitmill_matrix* scale_a,
                                 const bitmill_matrix* scale_b, const bitmill_matrix* y,
                                 const bitmill_scaled_mm_options* options) {
  using namespace bitmill;
  return abi::guarded([&] {
    const auto given = abi::read_options(options);
    plan::Operands on{.bias = given.bias, .stream = given.stream, .pdl = given.no_dependent_launch == 0};
    on.x = abi::read_codes(a, "a");
    on.w = transposed(abi::read_codes(b, "b"));
    if (b->rows != a->cols) {
      reject("b has shape [", b->rows, ", ", b->cols, "] and a has K = ", a->cols,
             "; b must be [K, N], the transpose of a weight");
    }
    if (on.w.dtype != on.x.dtype) {
      reject("a is ", dtype_name(a->dtype), " and b is ", dtype_name(b->dtype), "; give both the same type");
    }
    const bool integers = on.x.dtype == BITMILL_I8;
    const bool in_blocks = abi::read_scales(checked_matrix(scale_a, "scale_a"), checked_matrix(scale_b, "scale_b"), on);
    if (integers && in_blocks) {
      reject("scale_a and scale_b are block scales, and a is int8; pass 1 or M values and 1 or N values");
    }
    abi::read_zero_points(given, on);
    on.y = checked_matrix(y, "y");
    const bitmill_dtype dtype = abi::check_output(on);
    check_places({{a, "a"},
                  {b, "b"},
                  {scale_a, "scale_a"},
                  {scale_b, "scale_b"},
                  {given.bias, "bias"},
                  {given.azp, "azp"},
                  {given.azp_adj, "azp_adj"}},
                 {{y, "y"}});
    const Sharing unblocked = !integers && on.scaled(in_blocks).has_tensor_scales() ? Sharing::tensor : Sharing::row;
    ops::multiply(
        {.operation = plan::Operation::scaled_mm,
         .weight = plan::unpacked_weight(in_blocks ? Sharing::block : unblocked, on.w.rows, on.w.cols,
                                         integers ? Codes::int8 : Codes::e4m3),
         .dtype = dtype,
         .options = {.forced = plan::parse_schedule(given.schedule),
                     .a8 = integers ? plan::A8::integers : plan::fp8_of(in_blocks, given.fast_accumulation != 0),
                     .bias = given.bias != nullptr,
                     .f32_output = y->dtype == BITMILL_F32}},
        on);
  });
}

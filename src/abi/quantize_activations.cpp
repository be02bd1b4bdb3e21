// bitmill_quantize_activations: check the call, then hand it to the CPU or launch.

#include "abi/problem.hpp"
#include "format/elements.hpp"
#include "ops/product.hpp"

namespace bitmill::abi {
namespace {

void check_values(const bitmill_matrix& x, const bitmill_matrix& out) {
  if (x.device == BITMILL_CPU) {
    check_dtype(x, "x", {BITMILL_F16, BITMILL_BF16, BITMILL_F32});
  } else {
    check_dtype(x, "x", {BITMILL_F16, BITMILL_BF16});
  }
  check_size(x, "x");
  check_dtype(out, "out", {BITMILL_E4M3, BITMILL_U8});
  require_shape(out, "out", x.rows, x.cols, "x's");
}

QuantizeOperands with_static_scale(const bitmill_matrix& x, const bitmill_matrix& out,
                                   const bitmill_activation_options& options) {
  if (options.group != 0) reject("group is ", options.group, ", and a static_scale serves all of x; leave one out");
  const bitmill_matrix& scale = checked_matrix(options.static_scale, "static_scale");
  check_dtype(scale, "static_scale", {BITMILL_F32});
  require_shape(scale, "static_scale", 1, 1, "one value");
  return {x, out, ActivationScales::given, scale};
}

QuantizeOperands with_computed_scales(const bitmill_matrix& x, const bitmill_matrix& out, const bitmill_matrix& scales,
                                      int64_t group) {
  check_dtype(scales, "out_scales", {BITMILL_F32});
  if (group == 0) {
    require_shape(scales, "out_scales", x.rows, 1, "[M, 1]");
    return {x, out, ActivationScales::per_token, scales};
  }
  if (group != kBlockSide) reject("group is ", group, "; pass 128, or leave it out for a scale per token");
  require_shape(scales, "out_scales", x.rows, cdiv(x.cols, kBlockSide), "[M, cdiv(K, 128)]");
  return {x, out, ActivationScales::per_group, scales};
}

void quantize(const bitmill_matrix& x, const bitmill_matrix& out, const bitmill_matrix* out_scales,
              const bitmill_activation_options& options) {
  check_values(x, out);
  if (options.static_scale != nullptr && out_scales != nullptr) {
    reject("out_scales is given, and with a static_scale no scale is computed; leave one out");
  }
  const QuantizeOperands operands =
      options.static_scale != nullptr
          ? with_static_scale(x, out, options)
          : with_computed_scales(x, out, checked_matrix(out_scales, "out_scales"), options.group);
  check_places({{&x, "x"}, {options.static_scale, "static_scale"}}, {{&out, "out"}, {out_scales, "out_scales"}});

  ops::quantize_activations(operands, options.no_dependent_launch == 0, options.stream);
}

}  // namespace
}  // namespace bitmill::abi

bitmill_status bitmill_quantize_activations(const bitmill_matrix* x, const bitmill_matrix* out,
                                            const bitmill_matrix* out_scales,
                                            const bitmill_activation_options* options) {
  using namespace bitmill;
  return abi::guarded([&] {
    const bitmill_matrix& values = checked_matrix(x, "x");
    const bitmill_matrix& codes = checked_matrix(out, "out");
    abi::quantize(values, codes, out_scales, abi::read_options(options));
  });
}

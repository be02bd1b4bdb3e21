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
  check_dtype(out, "out", {BITMILL_E4M3, BITMILL_U8, BITMILL_I8});
  require_shape(out, "out", x.rows, x.cols, "x's");
}

QuantizeOperands with_scales(const bitmill_matrix& x, const bitmill_matrix& out, const bitmill_matrix* out_scales,
                             const bitmill_activation_options& options) {
  const int64_t group = options.group;
  if (options.static_scale != nullptr) {
    if (out_scales != nullptr)
      reject("out_scales is given, and with a static_scale no scale is computed; leave one out");
    if (group != 0) reject("group is ", group, ", and a static_scale serves all of x; leave one out");
    return {x, out, ActivationScales::given, checked_scale(options.static_scale, "static_scale")};
  }
  check_dtype(checked_matrix(out_scales, "out_scales"), "out_scales", {BITMILL_F32});
  if (group == 0) {
    require_shape(*out_scales, "out_scales", x.rows, 1, "[M, 1]");
    return {x, out, ActivationScales::per_token, *out_scales};
  }
  if (group != kBlockSide) reject("group is ", group, "; pass 128, or leave it out for a scale per token");
  require_shape(*out_scales, "out_scales", x.rows, cdiv(x.cols, kBlockSide), "[M, cdiv(K, 128)]");
  return {x, out, ActivationScales::per_group, *out_scales};
}

}  // namespace
}  // namespace bitmill::abi

bitmill_status bitmill_quantize_activations(const bitmill_matrix* x, const bitmill_matrix* out,
                                            const bitmill_matrix* out_scales,
                                            const bitmill_activation_options* options) {
  using namespace bitmill;
  return abi::guarded([&] {
    const auto given = abi::read_options(options);
    const bitmill_matrix& values = checked_matrix(x, "x");
    abi::check_values(values, checked_matrix(out, "out"));
    const QuantizeOperands operands = abi::with_scales(values, *out, out_scales, given);
    check_places({{x, "x"}, {given.static_scale, "static_scale"}}, {{out, "out"}, {out_scales, "out_scales"}});
    ops::quantize_activations(operands, given.no_dependent_launch == 0, given.stream);
  });
}

// FP8 products on unpacked tensors, and the quantizer of their activations.
#include "fields.hpp"

namespace bitmill::python {
namespace {

constexpr const char* kE4m3 = "float8_e4m3fn";

Extents product_shape(const View& a, const View& b) {
  require_type(&a, "a", {kE4m3, "uint8"});
  require_type(&b, "b", {kE4m3, "uint8"});
  if (b.shape.size() != 2) bad_value("b has shape " + to_text(b.shape) + "; pass [K, N], the transpose of a weight");
  return a.with_columns("a", b.shape[1]);
}

void scaled_mm(const View& a, const View& b, const View& scale_a, const View& scale_b, const View& out,
               const nb::dict& given, uintptr_t stream) {
  Fields<bitmill_scaled_mm_options> options(given);
  options.abi.stream = pointer(stream);
  require_output(&out, "out", product_shape(a, b));
  require_type(&scale_a, "scale_a", {"float32"});
  require_type(&scale_b, "scale_b", {"float32"});
  const View* bias = options.view(options.abi.bias);
  if (out.dtype == "float32") require_type(bias, "bias", {"float16", "bfloat16", "float32"});
  if (out.dtype != "float32") require_type(bias, "bias", {out.dtype});
  run_on(a.device, bitmill_scaled_mm, options.hold(&a, "a"), options.hold(&b, "b"), options.hold(&scale_a, "scale_a"),
         options.hold(&scale_b, "scale_b"), options.hold(&out, "out"), &options.abi);
}

// Rejects an x that cannot be quantized. The library judges the group.
Extents scales_shape(const View& x, int64_t group) {
  require_activations(x);
  Extents shape = x.with_columns("x", 1);
  if (group > 0) shape.back() = x.shape.back() / group + (x.shape.back() % group != 0 ? 1 : 0);
  return shape;
}

void quantize_activations(const View& x, const View& out, const View* out_scales, const nb::dict& given,
                          uintptr_t stream) {
  Fields<bitmill_activation_options> options(given);
  options.abi.stream = pointer(stream);
  require_type(&out, "out", {kE4m3, "uint8"});
  require_output(&out, "out", x.shape);
  require_type(options.view(options.abi.static_scale), "static_scale", {"float32"});
  require_type(out_scales, "out_scales", {"float32"});
  require_output(out_scales, "out_scales", scales_shape(x, options.abi.group));
  run_on(x.device, bitmill_quantize_activations, options.hold(&x, "x"), options.hold(&out, "out"),
         options.hold(out_scales, "out_scales"), &options.abi);
}

}  // namespace

void bind_w8a8(nb::module_& module) {
  using namespace nb::literals;
  module.def("scaled_mm_shape", [](const View& a, const View& b) { return to_tuple(product_shape(a, b)); });
  module.def("scaled_mm", scaled_mm);
  module.def("activation_scales_shape", [](const View& x, int64_t group) { return to_tuple(scales_shape(x, group)); });
  module.def("quantize_activations", quantize_activations, "x"_a, "out"_a, "out_scales"_a.none(), "options"_a,
             "stream"_a);
}

}  // namespace bitmill::python

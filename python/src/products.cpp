// Products by a weight and on unpacked 8-bit tensors, and the quantizer of activations.
#include <nanobind/stl/optional.h>

#include "fields.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

using Options = Fields<bitmill_matmul_options>;

size_t workspace_for(const Weight& weight, int64_t max_m, const bitmill_matmul_options& options) {
  size_t bytes = 0;
  check(bitmill_matmul_workspace_bytes(weight.handle(), max_m, &options, &bytes));
  return bytes;
}

// Nothing for a call that runs well without one, or that the library will refuse for x's device.
std::optional<size_t> needed_workspace(const Weight& weight, const View& x, bitmill_matmul_options options) {
  constexpr int64_t kVectorBytes = 16, kVectorCols = 8;
  if (x.device == BITMILL_CPU || x.device != weight.info().device) return std::nullopt;
  const bitmill_matrix rows = x.matrix("x");
  const bool is_aligned = rows.col_stride == 1 && rows.row_stride >= rows.cols && rows.row_stride % kVectorCols == 0 &&
                          x.address % kVectorBytes == 0;
  options.unaligned = rows.rows > 1 && !is_aligned ? 1 : 0;
  const bool fused = options.norm_gamma != nullptr || options.gate != 0 || options.residual != nullptr;
  const bool needs = fused || options.activations != 0 || options.invariant != 0 || options.unaligned != 0 ||
                     weight.info().gathered_k != 0;
  return needs ? std::optional(workspace_for(weight, rows.rows, options)) : std::nullopt;
}

// Rejects an x of a type that no result can have.
Extents product_shape(const Weight& weight, const View& x, int64_t gate) {
  require_activations(x);
  return x.with_columns("x", weight.info().n / (gate != BITMILL_GATE_NONE ? 2 : 1));
}

// The ABI takes a gated weight's bias as two rows.
bitmill_matrix gated_bias(const View& bias, int64_t n) {
  if (bias.shape != Extents{2, n} && bias.shape != Extents{2 * n}) {
    bad_value("bias has shape " + to_text(bias.shape) + "; pass the gate's and then up's, as shape " +
              to_text({2 * n}) + " or " + to_text({2, n}));
  }
  const bitmill_matrix given = bias.matrix("bias");
  if (given.rows == 2) return given;
  return {given.data, given.dtype, given.device, 2, n, n * given.col_stride, given.col_stride};
}

// `out` has the product's shape.
void multiply(const Weight& weight, const View& x, const View& out, Options& options, uintptr_t stream) {
  bitmill_matmul_options& abi = options.abi;
  const View *bias = options.view(abi.bias), *residual = options.view(abi.residual);
  require_type(bias, "bias", {x.dtype});
  require_type(options.view(abi.norm_gamma), "norm's gamma", {x.dtype});
  require_type(residual, "residual", {x.dtype, "float32"});
  require_shape(residual, "residual", out.shape);
  require_type(options.view(abi.activation_scale), "activation_scale", {"float32"});
  bitmill_matrix two_rows{};
  if (bias != nullptr && abi.gate != BITMILL_GATE_NONE) abi.bias = &(two_rows = gated_bias(*bias, out.shape.back()));
  abi.stream = pointer(stream);
  run_on(x.device, bitmill_matmul, options.hold(&x, "x"), weight.handle(), options.hold(&out, "out"), &abi);
}

void matmul(const Weight& weight, const View& x, const View& out, const View* workspace, const nb::dict& given,
            uintptr_t stream) {
  Options options(given);
  require_output(&out, "out", product_shape(weight, x, options.abi.gate));
  require_type(&out, "out", {x.dtype, "float32"});
  if (workspace != nullptr) options.abi.workspace_bytes = workspace->raw_bytes("workspace", weight.info().device);
  if (options.abi.workspace_bytes > 0) options.abi.workspace = pointer(workspace->address);
  multiply(weight, x, out, options, stream);
}

// The product of torch tensors as a new one. `float32` is torch.float32 for a result of that type, or else None.
nb::object matmul_tensors(const Weight& weight, nb::handle device, nb::handle tensor, const nb::dict& given,
                          nb::handle float32, uintptr_t stream, const TorchHelpers& helpers) {
  const auto& [dtype_names, operand, allocate, release] = helpers;
  TensorViews tensors(device, weight.info().device, dtype_names, operand);
  const View& x = tensors.view(tensor, "x");
  Options options(given, &tensors);
  View y = new_tensor(x, product_shape(weight, x, options.abi.gate), float32);
  const size_t bytes = needed_workspace(weight, x, options.abi).value_or(0);
  with_torch_workspace(options.abi, bytes, weight.info().device, stream, helpers,
                       [&] { multiply(weight, x, y, options, stream); });
  return std::move(y.owner);
}

constexpr const char* kE4m3 = "float8_e4m3fn";

Extents scaled_shape(const View& a, const View& b) {
  require_type(&a, "a", {kE4m3, "uint8", "int8"});
  require_type(&b, "b", {kE4m3, "uint8", "int8"});
  if (b.shape.size() != 2) bad_value("b has shape " + to_text(b.shape) + "; pass [K, N], the transpose of a weight");
  return a.with_columns("a", b.shape[1]);
}

void scaled_mm(const View& a, const View& b, const View& scale_a, const View& scale_b, const View& out,
               const nb::dict& given, uintptr_t stream) {
  Fields<bitmill_scaled_mm_options> options(given);
  options.abi.stream = pointer(stream);
  require_output(&out, "out", scaled_shape(a, b));
  require_type(&scale_a, "scale_a", {"float32"});
  require_type(&scale_b, "scale_b", {"float32"});
  require_type(options.view(options.abi.azp), "azp", {"int32"});
  require_type(options.view(options.abi.azp_adj), "azp_adj", {"int32"});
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
  require_type(&out, "out", {kE4m3, "uint8", "int8"});
  require_output(&out, "out", x.shape);
  require_type(options.view(options.abi.static_scale), "static_scale", {"float32"});
  require_type(out_scales, "out_scales", {"float32"});
  require_output(out_scales, "out_scales", scales_shape(x, options.abi.group));
  run_on(x.device, bitmill_quantize_activations, options.hold(&x, "x"), options.hold(&out, "out"),
         options.hold(out_scales, "out_scales"), &options.abi);
}

}  // namespace

void bind_products(nb::module_& module, nb::class_<Weight>& weight_class) {
  using namespace nb::literals;
  nb::dict activations;
  activations["fp8"] = int64_t{BITMILL_ACTIVATIONS_FP8};
  activations["fp8-token"] = int64_t{BITMILL_ACTIVATIONS_FP8_PER_TOKEN};
  activations["fp8-g128"] = int64_t{BITMILL_ACTIVATIONS_FP8_PER_128};
  activations["int8"] = int64_t{BITMILL_ACTIVATIONS_INT8};
  activations["int8-token"] = int64_t{BITMILL_ACTIVATIONS_INT8_PER_TOKEN};
  module.attr("ACTIVATIONS") = activations;
  nb::dict gates;
  gates["silu"] = int64_t{BITMILL_GATE_SILU};
  gates["gelu"] = int64_t{BITMILL_GATE_GELU};
  gates["gelu_tanh"] = int64_t{BITMILL_GATE_GELU_TANH};
  gates["relu2"] = int64_t{BITMILL_GATE_RELU2};
  gates["gpt_oss"] = int64_t{BITMILL_GATE_GPT_OSS};
  module.attr("GATES") = gates;
  weight_class
      .def("needed_workspace", [](const Weight& weight, const View& x,
                                  const nb::dict& given) { return needed_workspace(weight, x, Options(given).abi); })
      .def("product_shape",
           [](const Weight& weight, const View& x, int64_t gate) { return to_tuple(product_shape(weight, x, gate)); })
      .def("workspace_for", [](const Weight& weight, int64_t max_m,
                               const nb::dict& given) { return workspace_for(weight, max_m, Options(given).abi); })
      .def("matmul", matmul, "x"_a, "out"_a, "workspace"_a.none(), "options"_a, "stream"_a)
      .def("matmul_tensors", matmul_tensors, "device"_a, "x"_a, "options"_a, "float32"_a.none(), "stream"_a,
           "helpers"_a);
  module.def("scaled_mm_shape", [](const View& a, const View& b) { return to_tuple(scaled_shape(a, b)); });
  module.def("scaled_mm", scaled_mm);
  module.def("activation_scales_shape", [](const View& x, int64_t group) { return to_tuple(scales_shape(x, group)); });
  module.def("quantize_activations", quantize_activations, "x"_a, "out"_a, "out_scales"_a.none(), "options"_a,
             "stream"_a);
}

}  // namespace bitmill::python

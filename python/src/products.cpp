// Multiplying by a weight.
#include <optional>

#include "fields.hpp"
#include "torch_tensors.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

using Options = Fields<bitmill_matmul_options>;

size_t workspace_for(const Weight& weight, int64_t max_m, const bitmill_matmul_options& options) {
  size_t bytes = 0;
  check(bitmill_matmul_workspace_bytes(weight.handle(), max_m, &options, &bytes));
  return bytes;
}

// The shape of the product. Rejects an x that does not suit the weight, before anything is allocated for it.
Extents product_shape(const Weight& weight, const View& x, int64_t gate) {
  const bitmill_weight_info& info = weight.info();
  const int64_t n = gate != BITMILL_GATE_NONE ? info.n / 2 : info.n;
  if (x.device != info.device) {
    bad_value("x is on " + device_name(x.device) + " and w is on " + device_name(info.device) +
              "; move one of them, as with w.to(\"" + device_name(x.device) + "\")");
  }
  require_activations(x);
  if (x.shape.empty() || x.shape.back() != info.k) {
    bad_value("x has shape " + to_text(x.shape) + " and w has shape " + to_text({n, info.k}) +
              "; pass an x whose last dimension is " + std::to_string(info.k));
  }
  Extents shape = x.shape;
  shape.back() = n;
  return shape;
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

void multiply(const Weight& weight, const View& x, const View& out, Options& options, uintptr_t stream) {
  bitmill_matmul_options& abi = options.abi;
  const Extents shape = product_shape(weight, x, abi.gate);
  const View *bias = options.view(abi.bias), *residual = options.view(abi.residual);
  require_type(&out, "out", {x.dtype, "float32"});
  require_output(&out, "out", shape);
  require_type(bias, "bias", {x.dtype});
  require_type(options.view(abi.norm_gamma), "norm's gamma", {x.dtype});
  require_type(residual, "residual", {x.dtype, "float32"});
  require_shape(residual, "residual", shape);
  require_type(options.view(abi.activation_scale), "activation_scale", {"float32"});
  bitmill_matrix two_rows{};
  if (bias != nullptr && abi.gate != BITMILL_GATE_NONE) abi.bias = &(two_rows = gated_bias(*bias, shape.back()));
  abi.stream = pointer(stream);
  run_on(x.device, bitmill_matmul, options.hold(&x, "x"), weight.handle(), options.hold(&out, "out"), &abi);
}

void matmul(const Weight& weight, const View& x, const View& out, const View* workspace, const nb::dict& given,
            uintptr_t stream) {
  Options options(given);
  if (workspace != nullptr) options.abi.workspace_bytes = workspace->raw_bytes("workspace", x.device);
  if (options.abi.workspace_bytes > 0) options.abi.workspace = pointer(workspace->address);
  multiply(weight, x, out, options, stream);
}

// This and matmul_tensors take their options as torch's operator has them, by position.
size_t workspace_bytes(const Weight& weight, int64_t max_m, int64_t activations, int64_t gate, bool norm, bool residual,
                       bool invariant) {
  const bitmill_matrix any{};
  auto options = sized<bitmill_matmul_options>();
  options.activations = activations;
  options.norm_gamma = norm ? &any : nullptr;
  options.gate = gate;
  options.residual = residual ? &any : nullptr;
  options.invariant = invariant ? 1 : 0;
  return workspace_for(weight, max_m, options);
}

const View* or_null(const std::optional<View>& view) { return view ? &*view : nullptr; }

// The product of torch tensors as a new one, or None if one of them is unusual. The first two arguments are
// TensorViews'. The last is torch.float32 for a result of that type, or else None.
nb::object matmul_tensors(const Weight& weight, const nb::dict& dtype_names, nb::handle device, nb::handle x,
                          nb::handle bias, uintptr_t workspace, int64_t workspace_bytes, uintptr_t stream,
                          int64_t activations, nb::handle activation_scale, bool fast_accumulation, nb::handle gamma,
                          double epsilon, int64_t gate, nb::handle residual, bool invariant, nb::handle float32) {
  TensorViews views(dtype_names, device, weight.info().device);
  const std::optional<View> x_view = views.view(x), bias_view = views.view(bias), scale = views.view(activation_scale);
  const std::optional<View> gamma_view = views.view(gamma), residual_view = views.view(residual);
  if (!x_view || views.saw_unusual()) return nb::none();
  View y = new_tensor(*x_view, product_shape(weight, *x_view, gate), float32);
  Options options;
  options.abi.bias = options.hold(or_null(bias_view), "bias");
  options.abi.workspace = pointer(workspace);
  options.abi.workspace_bytes = workspace_bytes;
  options.abi.activations = activations;
  options.abi.activation_scale = options.hold(or_null(scale), "activation_scale");
  options.abi.fast_accumulation = fast_accumulation ? 1 : 0;
  options.abi.norm_gamma = options.hold(or_null(gamma_view), "norm's gamma");
  options.abi.norm_epsilon = epsilon;
  options.abi.gate = gate;
  options.abi.residual = options.hold(or_null(residual_view), "residual");
  options.abi.invariant = invariant ? 1 : 0;
  multiply(weight, *x_view, y, options, stream);
  return std::move(y.owner);
}

}  // namespace

void bind_products(nb::module_& module, nb::class_<Weight>& weight_class) {
  using namespace nb::literals;
  nb::dict activations;
  activations["fp8"] = int64_t{BITMILL_ACTIVATIONS_FP8};
  activations["fp8-token"] = int64_t{BITMILL_ACTIVATIONS_FP8_PER_TOKEN};
  activations["fp8-g128"] = int64_t{BITMILL_ACTIVATIONS_FP8_PER_128};
  module.attr("ACTIVATIONS") = activations;
  nb::dict gates;
  gates["silu"] = int64_t{BITMILL_GATE_SILU};
  gates["gelu"] = int64_t{BITMILL_GATE_GELU};
  gates["gelu_tanh"] = int64_t{BITMILL_GATE_GELU_TANH};
  module.attr("GATES") = gates;
  weight_class.def("workspace_bytes", workspace_bytes)
      .def("product_shape",
           [](const Weight& weight, const View& x, int64_t gate) { return to_tuple(product_shape(weight, x, gate)); })
      .def("workspace_for", [](const Weight& weight, int64_t max_m,
                               const nb::dict& given) { return workspace_for(weight, max_m, Options(given).abi); })
      .def("matmul", matmul, "x"_a, "out"_a, "workspace"_a.none(), "options"_a, "stream"_a)
      .def("matmul_tensors", matmul_tensors, "dtype_names"_a, "device"_a, "x"_a, "bias"_a.none(), "workspace"_a,
           "workspace_bytes"_a, "stream"_a, "activations"_a, "activation_scale"_a.none(), "fast_accumulation"_a,
           "gamma"_a.none(), "epsilon"_a, "gate"_a, "residual"_a.none(), "invariant"_a, "float32"_a.none());
}

}  // namespace bitmill::python

// Multiplying by a weight.
#include <nanobind/stl/string.h>

#include <algorithm>
#include <optional>

#include "torch_tensors.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

size_t workspace_bytes(const Weight& weight, int64_t max_m, int64_t activations, int64_t gate, bool norm, bool residual,
                       bool invariant) {
  const bitmill_matrix any{};
  auto options = sized<bitmill_matmul_options>();
  options.activations = activations;
  options.norm_gamma = norm ? &any : nullptr;
  options.gate = gate;
  options.residual = residual ? &any : nullptr;
  options.invariant = invariant ? 1 : 0;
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
  const bool on_cpu = x.device == BITMILL_CPU;
  if (x.dtype != "bfloat16" && x.dtype != "float16" && !(on_cpu && x.dtype == "float32")) {
    bad_type("x has type " + x.dtype + "; convert it to " +
             (on_cpu ? "float16, bfloat16 or float32" : "float16 or bfloat16"));
  }
  if (x.shape.empty() || x.shape.back() != info.k) {
    bad_value("x has shape " + to_text(x.shape) + " and w has shape " + to_text({n, info.k}) +
              "; pass an x whose last dimension is " + std::to_string(info.k));
  }
  Extents shape = x.shape;
  shape.back() = n;
  return shape;
}

void require_type_of_x(const View& view, const char* name, const View& x) {
  if (view.dtype != x.dtype) bad_type(name + (" has type " + view.dtype) + "; pass x's type, " + x.dtype);
}

void require_like_y(const View& view, const char* name, const View& x, const Extents& shape) {
  require_type_of_x(view, name, x);
  if (view.shape != shape) bad_value(name + (" has shape " + to_text(view.shape)) + "; pass shape " + to_text(shape));
}

void require_row(const View& view, const char* name, const View& x, int64_t cols) {
  require_type_of_x(view, name, x);
  const Extents& shape = view.shape;
  if ((shape.size() == 1 || (shape.size() == 2 && shape.front() == 1)) && shape.back() == cols) return;
  bad_value(name + (" has shape " + to_text(view.shape)) + "; pass shape " + to_text({cols}));
}

bitmill_matrix gated_bias(const View& bias, const View& x, int64_t n) {
  require_type_of_x(bias, "bias", x);
  if (bias.shape != Extents{2, n} && bias.shape != Extents{2 * n}) {
    bad_value("bias has shape " + to_text(bias.shape) + "; pass the gate's and then up's, as shape " +
              to_text({2 * n}) + " or " + to_text({2, n}));
  }
  bitmill_matrix matrix = bias.matrix("bias");
  if (matrix.rows == 1)
    matrix = {matrix.data, matrix.dtype, matrix.device, 2, n, n * matrix.col_stride, matrix.col_stride};
  return matrix;
}

void check_activation_scale(const View& scale) {
  if (scale.dtype != "float32") {
    bad_type("activation_scale has type " + scale.dtype + "; convert it to float32, or pass a number");
  }
  if (std::ranges::any_of(scale.shape, [](int64_t size) { return size != 1; })) {
    bad_value("activation_scale has shape " + to_text(scale.shape) +
              "; pass one value for all of x, or leave it out for computed scales");
  }
}

void matmul_with(const Weight& weight, const View& x, const View& out, const View* bias, const View* workspace,
                 const std::string& schedule, bool dependent_launch, uintptr_t stream, int64_t activations,
                 const View* activation_scale, bool fast_accumulation, const View* gamma, double epsilon, int64_t gate,
                 const View* residual, bool invariant) {
  const Extents shape = product_shape(weight, x, gate);
  require_like_y(out, "out", x, shape);
  if (!out.writable) bad_value("out cannot be written in place; pass a writable, aligned array in native byte order");
  if (bias != nullptr && gate == BITMILL_GATE_NONE) require_row(*bias, "bias", x, shape.back());
  if (gamma != nullptr) require_row(*gamma, "norm's gamma", x, weight.info().k);
  if (residual != nullptr) require_like_y(*residual, "residual", x, shape);
  if (activation_scale != nullptr) check_activation_scale(*activation_scale);

  const bitmill_matrix x_matrix = x.matrix("x");
  const bitmill_matrix y_matrix = out.matrix("out");
  bitmill_matrix bias_matrix{};
  if (bias != nullptr)
    bias_matrix = gate != BITMILL_GATE_NONE ? gated_bias(*bias, x, shape.back()) : bias->matrix("bias");
  const OptionalMatrix scale_matrix(activation_scale, "activation_scale");
  const OptionalMatrix gamma_matrix(gamma, "norm's gamma"), residual_matrix(residual, "residual");
  auto options = sized<bitmill_matmul_options>();
  options.bias = bias != nullptr ? &bias_matrix : nullptr;
  options.stream = pointer(stream);
  options.schedule = schedule.empty() ? nullptr : schedule.c_str();
  options.no_dependent_launch = dependent_launch ? 0 : 1;
  options.activations = activations;
  options.activation_scale = scale_matrix.get();
  options.fast_accumulation = fast_accumulation ? 1 : 0;
  options.norm_gamma = gamma_matrix.get();
  options.norm_epsilon = epsilon;
  options.gate = gate;
  options.residual = residual_matrix.get();
  options.invariant = invariant ? 1 : 0;
  if (workspace != nullptr) {
    options.workspace_bytes = workspace->raw_bytes("workspace", x.device);
    if (options.workspace_bytes > 0) options.workspace = pointer(workspace->address);
  }
  // A launch is over sooner than another thread would give the GIL back.
  std::optional<nb::gil_scoped_release> without_gil;
  if (x.device == BITMILL_CPU) without_gil.emplace();
  check(bitmill_matmul(&x_matrix, weight.handle(), &y_matrix, &options));
}

// Every argument that crosses from Python takes time, so a product with no options has a shorter list.
void matmul(const Weight& weight, const View& x, const View& out, const View* bias, const View* workspace,
            const std::string& schedule, bool dependent_launch, uintptr_t stream) {
  matmul_with(weight, x, out, bias, workspace, schedule, dependent_launch, stream, BITMILL_ACTIVATIONS_AS_GIVEN,
              nullptr, false, nullptr, 0, BITMILL_GATE_NONE, nullptr, false);
}

const View* or_null(const std::optional<View>& view) { return view ? &*view : nullptr; }

// The product of torch tensors as a new one, or None if one of them is unusual. The first two arguments are
// TensorViews'.
nb::object matmul_tensors(const Weight& weight, const nb::dict& dtype_names, nb::handle device, nb::handle x,
                          nb::handle bias, uintptr_t workspace, int64_t workspace_bytes, uintptr_t stream,
                          int64_t activations, nb::handle activation_scale, bool fast_accumulation, nb::handle gamma,
                          double epsilon, int64_t gate, nb::handle residual, bool invariant) {
  TensorViews views(dtype_names, device, weight.info().device);
  const std::optional<View> x_view = views.view(x), bias_view = views.view(bias), scale = views.view(activation_scale);
  const std::optional<View> gamma_view = views.view(gamma), residual_view = views.view(residual);
  if (!x_view || views.saw_unusual()) return nb::none();
  View y = new_tensor(*x_view, product_shape(weight, *x_view, gate));
  std::optional<View> scratch;
  if (workspace_bytes > 0) scratch = View{{}, workspace, "uint8", y.device, {workspace_bytes}, {1}, true};
  matmul_with(weight, *x_view, y, or_null(bias_view), or_null(scratch), "", true, stream, activations, or_null(scale),
              fast_accumulation, or_null(gamma_view), epsilon, gate, or_null(residual_view), invariant);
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
      .def("matmul", matmul, "x"_a, "out"_a, "bias"_a.none(), "workspace"_a.none(), "schedule"_a, "dependent_launch"_a,
           "stream"_a)
      .def("matmul_tensors", matmul_tensors, "dtype_names"_a, "device"_a, "x"_a, "bias"_a.none(), "workspace"_a,
           "workspace_bytes"_a, "stream"_a, "activations"_a, "activation_scale"_a.none(), "fast_accumulation"_a,
           "gamma"_a.none(), "epsilon"_a, "gate"_a, "residual"_a.none(), "invariant"_a)
      .def("matmul_with", matmul_with, "x"_a, "out"_a, "bias"_a.none(), "workspace"_a.none(), "schedule"_a,
           "dependent_launch"_a, "stream"_a, "activations"_a, "activation_scale"_a.none(), "fast_accumulation"_a,
           "gamma"_a.none(), "epsilon"_a, "gate"_a, "residual"_a.none(), "invariant"_a);
}

}  // namespace bitmill::python

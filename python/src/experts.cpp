// A mixture of experts.
#include <bitmill/experts.h>

#include "fields.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

using Options = Fields<bitmill_moe_options>;

// Over packed bytes that the caller keeps alive during each use.
class Experts {
 public:
  Experts(const Spec& up, const Spec& down, const View& up_bytes, const View& down_bytes, int64_t activation,
          double limit)
      : device_(up_bytes.device), n_(down.n) {
    const bitmill_weight_spec up_spec = up.to_abi(), down_spec = down.to_abi();
    auto spec = sized<bitmill_experts_spec>();
    spec.count = up_bytes.shape.at(0);
    spec.up = &up_spec;
    spec.down = &down_spec;
    spec.activation = activation;
    spec.limit = limit;
    bitmill_experts* made = nullptr;
    run_without_gil(bitmill_experts_create, &spec, device_, pointer(up_bytes.address),
                    up_bytes.raw_bytes("up_bytes", device_), pointer(down_bytes.address),
                    down_bytes.raw_bytes("down_bytes", device_), &made);
    handle_.reset(made);
  }

  [[nodiscard]] int32_t device() const { return device_; }

  [[nodiscard]] size_t workspace_for(int64_t max_m, int64_t top_k) const {
    size_t bytes = 0;
    check(bitmill_moe_workspace_bytes(handle_.get(), max_m, top_k, &bytes));
    return bytes;
  }

  // Rejects an x of a type that no result can have.
  [[nodiscard]] Extents result_shape(const View& x) const {
    require_activations(x);
    return x.with_columns("x", n_);
  }

  [[nodiscard]] size_t needed_workspace(const View& x, const View& ids) const {
    return device_ == BITMILL_CPU ? 0 : workspace_for(x.matrix("x").rows, ids.shape.empty() ? 1 : ids.shape.back());
  }

  // `out` has the result's shape.
  void run(const View& x, const View& ids, const View& weights, const View& out, Options& options,
           uintptr_t stream) const {
    bitmill_moe_options& abi = options.abi;
    require_type(&ids, "ids", {"int32", "int64"});
    require_shape(&ids, "ids", x.with_columns("x", ids.shape.empty() ? 1 : ids.shape.back()));
    require_type(&weights, "weights", {x.dtype, "float32"});
    require_shape(&weights, "weights", ids.shape);
    require_type(options.view(abi.up_bias), "up_bias", {x.dtype});
    require_type(options.view(abi.down_bias), "down_bias", {x.dtype});
    require_type(options.view(abi.expert_map), "expert_map", {"int32"});
    require_type(options.view(abi.residual), "residual", {x.dtype, "float32"});
    require_shape(options.view(abi.residual), "residual", out.shape);
    bitmill_matrix chosen = ids.untyped_matrix("ids");  // everywhere else int64 is too wide
    chosen.dtype = ids.dtype == "int64" ? bitmill_dtype{BITMILL_I64} : bitmill_dtype{BITMILL_I32};
    abi.stream = pointer(stream);
    run_on(x.device, bitmill_moe, options.hold(&x, "x"), handle_.get(), &chosen, options.hold(&weights, "weights"),
           options.hold(&out, "out"), &abi);
  }

 private:
  int32_t device_;
  int64_t n_;
  std::unique_ptr<bitmill_experts, decltype(&bitmill_experts_destroy)> handle_{nullptr, bitmill_experts_destroy};
};

void moe(const Experts& experts, const View& x, const View& ids, const View& weights, const View& out,
         const View* workspace, const nb::dict& given, uintptr_t stream) {
  Options options(given);
  require_output(&out, "out", experts.result_shape(x));
  require_type(&out, "out", {x.dtype, "float32"});
  if (workspace != nullptr) options.abi.workspace_bytes = workspace->raw_bytes("workspace", experts.device());
  if (options.abi.workspace_bytes > 0) options.abi.workspace = pointer(workspace->address);
  experts.run(x, ids, weights, out, options, stream);
}

// The result for torch tensors as a new one. `float32` is torch.float32 for a result of that type, or else None.
nb::object moe_tensors(const Experts& experts, nb::handle device, nb::handle x_tensor, nb::handle ids_tensor,
                       nb::handle weights, const nb::dict& given, nb::handle float32, uintptr_t stream,
                       const TorchHelpers& helpers) {
  const auto& [dtype_names, operand, allocate, release] = helpers;
  TensorViews tensors(device, experts.device(), dtype_names, operand);
  const View &x = tensors.view(x_tensor, "x"), &ids = tensors.view(ids_tensor, "ids");
  Options options(given, &tensors);
  View y = new_tensor(x, experts.result_shape(x), float32);
  with_torch_workspace(options.abi, experts.needed_workspace(x, ids), experts.device(), stream, helpers,
                       [&] { experts.run(x, ids, tensors.view(weights, "weights"), y, options, stream); });
  return std::move(y.owner);
}

}  // namespace

void bind_experts(nb::module_& module) {
  using namespace nb::literals;
  nb::dict activations;
  activations["silu"] = int64_t{BITMILL_ACTIVATION_SILU};
  activations["gelu"] = int64_t{BITMILL_ACTIVATION_GELU};
  activations["gelu_tanh"] = int64_t{BITMILL_ACTIVATION_GELU_TANH};
  activations["relu2"] = int64_t{BITMILL_ACTIVATION_RELU2};
  activations["gpt_oss"] = int64_t{BITMILL_ACTIVATION_GPT_OSS};
  module.attr("EXPERT_ACTIVATIONS") = activations;
  nb::class_<Experts>(module, "Experts")
      .def(nb::init<const Spec&, const Spec&, const View&, const View&, int64_t, double>())
      .def_prop_ro("device", &Experts::device)
      .def("workspace_for", &Experts::workspace_for)
      .def("needed_workspace", &Experts::needed_workspace)
      .def("result_shape", [](const Experts& experts, const View& x) { return to_tuple(experts.result_shape(x)); })
      .def("moe", moe, "x"_a, "ids"_a, "weights"_a, "out"_a, "workspace"_a.none(), "options"_a, "stream"_a)
      .def("moe_tensors", moe_tensors, "device"_a, "x"_a, "ids"_a, "weights"_a, "options"_a, "float32"_a.none(),
           "stream"_a, "helpers"_a);
}

}  // namespace bitmill::python

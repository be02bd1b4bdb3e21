// A mixture of experts.
#include <bitmill/experts.h>
#include <nanobind/stl/optional.h>

#include "fields.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

// A router's weight and its other fields.
using GivenRouter = std::optional<std::tuple<const Weight*, nb::dict>>;

// A call's options, with the router that they point to.
struct Options : Fields<bitmill_moe_options> {
  Options(const nb::dict& given, const GivenRouter& given_router, TensorViews* tensors = nullptr)
      : Fields(given, tensors) {
    if (!given_router) return;
    router.emplace(std::get<nb::dict>(*given_router), tensors);
    router->abi.weight = std::get<const Weight*>(*given_router)->handle();
    abi.router = &router->abi;
  }

  std::optional<Fields<bitmill_router>> router;
};

int64_t top_k_of(const View* ids) { return ids == nullptr || ids->shape.empty() ? 1 : ids->shape.back(); }

// What the ABI cannot check of the ids and weights. A router writes them, and either may then be null.
void check_choices(const View& x, const View* ids, const View* weights, const bitmill_router* router) {
  if (router != nullptr) {
    if (ids == nullptr && weights == nullptr) return;
    const Extents shape = x.with_columns("x", router->top_k);
    require_type(ids, "out_ids", {"int32"});
    require_output(ids, "out_ids", shape);
    require_type(weights, "out_weights", {"float32"});
    require_output(weights, "out_weights", shape);
    return;
  }
  if (ids != nullptr && ids->shape.size() != x.shape.size()) {
    bad_value("ids has shape " + to_text(ids->shape) + " and x has shape " + to_text(x.shape) +
              "; give ids x's leading dimensions, and then top_k");
  }
  const Extents shape = x.with_columns("x", top_k_of(ids));
  require_type(ids, "ids", {"int32", "int64"});
  require_shape(ids, "ids", shape);
  require_type(weights, "weights", {x.dtype, "float32"});
  require_shape(weights, "weights", shape);
}

void check_options(const View& x, const View& out, const Options& options) {
  const bitmill_moe_options& abi = options.abi;
  require_type(options.view(abi.up_bias), "the experts' up_bias", {x.dtype});
  require_type(options.view(abi.down_bias), "the experts' down_bias", {x.dtype});
  require_type(options.view(abi.expert_map), "expert_map", {"int32"});
  require_type(options.view(abi.norm_gamma), "norm's gamma", {x.dtype});
  require_type(options.view(abi.residual), "residual", {x.dtype, "float32"});
  require_shape(options.view(abi.residual), "residual", out.shape);
  if (!options.router) return;
  require_type(options.router->view(abi.router->bias), "the router's bias", {x.dtype});
  require_type(options.router->view(abi.router->choice_bias), "choice_bias", {"float32"});
}

// Over packed bytes that the caller keeps alive during each use.
class Experts {
 public:
  Experts(const Spec& up, const Spec& down, const View& up_bytes, const View& down_bytes, const nb::dict& given)
      : device_(up_bytes.device), n_(down.n) {
    const bitmill_weight_spec up_spec = up.to_abi(), down_spec = down.to_abi();
    bitmill_experts_spec spec = Fields<bitmill_experts_spec>(given).abi;
    spec.up = &up_spec;
    spec.down = &down_spec;
    bitmill_experts* made = nullptr;
    run_without_gil(bitmill_experts_create, &spec, device_, pointer(up_bytes.address),
                    up_bytes.raw_bytes("up_bytes", device_), pointer(down_bytes.address),
                    down_bytes.raw_bytes("down_bytes", device_), &made);
    handle_.reset(made);
  }

  [[nodiscard]] int32_t device() const { return device_; }

  [[nodiscard]] size_t workspace_for(int64_t max_m, int64_t top_k, const Options& options) const {
    size_t bytes = 0;
    check(bitmill_moe_workspace_bytes(handle_.get(), max_m, top_k, &options.abi, &bytes));
    return bytes;
  }

  // Rejects an x of a type that no result can have.
  [[nodiscard]] Extents result_shape(const View& x) const {
    require_activations(x);
    return x.with_columns("x", n_);
  }

  // 0 for a call that the library will refuse for x's device.
  [[nodiscard]] size_t needed_workspace(const View& x, const View* ids, const Options& options) const {
    if (device_ == BITMILL_CPU || x.device != device_) return 0;
    return workspace_for(x.matrix("x").rows, top_k_of(ids), options);
  }

  // The operands have been checked.
  void run(const View& x, const View* ids, const View* weights, const View& out, Options& options,
           uintptr_t stream) const {
    bitmill_matrix chosen{};
    if (ids != nullptr) {
      chosen = ids->untyped_matrix("ids");  // everywhere else int64 is too wide
      chosen.dtype = ids->dtype == "int64" ? bitmill_dtype{BITMILL_I64} : bitmill_dtype{BITMILL_I32};
    }
    options.abi.stream = pointer(stream);
    run_on(x.device, bitmill_moe, options.hold(&x, "x"), handle_.get(), ids != nullptr ? &chosen : nullptr,
           options.hold(weights, "weights"), options.hold(&out, "out"), &options.abi);
  }

 private:
  int32_t device_;
  int64_t n_;
  std::unique_ptr<bitmill_experts, decltype(&bitmill_experts_destroy)> handle_{nullptr, bitmill_experts_destroy};
};

// `workspace` is a View, or a function that makes one of a size.
void moe(const Experts& experts, const View& x, const View* ids, const View* weights, const View& out,
         nb::object workspace, const nb::dict& given, const GivenRouter& router, uintptr_t stream) {
  Options options(given, router);
  require_output(&out, "out", experts.result_shape(x));
  require_type(&out, "out", {x.dtype, "float32"});
  check_choices(x, ids, weights, options.abi.router);
  check_options(x, out, options);
  if (!nb::isinstance<View>(workspace)) {
    const size_t bytes = experts.needed_workspace(x, ids, options);
    workspace = bytes > 0 ? workspace(bytes) : nb::none();
  }
  if (const auto* scratch = nb::cast<const View*>(workspace)) {
    options.abi.workspace_bytes = scratch->raw_bytes("workspace", experts.device());
    if (options.abi.workspace_bytes > 0) options.abi.workspace = pointer(scratch->address);
  }
  experts.run(x, ids, weights, out, options, stream);
}

// The result for torch tensors as a new one. `float32` is torch.float32 for a result of that type, or else None.
nb::object moe_tensors(const Experts& experts, nb::handle device, nb::handle x_tensor, nb::handle ids_tensor,
                       nb::handle weights_tensor, const nb::dict& given, const GivenRouter& router, nb::handle float32,
                       uintptr_t stream, const TorchHelpers& helpers) {
  const auto& [dtype_names, operand, allocate, release] = helpers;
  TensorViews tensors(device, experts.device(), dtype_names, operand);
  const View& x = tensors.view(x_tensor, "x");
  const View* ids = router ? nullptr : &tensors.view(ids_tensor, "ids");
  const View* weights = router ? nullptr : &tensors.view(weights_tensor, "weights");
  Options options(given, router, &tensors);
  View y = new_tensor(x, experts.result_shape(x), float32);
  check_choices(x, ids, weights, options.abi.router);
  check_options(x, y, options);
  with_torch_workspace(options.abi, experts.needed_workspace(x, ids, options), experts.device(), stream, helpers,
                       [&] { experts.run(x, ids, weights, y, options, stream); });
  return std::move(y.owner);
}

}  // namespace

void bind_experts(nb::module_& module) {
  using namespace nb::literals;
  nb::dict scorings;
  scorings["softmax"] = int64_t{BITMILL_SCORING_SOFTMAX};
  scorings["sigmoid"] = int64_t{BITMILL_SCORING_SIGMOID};
  module.attr("SCORINGS") = scorings;
  nb::class_<Experts>(module, "Experts")
      .def(nb::init<const Spec&, const Spec&, const View&, const View&, const nb::dict&>())
      .def_prop_ro("device", &Experts::device)
      .def(
          "workspace_for",
          [](const Experts& experts, int64_t max_m, int64_t top_k, const nb::dict& given, const GivenRouter& router) {
            return experts.workspace_for(max_m, top_k, Options(given, router));
          },
          "max_m"_a, "top_k"_a, "options"_a, "router"_a.none())
      .def("result_shape", [](const Experts& experts, const View& x) { return to_tuple(experts.result_shape(x)); })
      .def("moe", moe, "x"_a, "ids"_a.none(), "weights"_a.none(), "out"_a, "workspace"_a, "options"_a,
           "router"_a.none(), "stream"_a)
      .def("moe_tensors", moe_tensors, "device"_a, "x"_a, "ids"_a.none(), "weights"_a.none(), "options"_a,
           "router"_a.none(), "float32"_a.none(), "stream"_a, "helpers"_a);
}

}  // namespace bitmill::python

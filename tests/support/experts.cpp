#include "support/experts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "support/numbers.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

// A value, and how far from it a right result may lie.
struct Bounded {
  double value = 0, error = 0;
};

double last_place(bitmill_dtype dtype, double magnitude) {
  if (dtype == BITMILL_F16) return std::max(magnitude * 0x1p-11, 0x1p-25);
  return magnitude * (dtype == BITMILL_BF16 ? 0x1p-8 : kRoundoff);
}

// A tensor core cuts each addend to 24 bits, and a fractional zero point makes a term two larger ones. A weight may be
// rounded to the type `rounding`, from a value that is itself slightly off.
Bounded dot(const Values& weight, int64_t row, const std::vector<Bounded>& x, double factor, double bias,
            bitmill_dtype rounding) {
  Bounded sum;
  double magnitude = 0;
  for (int64_t col = 0; col < weight.cols; ++col) {
    const double w = weight(row, col) * factor;
    sum = {sum.value + w * x[col].value, sum.error + std::abs(w) * x[col].error};
    if (rounding != BITMILL_F32)
      sum.error += 1.25 * last_place(rounding, 1) * std::abs(w) * (std::abs(x[col].value) + x[col].error);
    magnitude += std::abs(w * x[col].value);
  }
  return {sum.value + bias,
          sum.error + (magnitude + std::abs(bias)) * static_cast<double>(weight.cols + 64) * 4 * kRoundoff};
}

double activated(const Mixture& mixture, double gate, double up) {
  if (mixture.limit > 0) {
    gate = std::min(gate, mixture.limit);
    up = std::clamp(up, -mixture.limit, mixture.limit);
  }
  switch (mixture.activation) {
    case BITMILL_GATE_GELU:
      return gate / 2 * std::erfc(-gate / std::numbers::sqrt2) * up;
    case BITMILL_GATE_GELU_TANH:
      return gate / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (gate + 0.044715 * gate * gate * gate))) * up;
    case BITMILL_GATE_RELU2:
      return std::pow(std::max(gate, 0.0), 2) * up;
    case BITMILL_GATE_GPT_OSS:
      return gate / (1 + std::exp(-1.702 * gate)) * (up + 1);
    default:
      return gate / (1 + std::exp(-gate)) * up;
  }
}

// Over so short a range the function is as good as linear, so the corners are the worst.
Bounded activate(const Mixture& mixture, const Bounded& gate, const Bounded& up, bitmill_dtype dtype) {
  Bounded result{activated(mixture, gate.value, up.value)};
  for (const int corner : {0, 1, 2, 3}) {
    const double there = activated(mixture, gate.value + (corner < 2 ? gate.error : -gate.error),
                                   up.value + (corner % 2 == 0 ? up.error : -up.error));
    result.error = std::max(result.error, 2 * std::abs(there - result.value));
  }
  result.error += last_place(dtype, std::abs(result.value) + result.error) + std::abs(result.value) * 0x1p-16;
  return result;
}

double bias_at(const Values& bias, int64_t expert, int64_t row) { return bias.empty() ? 0 : bias(expert, row); }

void add_expert(std::vector<Bounded>& sums, const Mixture& mixture, const MoeInputs& inputs, int64_t token,
                int64_t expert, double weight, double scale, const std::array<bitmill_dtype, 2>& roundings) {
  const Values &up = mixture.up.values[expert], &down = mixture.down.values[expert];
  std::vector<Bounded> x(up.cols), inner(down.cols);
  for (int64_t col = 0; col < up.cols; ++col) x[col].value = inputs.x(token, col);
  const auto side = [&](int64_t row) {
    return dot(up, row, x, inputs.weights_on_input ? weight : 1, bias_at(inputs.up_bias, expert, row), roundings[0]);
  };
  for (int64_t i = 0; i < down.cols; ++i) {
    inner[i] = up.rows == down.cols ? activate(mixture, side(i), {1}, inputs.dtype)
                                    : activate(mixture, side(2 * i), side(2 * i + 1), inputs.dtype);
  }
  const double factor = scale * (inputs.weights_on_input ? 1 : weight);
  for (int64_t row = 0; row < down.rows; ++row) {
    const Bounded term = dot(down, row, inner, factor, factor * bias_at(inputs.down_bias, expert, row), roundings[1]);
    const bool is_narrowed =
        mixture.device != BITMILL_CPU && inputs.x.rows > 16 && inputs.y_dtype() == BITMILL_BF16 && !inputs.invariant;
    const double narrowing = is_narrowed ? last_place(BITMILL_BF16, std::abs(term.value) + term.error) : 0;
    sums[row] = {sums[row].value + term.value, sums[row].error + term.error + narrowing};
  }
}

// The types to which the two products may round their weights.
std::array<bitmill_dtype, 2> roundings_of(const Mixture& mixture, const MoeInputs& inputs) {
  std::vector<bitmill_dtype> types;
  if (mixture.device == BITMILL_CPU) return {BITMILL_F32, BITMILL_F32};
  for (const bitmill_step& step : moe_launches(mixture, inputs)) {
    const std::string_view kernel = step.kernel;
    if (kernel.starts_with("grouped"))
      types.push_back(kernel.starts_with("grouped-wgmma") ? inputs.dtype : bitmill_dtype{BITMILL_F32});
  }
  return {types.at(0), types.at(1)};
}

// Its workspace is not set yet.
bitmill_moe_options options_of(const MoeCall& call, const MoeInputs& in) {
  auto options = sized<bitmill_moe_options>();
  options.up_bias = call.up_bias.optional();
  options.down_bias = call.down_bias.optional();
  options.expert_map = call.map.optional();
  options.weights_on_input = in.weights_on_input ? 1 : 0;
  options.residual = in.residual_is_y ? call.y.matrix() : call.residual.optional();
  options.invariant = in.invariant ? 1 : 0;
  options.up_schedule = call.up_schedule.c_str();
  options.down_schedule = call.down_schedule.c_str();
  options.routed_scale = in.routed_scale;
  options.activations = in.activations;
  options.router = in.router;
  options.norm_gamma = call.gamma.optional();
  return options;
}

// Each id as its two words, the low one first.
Values as_words(const Values& ids) {
  return make_grid(ids.rows, 2 * ids.cols, [&](int64_t row, int64_t col) {
    return static_cast<int32_t>(static_cast<int64_t>(ids(row, col / 2)) >> (col % 2 * 32));
  });
}

}  // namespace

Stack::Stack(int device, Format format, bitmill_weight_spec spec, int64_t count,
             const std::function<void(int64_t, const Weight&)>& fill)
    : format_(std::move(format)), spec_(spec), each_(weight_bytes(spec)), memory_(device, count * each_) {
  for (int64_t expert = 0; expert < count; ++expert) {
    const Weight weight(device, spec, data() + expert * each_, each_);
    fill(expert, weight);
    values.push_back(weight.dequantize());
  }
}

bitmill_weight_spec Stack::spec() const {
  bitmill_weight_spec spec = spec_;
  spec.format = format_.name.c_str();
  return spec;
}

Stack random_stack(int device, const Format& format, int64_t count, int64_t n, int64_t k, Random& random,
                   int64_t stored_k) {
  bitmill_weight_spec spec = format.spec(n, k);
  spec.gathered_k = stored_k;
  return {device, format, spec, count, [&](int64_t /*expert*/, const Weight& weight) {
            const Quantized stored = random_weight(format, n, std::max(k, stored_k), random);
            if (stored_k == 0) return weight.pack(stored);
            const Weight gathered = gathered_weight(device, stored, random_map(k, stored_k, random), k);
            check(bitmill_weight_copy(weight.get(), gathered.get(), nullptr));
          }};
}

bitmill_experts_spec Mixture::spec() const {
  return {sizeof(bitmill_experts_spec), std::ssize(up.values), nullptr, nullptr, activation, limit, shared};
}

Experts Mixture::create() const {
  const bitmill_weight_spec up_spec = up.spec(), down_spec = down.spec();
  bitmill_experts_spec whole = spec();
  whole.up = &up_spec;
  whole.down = &down_spec;
  return {whole, device, up.data(), up.bytes(), down.data(), down.bytes()};
}

MoeCall::MoeCall(const Mixture& mixture, const MoeInputs& in)
    : experts(mixture.create()),
      x(mixture.device, in.dtype, in.x, in.placement),
      ids(mixture.device, BITMILL_I32, in.wide_ids ? as_words(in.ids) : in.ids,
          in.wide_ids ? Placement{} : in.placement),
      weights(mixture.device, in.f32_weights ? bitmill_dtype{BITMILL_F32} : in.dtype, in.weights, in.placement),
      up_bias(mixture.device, in.dtype, in.up_bias, in.placement),
      down_bias(mixture.device, in.dtype, in.down_bias, in.placement),
      map(mixture.device, BITMILL_I32, in.map, in.placement),
      residual(mixture.device, in.dtype, in.residual, in.placement),
      gamma(mixture.device, in.dtype, in.gamma, in.placement),
      y(mixture.device, in.y_dtype(), in.x.rows, mixture.down.spec().n, in.placement),
      ids_view(in.wide_ids ? matrix(ids.matrix()->data, BITMILL_I64, in.ids.rows, in.ids.cols, mixture.device)
                           : *ids.matrix()),
      up_schedule(in.up_schedule),
      down_schedule(in.down_schedule),
      options(options_of(*this, in)),
      workspace(mixture.device, BITMILL_U8, 1,
                static_cast<int64_t>(experts.workspace_bytes(in.x.rows, in.ids.cols, options))) {
  options.workspace = workspace.matrix()->data;
  options.workspace_bytes = workspace.matrix()->cols;
  if (in.residual_is_y) y.write(in.residual);
}

std::vector<bitmill_step> moe_launches(const Mixture& mixture, const MoeInputs& inputs) {
  const bitmill_weight_spec up_spec = mixture.up.spec(), down_spec = mixture.down.spec();
  const std::string device = "cuda:" + std::to_string(mixture.device);
  auto up = sized<bitmill_problem>();
  up.m = inputs.x.rows;
  up.dtype = inputs.dtype;
  up.device = device.c_str();
  up.activations = inputs.activations;
  up.invariant = inputs.invariant ? 1 : 0;
  up.experts = mixture.spec().count;
  up.shared = mixture.shared;
  up.top_k = inputs.ids.cols;
  up.mapped_ids = inputs.map.cols;
  bitmill_problem down = up;
  std::tie(up.operation, up.weight, up.schedule) =
      std::tuple(BITMILL_OPERATION_EXPERTS_UP, &up_spec, inputs.up_schedule.c_str());
  std::tie(down.operation, down.weight, down.schedule) =
      std::tuple(BITMILL_OPERATION_EXPERTS_DOWN, &down_spec, inputs.down_schedule.c_str());
  return explain_steps(up, down);
}

Values run_moe(const Mixture& mixture, const MoeInputs& inputs) {
  const MoeCall call(mixture, inputs);
  check(call.run());
  static_cast<void>(call.workspace.read());  // for its guard bytes
  return call.y.read();
}

Reference moe_reference(const Mixture& mixture, const MoeInputs& inputs) {
  const Values zeros(inputs.x.rows, mixture.down.spec().n);
  Reference reference{zeros, zeros, zeros};
  const std::array<bitmill_dtype, 2> roundings = roundings_of(mixture, inputs);
  const int64_t routed = std::ssize(mixture.up.values) - mixture.shared;
  const double scale = inputs.routed_scale != 0 ? inputs.routed_scale : 1;
  for (int64_t token = 0; token < zeros.rows; ++token) {
    std::vector<Bounded> sums(zeros.cols);
    for (int64_t j = 0; j < inputs.ids.cols; ++j) {
      auto id = static_cast<int64_t>(inputs.ids(token, j));
      if (!inputs.map.empty()) id = id >= 0 && id < inputs.map.cols ? static_cast<int64_t>(inputs.map(0, id)) : -1;
      if (id >= 0 && id < routed)
        add_expert(sums, mixture, inputs, token, id, inputs.weights(token, j), scale, roundings);
    }
    for (int64_t i = 0; i < mixture.shared; ++i) add_expert(sums, mixture, inputs, token, routed + i, 1, 1, roundings);
    for (int64_t col = 0; col < zeros.cols; ++col) {
      const double exact = sums[col].value + bias_at(inputs.residual, token, col);
      const double error = sums[col].error + 2 * kRoundoff * std::abs(exact);
      reference.exact(token, col) = exact;
      reference.least(token, col) = rounded(inputs.y_dtype(), exact - error);
      reference.most(token, col) = rounded(inputs.y_dtype(), exact + error);
    }
  }
  return reference;
}

}  // namespace bitmill::tests

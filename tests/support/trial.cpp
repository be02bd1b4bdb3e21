#include "support/trial.hpp"

#include <utility>

#include "support/numbers.hpp"
#include "support/status.hpp"

namespace bitmill::tests {

Product::Product(const Weight& weight, const Inputs& inputs, Call call)
    : weight_(weight),
      call_(std::move(call)),
      x_(weight.info().device, inputs.dtype, inputs.x, call_.x),
      bias_(weight.info().device, inputs.dtype, inputs.bias, call_.bias),
      y_(weight.info().device, inputs.y_dtype(), inputs.x.rows, weight.info().n / (inputs.gate != 0 ? 2 : 1), call_.y),
      workspace_(weight.info().device, BITMILL_U8, 1, static_cast<int64_t>(call_.workspace_bytes)),
      activation_scale_(weight.info().device, BITMILL_F32, call_.activation_scale),
      gamma_(weight.info().device, inputs.dtype, inputs.gamma, call_.gamma),
      residual_(weight.info().device, inputs.f32_residual ? BITMILL_F32 : inputs.dtype, inputs.residual,
                call_.residual),
      epsilon_(inputs.epsilon),
      gate_limit_(inputs.gate_limit),
      gate_(inputs.gate) {}

bitmill_matmul_options Product::options(void* stream) const {
  return {.size = sizeof(bitmill_matmul_options),
          .bias = bias_.optional(),
          .stream = stream,
          .workspace = workspace_.matrix()->data,
          .workspace_bytes = call_.workspace_bytes,
          .schedule = call_.schedule.empty() ? nullptr : call_.schedule.c_str(),
          .no_dependent_launch = call_.no_dependent_launch ? 1 : 0,
          .activations = call_.activations,
          .activation_scale = activation_scale_.optional(),
          .fast_accumulation = call_.fast_accumulation ? 1 : 0,
          .norm_gamma = gamma_.optional(),
          .norm_epsilon = epsilon_,
          .gate = gate_,
          .residual = residual_.optional(),
          .invariant = call_.invariant ? 1 : 0,
          .gate_limit = gate_limit_,
          .unaligned = 0};
}

void Product::launch(void* stream) const {
  const bitmill_matmul_options given = options(stream);
  check(bitmill_matmul(x_.matrix(), weight_.get(), y_.matrix(), &given));
}

Values Product::result(void* stream) const {
  static_cast<void>(workspace_.read(stream));  // for its guards
  return y_.read(stream);
}

Values multiply(const Weight& weight, const Inputs& inputs, const Call& call) {
  const Product product(weight, inputs, call);
  product.launch();
  return product.result();
}

testing::AssertionResult is_right(const Values& y, const Quantized& weight, const Inputs& inputs, int device,
                                  const std::string& schedule) {
  const Reference reference = reference_product(weight, inputs);
  testing::AssertionResult verdict = within_bound(y, reference);
  if (verdict || !may_run_wgmma(device, inputs.x.rows, schedule)) return verdict;
  return within_either(y, reference, wgmma_reference_product(weight, inputs));
}

Trial::Trial(int device, const Quantized& weight, Inputs inputs)
    : format_(weight.format),
      weight_(device, weight),
      inputs_(std::move(inputs)),
      reference_(reference_product(weight, inputs_)),
      wgmma_reference_(std::async(std::launch::deferred, wgmma_reference_product, weight, inputs_)) {}

Trial::Trial(int device, const Quantized& weight, int64_t m, bitmill_dtype dtype, Random& random)
    : Trial(device, weight,
            {dtype, random_values(dtype, m, weight.k(), random), random_values(dtype, 1, weight.n(), random)}) {}

Trial::Trial(int device, const Format& format, const Shape& shape, bitmill_dtype dtype, Random random)
    : Trial(device, random_weight(format, shape.n, shape.k, random), shape.m,
            device == BITMILL_CPU ? dtype : format.x_dtype(dtype), random) {}

std::vector<bitmill_plan> Trial::plans(const std::string& schedule) const {
  const bitmill_weight_info info = weight_.info();
  return plans_for(
      {format_, {inputs_.x.rows, info.n, info.k}, "cuda:" + std::to_string(info.device), schedule, inputs_.dtype});
}

testing::AssertionResult Trial::admits(const Values& y, const std::string& schedule) const {
  testing::AssertionResult verdict = within_bound(y, reference_);
  if (verdict || !may_run_wgmma(weight_.info().device, inputs_.x.rows, schedule)) return verdict;
  return within_either(y, reference_, wgmma_reference_.get());
}

testing::AssertionResult Trial::passes(const Call& call, int runs) const {
  testing::AssertionResult verdict = testing::AssertionSuccess();
  try {
    const Values first = run(call);
    verdict = admits(first, call.schedule);
    for (int again = 1; verdict && again < runs; ++again)
      verdict = same_bits(run(call), first) << " as in the first run";
  } catch (const std::runtime_error& error) {
    verdict = testing::AssertionFailure() << error.what();
  }
  if (verdict) return verdict;
  return verdict << "\nfor " << format_ << ", M=" << inputs_.x.rows << " N=" << reference_.exact.cols
                 << " K=" << inputs_.x.cols << ", " << name_of(inputs_.dtype) << ", schedule \"" << call.schedule
                 << "\", workspace " << call.workspace_bytes;
}

}  // namespace bitmill::tests

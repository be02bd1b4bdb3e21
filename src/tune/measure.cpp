#include "tune/measure.hpp"

#include <utility>
#include <vector>

#include "cuda/gpu.hpp"
#include "ops/product.hpp"
#include "tune/rounds.hpp"

namespace bitmill::tune {

Measurement::Measurement(std::vector<const ops::Weight*> weights, bool reads)
    : weights_(std::move(weights)),
      device_(weights_.front()->device),
      reads_(reads),
      timer_(device_ == BITMILL_CPU ? make_cpu_timer() : gpu::make_timer(device_)) {
  for (const ops::Weight* weight : weights_) bytes_ += weight->size();
}

// The products' copies make up the cold bytes between them.
Copies Measurement::copies_of(const bitmill_matrix& bytes, size_t product, size_t least_bytes) {
  const double share = static_cast<double>(weights_[product]->size()) / static_cast<double>(bytes_);
  return {bytes, device_, static_cast<size_t>(share * static_cast<double>(timer_->cold_bytes())), least_bytes,
          stream()};
}

Workload& Measurement::workload_of(size_t product, const plan::Problem& problem) {
  const std::pair key(product, problem.operation);
  if (const auto known = workloads_.find(key); known != workloads_.end()) return known->second;
  const bool is_packed = problem.operation == plan::Operation::matmul;
  const Buffer random = is_packed ? Buffer() : random_factor(problem);
  const bitmill_matrix bytes = is_packed ? weights_[product]->bytes() : random.bytes();
  const size_t least_bytes = is_packed && reads_ && product == 0 ? timer_->long_stream_bytes() : 0;
  return workloads_.try_emplace(key, copies_of(bytes, product, least_bytes), device_, stream()).first->second;
}

Call Measurement::dense_call(size_t product, const plan::Problem& problem) {
  const plan::Operands on = workload_of(product, problem).tensors_for(problem).operands(problem, nullptr);
  const DenseProduct multiply = timer_->dense_product(on.x, on.y);
  const std::pair key(product, problem.dtype);
  if (!dense_.contains(key)) {
    const Buffer values = random_values(device_, problem.dtype, on.y.cols * on.x.cols, 0, stream());
    dense_.emplace(key, copies_of(values.bytes(), product));
  }
  return [multiply, &copies = dense_.at(key)](int64_t copy) { multiply(copies.at(copy)); };
}

Call Measurement::mixture_call(const Arm& arm) {
  const plan::Problem &up = arm.products[0], &down = arm.products[1];
  const std::array key = {up.experts.routed, up.experts.shared, up.experts.known, up.experts.top_k};
  MixtureWorkload& workload =
      mixtures_.try_emplace(key, up, weights_[0]->bytes(), weights_[1]->bytes(), device_, *timer_).first->second;
  if (device_ != BITMILL_CPU) {
    for (const plan::Problem& problem : arm.products) ops::load_kernels(device_, problem.operation, problem.layout());
    if (!workload.is_right(up, down)) {
      fail(BITMILL_INTERNAL_ERROR, "the experts' result at M = ", up.m, " differs from the CPU's; please report this");
    }
  }
  return workload.call_of(up, down, arm.pdl);
}

void Measurement::add(const Arm& arm) {
  if (arm.kind == BITMILL_ARM_MOE) {
    timer_->add_chain(mixture_call(arm), arm.chain_us);
    shares_.push_back(1);
    return;
  }
  if (arm.kind == BITMILL_ARM_READ) {
    const Copies& copies = workload_of(0, arm.products.front()).factor();
    timer_->add_chain([this, &copies](int64_t /*copy*/) { timer_->read(copies.at(0), copies.size()); }, arm.chain_us);
    shares_.push_back(static_cast<double>(bytes_) / static_cast<double>(copies.size()));
    return;
  }
  std::vector<Call> calls;
  for (const plan::Problem& problem : arm.products) {
    const size_t product = calls.size();
    calls.push_back(arm.kind == BITMILL_ARM_DENSE ? dense_call(product, problem)
                                                  : workload_of(product, problem).call_of(problem, arm.pdl));
  }
  timer_->add_chain(in_order(std::move(calls)), arm.chain_us);
  shares_.push_back(1);
}

std::vector<std::vector<double>> Measurement::run(int rounds) {
  std::vector<std::vector<double>> times = run_rounds(*timer_, shares_.size(), rounds, true);
  for (size_t i = 0; i < times.size(); ++i) {
    for (double& us : times[i]) us *= shares_[i];
  }
  return times;
}

}  // namespace bitmill::tune

// The tuner's trials on a GPU.
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/gpu.hpp"
#include "ops/product.hpp"
#include "select/selector.hpp"
#include "tune/expected.hpp"
#include "tune/mixture_workload.hpp"
#include "tune/rounds.hpp"
#include "tune/trials.hpp"
#include "tune/workload.hpp"

namespace bitmill::tune {
namespace {

using plan::Problem;

Problem problem_in(Problem problem, const Trial& trial) {
  problem.m = trial.m;
  problem.options.forced = plan::parse_schedule(trial.schedule);
  return problem;
}

// What dense products and experts share.
class GpuTrials : public Trials {
 public:
  GpuTrials(int device, std::vector<Problem> largest) : largest_(std::move(largest)), timer_(gpu::make_timer(device)) {
    for (const Problem& problem : largest_) ops::load_kernels(device, problem.operation, problem.layout());
  }

  void focus(size_t product, const select::Settings* others) override {
    focus_ = product;
    others_ = others;
  }

  std::vector<Times> time(const std::vector<Trial>& trials, const Effort& effort) override {
    timer_->drop_chains();
    std::vector<size_t> runners;
    for (size_t i = 0; i < trials.size(); ++i) {
      try {
        timer_->add_chain(call_of(trials[i]), effort.chain_us);
        runners.push_back(i);
      } catch (const Failure& failure) {
        if (failure.status() != BITMILL_INVALID_ARGUMENT && failure.status() != BITMILL_UNSUPPORTED) throw;
      }
    }
    std::vector<Times> ran = run_rounds(*timer_, runners.size(), effort.rounds, effort.conditions);
    std::vector<Times> times(trials.size());
    for (size_t i = 0; i < runners.size(); ++i) times[runners[i]] = std::move(ran[i]);
    return times;
  }

 protected:
  virtual Call call_of(const Trial& trial) = 0;

  [[nodiscard]] const Timer& timer() const { return *timer_; }
  [[nodiscard]] size_t focused() const { return focus_; }
  [[nodiscard]] bool runs_alone() const { return others_ == nullptr; }

  // Products of one subject share their routes, and so a trial's schedule.
  [[nodiscard]] Problem problem_of(size_t product, const Trial& trial) const {
    if (select::subject_of(largest_[product]) == select::subject_of(largest_[focus_]))
      return problem_in(largest_[product], trial);
    const Problem free = problem_in(largest_[product], {trial.m, ""});
    return problem_in(free, {trial.m, to_text(select::decide(free, *others_).candidate.schedule)});
  }

 private:
  std::vector<Problem> largest_;
  std::unique_ptr<Timer> timer_;
  size_t focus_ = 0;
  const select::Settings* others_ = nullptr;
};

class DenseTrials final : public GpuTrials {
 public:
  DenseTrials(int device, const std::vector<Problem>& largest, bool pdl)
      : GpuTrials(device, largest), device_(device), pdl_(pdl) {
    for (const Problem& problem : largest) {
      Buffer factor = random_factor(problem);
      // Each has the whole of the cold bytes, since a long call is timed alone.
      Copies copies(factor.bytes(), device, timer().cold_bytes(), 0, timer().stream());
      products_.push_back({std::move(factor), Workload(std::move(copies), device, timer().stream()), std::nullopt});
      products_.back().workload.tensors_for(problem);  // they then serve every M
    }
  }

  // A gate would magnify roundings past the tolerance, so the check leaves it out.
  bool is_right(const Trial& trial) override {
    Product& product = products_[focused()];
    Problem problem = problem_of(focused(), trial);
    problem.options.gate = Gate::none;
    if (!product.expected) product.expected = on_cpu(problem_in(problem, {kPeriod, ""}), product.factor);
    const Tensors tensors(problem, device_, timer().stream(), kPeriod);
    const plan::Operands on = tensors.operands(problem, product.workload.factor().at(0));
    ops::multiply(problem, on);
    return product.expected->matches(on.y, timer().stream());
  }

 private:
  struct Product {
    Buffer factor;  // on the host
    Workload workload;
    std::optional<Expected> expected;
  };

  static Expected on_cpu(const Problem& problem, const Buffer& factor) {
    const Tensors tensors(problem, BITMILL_CPU, nullptr, kPeriod);
    const plan::Operands on = tensors.operands(problem, factor.data());
    ops::multiply(problem, on);
    // FP8 tensor cores get NVFP4 rounded to E4M3.
    if (problem.quantizes() && problem.layout().format.has_row_factors()) return {on.y, 1.0F / 4};
    return {on.y, problem.options.a8 == plan::A8::fast ? 1.0F / 16 : 1.0F / 32};
  }

  Call call_of(const Trial& trial) override {
    std::vector<Call> calls;
    for (size_t i = 0; i < products_.size(); ++i) {
      if (i == focused() || !runs_alone()) calls.push_back(products_[i].workload.call_of(problem_of(i, trial), pdl_));
    }
    return in_order(std::move(calls));
  }

  int device_;
  bool pdl_;
  std::deque<Product> products_;
};

class ExpertTrials final : public GpuTrials {
 public:
  ExpertTrials(int device, const std::vector<Problem>& largest, bool pdl)
      : GpuTrials(device, largest),
        pdl_(pdl),
        workload_(largest[0], random_factor(largest[0]).bytes(), random_factor(largest[1]).bytes(), device, timer()) {
    workload_.call_of(largest[0], largest[1], pdl);  // its tensors then serve every M
  }

  bool is_right(const Trial& trial) override { return workload_.is_right(problem_of(0, trial), problem_of(1, trial)); }

 private:
  Call call_of(const Trial& trial) override {
    return workload_.call_of(problem_of(0, trial), problem_of(1, trial), pdl_);
  }

  bool pdl_;
  MixtureWorkload workload_;
};

}  // namespace

std::unique_ptr<Trials> make_gpu_trials(int device, const std::vector<Problem>& largest, bool pdl) {
  if (largest.front().has_experts()) return std::make_unique<ExpertTrials>(device, largest, pdl);
  return std::make_unique<DenseTrials>(device, largest, pdl);
}

}  // namespace bitmill::tune

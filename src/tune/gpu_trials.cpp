// The tuner's trials on a GPU.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "base/threads.hpp"
#include "cuda/gpu.hpp"
#include "format/elements.hpp"
#include "ops/product.hpp"
#include "select/selector.hpp"
#include "tune/rounds.hpp"
#include "tune/trials.hpp"
#include "tune/workload.hpp"

namespace bitmill::tune {
namespace {

using plan::Problem;

// The tokens of a check repeat, so that one small product on the CPU vouches for every element at any M. A prime shows
// a token in the wrong place of any tile.
constexpr int64_t kPeriod = 13;

// The CPU's result for one period.
class Expected {
 public:
  Expected(Problem problem, const Buffer& factor) : is_fast_(problem.options.fp8 == plan::Fp8::fast) {
    problem.m = kPeriod;
    problem.options.forced = {};
    const Tensors tensors(problem, BITMILL_CPU, nullptr, kPeriod);
    const plan::Operands on = tensors.operands(problem, factor.data());
    ops::multiply(problem, on);
    values_.resize(kPeriod * on.y.cols);
    load_elements(on.y, 0, 0, values_);
    const double squares = std::inner_product(values_.begin(), values_.end(), values_.begin(), 0.0);
    typical_ = static_cast<float>(std::sqrt(squares / static_cast<double>(values_.size())));
  }

  // `y` is contiguous, and on a GPU.
  [[nodiscard]] bool matches(const bitmill_matrix& y, void* stream) const {
    constexpr int64_t kSlabValues = int64_t{16} << 20;
    const int64_t slab_rows = std::min(kSlabValues / y.cols + 1, y.rows);
    const Buffer slab(BITMILL_CPU, span_bytes(some_rows(y, 0, slab_rows)));
    std::atomic<bool> agrees = true;
    for (int64_t first = 0; first < y.rows; first += slab_rows) {
      bitmill_matrix rows = some_rows(y, first, std::min(slab_rows, y.rows - first));
      copy_bytes(y.device, slab.data(), rows.data, span_bytes(rows), stream);
      rows.data = slab.data();
      parallel_for(rows.rows, [&](int64_t row) {
        std::vector<float> got(y.cols);
        load_elements(rows, row, 0, got);
        const auto is_close = [&](float value, float wanted) { return std::abs(value - wanted) <= tolerance(wanted); };
        if (!std::equal(got.begin(), got.end(), values_.begin() + (first + row) % kPeriod * y.cols, is_close))
          agrees = false;
      });
    }
    return agrees;
  }

 private:
  // Rounding stays well inside this; one lost k-step does not.
  [[nodiscard]] float tolerance(float wanted) const { return (std::abs(wanted) + typical_) / (is_fast_ ? 16 : 32); }

  bool is_fast_;
  std::vector<float> values_;
  float typical_;  // their root mean square
};

class GpuTrials final : public Trials {
 public:
  GpuTrials(int device, const std::vector<Problem>& largest, bool pdl)
      : device_(device), pdl_(pdl), timer_(gpu::make_timer(device)) {
    for (const Problem& problem : largest) {
      ops::load_kernels(device, problem.operation, problem.layout());
      Buffer factor = random_factor(problem);
      // Each has the whole of the cold bytes, since a long call is timed alone.
      Copies copies(factor.bytes(), device, timer_->cold_bytes(), 0, timer_->stream());
      products_.push_back(
          {problem, std::move(factor), Workload(std::move(copies), device, timer_->stream()), std::nullopt});
      products_.back().workload.tensors_for(problem);  // they then serve every M
    }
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

  // A gate would magnify roundings past the tolerance, so the check leaves it out.
  bool is_right(const Trial& trial) override {
    Product& product = products_[focus_];
    Problem problem = problem_of(product, trial);
    problem.options.gate = Gate::none;
    if (!product.expected) product.expected.emplace(problem, product.factor);
    const Tensors tensors(problem, device_, timer_->stream(), kPeriod);
    const plan::Operands on = tensors.operands(problem, product.workload.factor().at(0));
    ops::multiply(problem, on);
    return product.expected->matches(on.y, timer_->stream());
  }

 private:
  struct Product {
    Problem problem;
    Buffer factor;  // on the host
    Workload workload;
    std::optional<Expected> expected;
  };

  static Problem problem_of(const Product& product, const Trial& trial) {
    Problem problem = product.problem;
    problem.m = trial.m;
    problem.options.forced = plan::parse_schedule(trial.schedule);
    return problem;
  }

  // Products of one subject share their routes, and so a trial's schedule.
  Call call_of(const Trial& trial) {
    Product& focused = products_[focus_];
    if (others_ == nullptr) return focused.workload.call_of(problem_of(focused, trial), pdl_);
    std::vector<Call> calls;
    for (Product& product : products_) {
      Problem problem = problem_of(product, trial);
      if (select::subject_of(problem) != select::subject_of(focused.problem)) {
        problem.options.forced = {};
        problem.options.forced = plan::parse_schedule(to_text(select::decide(problem, *others_).candidate.schedule));
      }
      calls.push_back(product.workload.call_of(problem, pdl_));
    }
    return in_order(std::move(calls));
  }

  int device_;
  bool pdl_;
  std::unique_ptr<Timer> timer_;
  std::deque<Product> products_;
  size_t focus_ = 0;
  const select::Settings* others_ = nullptr;
};

}  // namespace

std::unique_ptr<Trials> make_gpu_trials(int device, const std::vector<Problem>& largest, bool pdl) {
  return std::make_unique<GpuTrials>(device, largest, pdl);
}

}  // namespace bitmill::tune

// Times mixtures of experts on GPU 0, with cold weights. No call overlaps the one before, as behind another library's
// kernel. Each schedule is first checked against the CPU.
//
// Each line of input is FORMAT EXPERTS TOP_K HIDDEN INNER ROUTING, then any number of M/BEST/OTHERS as for
// bitmill_sweep. M/0/0 times just the planner's choice. ROUTING is one of:
//
//   uniform   from ids to y
//   skewed    the same, where a tenth of the experts get half of the pairs
//   router    from x to y, with a norm, a bf16 router and a residual
#include <cmath>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <sstream>

#include "cuda/gpu.hpp"
#include "expert_problems.hpp"
#include "format/elements.hpp"
#include "ops/product.hpp"
#include "some_candidates.hpp"
#include "tune/rounds.hpp"
#include "tune/workload.hpp"

namespace {

using namespace bitmill;
using benchmarks::Mixture;

constexpr int64_t kDraws = 64;  // calls take turns with this many sets of ids
constexpr size_t kPeriod = 262'139;

template <class T>
Buffer on_gpu(const std::vector<T>& values) {
  Buffer memory(0, values.size() * sizeof(T));
  copy_bytes(0, memory.data(), values.data(), memory.size(), nullptr);
  return memory;
}

std::vector<int32_t> draw_ids(const Mixture& mixture, int64_t tokens, bool skewed) {
  std::vector<double> odds(mixture.count, 1);
  if (skewed) std::fill_n(odds.begin(), cdiv(mixture.count, 10), 9);
  std::discrete_distribution<int32_t> draw(odds.begin(), odds.end());
  std::mt19937 random(tokens);
  std::vector<int32_t> ids;
  while (std::ssize(ids) < tokens * mixture.top_k) {
    const int32_t id = draw(random);
    if (std::find(ids.end() - std::ssize(ids) % mixture.top_k, ids.end(), id) == ids.end()) ids.push_back(id);
  }
  return ids;
}

// All experts are copies of one, so that the CPU can check any routing.
class Stacks {
 public:
  Stacks(const Storage& weight, int64_t count)
      : one(tune::random_factor({.weight = weight})), size_(weight.size()), all_(0, count * size_) {
    copy_bytes(0, all_.data(), one.data(), size_, nullptr);
    for (size_t filled = size_; filled < all_.size(); filled *= 2) {
      copy_bytes(0, all_.data() + filled, all_.data(), std::min(filled, all_.size() - filled), nullptr);
    }
  }

  [[nodiscard]] std::span<const std::byte> at(int64_t copy, int64_t experts) const {
    const size_t bytes = experts * size_;
    return {all_.data() + static_cast<size_t>(copy) % (all_.size() / bytes) * bytes, bytes};
  }

  Buffer one;  // on the host

 private:
  size_t size_;
  Buffer all_;
};

class Bench {
 public:
  Bench(const Mixture& mixture, std::string routing, Timer& timer)
      : mixture_(mixture),
        routing_(std::move(routing)),
        timer_(timer),
        experts_(mixture.experts()),
        router_(Mixture{"bf16"}.weight(mixture.count, mixture.hidden)),
        ups_(experts_.up.weight, cold_experts()),
        downs_(experts_.down.weight, cold_experts()),
        routers_(router_, cdiv<size_t>(timer.cold_bytes() / 8, router_.size())),
        gamma_(tune::random_values(0, BITMILL_BF16, mixture.hidden, kPeriod, nullptr)),
        gamma_view_(row_major(gamma_.data(), BITMILL_BF16, 0, 1, mixture.hidden)) {
    if (routing_ != "uniform" && routing_ != "skewed" && routing_ != "router") {
      throw std::runtime_error("ROUTING is " + routing_ + "; pass uniform, skewed or router");
    }
    experts_.device = 0;
    ops::load_kernels(0, plan::Operation::experts, experts_.up.weight.layout);
    ops::load_kernels(0, plan::Operation::matmul, router_.layout);
  }

  void sweep(int64_t m, size_t best, size_t others) {
    prepare(m);
    const ops::MoeOptions options = call_.options;
    const std::array problems = {ops::expert_problem(experts_, options, gpu::describe(0), m, true),
                                 ops::expert_problem(experts_, options, gpu::describe(0), m, false)};
    const Pair chosen = {plan::choose(problems[0]).schedule, plan::choose(problems[1]).schedule};
    if (best + others == 0) return time("chosen", {chosen}, 0, 9);
    constexpr double kChainUs = 200;
    for (const size_t side : {0, 1}) {
      std::vector<Pair> pairs;
      for (const plan::Candidate& candidate : benchmarks::some_candidates(problems.at(side), best, others)) {
        pairs.emplace_back(chosen).at(side) = candidate.schedule;
      }
      time(side == 0 ? "up" : "down", pairs, kChainUs, 3);
    }
  }

 private:
  using Pair = std::array<plan::Schedule, 2>;

  [[nodiscard]] int64_t cold_experts() const {
    const size_t bytes = mixture_.count * (experts_.up.weight.size() + experts_.down.weight.size());
    return static_cast<int64_t>(std::max<size_t>(cdiv(timer_.cold_bytes(), bytes), 2)) * mixture_.count;
  }

  void prepare(int64_t m) {
    const int64_t k = mixture_.hidden, top_k = mixture_.top_k;
    const bool routes = routing_ == "router";
    x_ = tune::random_values(0, BITMILL_BF16, (m + kDraws) * k, kPeriod, nullptr);
    y_ = Buffer(0, m * k * sizeof(uint16_t));
    ids_ = on_gpu(draw_ids(mixture_, kDraws * m, routing_ == "skewed"));
    weights_ = on_gpu(std::vector(m * top_k, 1 / static_cast<float>(top_k)));
    call_ = {.options = {.top_k = mixture_.top_k, .norm = routes},
             .on = {.x = row_major(x_.data(), BITMILL_BF16, 0, m, k),
                    .y = row_major(y_.data(), BITMILL_BF16, 0, m, k),
                    .gamma = routes ? &gamma_view_ : nullptr,
                    .stream = timer_.stream()},
             .chosen = {.ids = row_major(ids_.data(), BITMILL_I32, 0, m, top_k),
                        .weights = row_major(weights_.data(), BITMILL_F32, 0, m, top_k)},
             .first_launch_waits = true};
    if (routes) {
      call_.options.router = {{router_}, nullptr, {}, {.top_k = static_cast<uint32_t>(top_k), .renormalize = true}};
      call_.on.residual = call_.on.x;
    }
    workspace_ = Buffer(0, ops::moe_workspace_bytes(experts_, call_.options, m));
    call_.on.workspace = workspace_.data();
    call_.on.workspace_bytes = workspace_.size();
    expected_ = last_token_on_cpu();
  }

  void run(const Pair& pair, int64_t copy) const {
    ops::Experts experts = experts_;
    experts.up.packed = ups_.at(copy, mixture_.count);
    experts.down.packed = downs_.at(copy, mixture_.count);
    ops::MoeCall call = call_;
    call.options.up.forced = pair[0];
    call.options.down.forced = pair[1];
    call.chosen.ids = some_rows(call.chosen.ids, copy % kDraws * call.on.x.rows, call.on.x.rows);
    if (call.options.router) {
      call.options.router->weight.packed = routers_.at(copy, 1);
      call.on.x = call.on.residual = some_rows(call.on.x, copy % kDraws, call.on.x.rows);
    }
    ops::moe(experts, call);
  }

  [[nodiscard]] std::vector<float> last_row(const bitmill_matrix& matrix) const {
    std::vector<uint16_t> bits(matrix.cols);
    copy_bytes(0, bits.data(), element<uint16_t>(matrix, matrix.rows - 1, 0), bits.size() * 2, timer_.stream());
    std::vector<float> values(bits.size());
    load_elements(row_major(bits.data(), BITMILL_BF16, BITMILL_CPU, 1, matrix.cols), 0, 0, values);
    return values;
  }

  [[nodiscard]] std::vector<float> last_token_on_cpu() const {
    const auto row = [](const std::vector<float>& values) {
      return row_major(values.data(), BITMILL_F32, BITMILL_CPU, 1, std::ssize(values));
    };
    const std::vector<float> x = last_row(call_.on.x), gamma = last_row(gamma_view_), weight = {1};
    std::vector<float> y(x.size());
    const bitmill_matrix gamma_view = row(gamma);
    const int32_t id = 0;
    const bool routes = call_.options.norm;
    ops::moe({1,
              0,
              {experts_.up.weight, {ups_.one.data(), ups_.one.size()}},
              {experts_.down.weight, {downs_.one.data(), downs_.one.size()}}},
             {.options = {.top_k = 1, .norm = routes},
              .on = {.x = row(x), .y = row(y), .gamma = &gamma_view, .residual = routes ? row(x) : bitmill_matrix{}},
              .chosen = {.ids = row_major(&id, BITMILL_I32, BITMILL_CPU, 1, 1), .weights = row(weight)}});
    return y;
  }

  // The weights, x after its norm, the activation and y are each rounded to 8 bits, and the first two count twice.
  void check(const Pair& pair) const {
    constexpr double kMostError = 6 * 0x1p-8;
    const std::vector<uint16_t> zeros(expected_.size());
    copy_bytes(0, element<uint16_t>(call_.on.y, call_.on.y.rows - 1, 0), zeros.data(), zeros.size() * 2,
               timer_.stream());
    run(pair, 0);
    const std::vector<float> y = last_row(call_.on.y);
    double error = 0, size = 0;
    for (size_t i = 0; i < y.size(); ++i) {
      error = std::hypot(error, y[i] - expected_[i]);
      size = std::hypot(size, expected_[i]);
    }
    if (error <= kMostError * size) return;
    throw std::runtime_error(
        text(mixture_.name(), " is off by ", error / size, " on ", to_text(pair[0]), '/', to_text(pair[1])));
  }

  void time(const char* what, const std::vector<Pair>& pairs, double chain_us, int rounds) {
    for (const Pair& pair : pairs) {
      check(pair);
      timer_.add_chain([this, pair](int64_t copy) { run(pair, copy + kDraws); }, chain_us);
    }
    const auto times = tune::run_rounds(timer_, pairs.size(), rounds, false);
    timer_.drop_chains();
    const std::string name = text("experts ", mixture_.name(), ' ', call_.on.x.rows, ' ', routing_, ' ', what);
    for (size_t i = 0; i < times.size(); ++i) {
      std::cout << std::quoted(name) << ' ' << to_text(pairs[i][0]) << '/' << to_text(pairs[i][1]) << ' '
                << std::setprecision(4) << tune::quantile(times[i], 0.5) << '\n';
    }
    std::cout.flush();
  }

  Mixture mixture_;
  std::string routing_;
  Timer& timer_;
  ops::Experts experts_;
  Storage router_;
  Stacks ups_, downs_, routers_;
  Buffer gamma_;
  bitmill_matrix gamma_view_;
  Buffer x_, y_, ids_, weights_, workspace_;
  ops::MoeCall call_{};
  std::vector<float> expected_;
};

void run_line(std::istringstream words, Timer& timer) {
  Mixture mixture;
  std::string routing;
  if (!(words >> mixture >> routing) || mixture.top_k < 1 || mixture.top_k > mixture.count) {
    throw std::runtime_error("a line must start with FORMAT EXPERTS TOP_K HIDDEN INNER ROUTING");
  }
  Bench bench(mixture, routing, timer);
  int64_t m = 0;
  size_t best = 0, others = 0;
  for (char slash = 0; words >> m >> slash >> best >> slash >> others;) bench.sweep(m, best, others);
}

}  // namespace

int main() {
  try {
    const auto timer = gpu::make_timer(0);
    for (std::string line; std::getline(std::cin, line);) run_line(std::istringstream(line), *timer);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_experts: " << error.what() << '\n';
    return 1;
  }
}

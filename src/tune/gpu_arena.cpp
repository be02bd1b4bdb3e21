#include "tune/gpu_arena.hpp"

#include <chrono>

#include "cuda/timing.hpp"
#include "tune/reference.hpp"
#include "tune/rounds.hpp"
#include "tune/workload.hpp"

namespace bitmill::tune {
namespace {

class GpuArena final : public Arena {
 public:
  GpuArena(int device, const Layout& layout, const bitmill_arm& largest, bool tries_cublaslt)
      : timer_(gpu::make_timer(device)), arm_(largest), reference_(device, layout, largest, timer_->stream()) {
    if (largest.kind == BITMILL_ARM_SCALED_MM) {
      scaled_.emplace(layout, device, *timer_);
    } else {
      packed_.emplace(reference_.weight(), *timer_, false);
    }
    call_of(arm_of({largest.m, tries_cublaslt ? kCublaslt : ""}));  // its x, y and workspace then serve every M
  }

  std::vector<Times> time(const std::vector<Entrant>& entrants, const Effort& effort) override {
    timer_->drop_chains();
    std::vector<size_t> runners;
    for (size_t i = 0; i < entrants.size(); ++i) {
      try {
        timer_->add_chain(call_of(arm_of(entrants[i])), effort.chain_us);
        runners.push_back(i);
      } catch (const Failure& failure) {
        if (failure.status() != BITMILL_INVALID_ARGUMENT && failure.status() != BITMILL_UNSUPPORTED) throw;
      }
    }
    std::vector<Times> ran = run_rounds(*timer_, runners.size(), effort.rounds, effort.conditions);
    std::vector<Times> times(entrants.size());
    for (size_t i = 0; i < runners.size(); ++i) times[runners[i]] = std::move(ran[i]);
    timer_->drop_chains();  // their calls point into the entrants
    return times;
  }

  bool is_right(const Entrant& entrant) override { return reference_.agrees_with(arm_of(entrant)); }

  [[nodiscard]] double seconds() const override { return steady_seconds(); }

 private:
  [[nodiscard]] bitmill_arm arm_of(const Entrant& entrant) const {
    bitmill_arm arm = arm_;
    arm.m = entrant.m;
    arm.schedule = entrant.schedule.c_str();
    return arm;
  }

  Call call_of(const bitmill_arm& arm) { return scaled_ ? scaled_->call_of(arm) : packed_->work_of(arm).call; }

  std::unique_ptr<Timer> timer_;
  bitmill_arm arm_;
  Reference reference_;
  std::optional<Workload> packed_;
  std::optional<ScaledWorkload> scaled_;
};

}  // namespace

std::unique_ptr<Arena> make_gpu_arena(int device, const Layout& layout, const bitmill_arm& largest,
                                      bool tries_cublaslt) {
  return std::make_unique<GpuArena>(device, layout, largest, tries_cublaslt);
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace bitmill::tune

// The timer on the emulator. A call's time is made up from its launches, so it is the same in every round and
// run.
#include "base/error.hpp"
#include "cuda/gpu.hpp"
#include "emulated/devices.hpp"

namespace bitmill::gpu {
namespace {

class Stopwatch {
 public:
  Stopwatch() { emulator::stopwatch = &us_; }
  ~Stopwatch() { emulator::stopwatch = nullptr; }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

  [[nodiscard]] double us() const { return us_; }

 private:
  double us_ = 0;
};

class EmulatedTimer final : public Timer {
 public:
  void* stream() const override { return nullptr; }
  size_t cold_bytes() const override { return size_t{64} << 10; }
  size_t long_stream_bytes() const override { return cold_bytes(); }

  void read(const void* /*data*/, size_t /*bytes*/) override { fail(BITMILL_UNSUPPORTED, "emulator: no read arm"); }
  DenseProduct dense_product(const bitmill_matrix& /*x*/, const bitmill_matrix& /*y*/) override {
    fail(BITMILL_UNSUPPORTED, "emulator: no dense arm");
  }

  void add_chain(const Call& call, double /*chain_us*/) override {
    Stopwatch stopwatch;
    call(-1);
    chains_us_.push_back(stopwatch.us());
  }

  void drop_chains() override { chains_us_.clear(); }

  std::vector<double> run_chains(const std::vector<size_t>& order) override {
    std::vector<double> times;
    times.reserve(order.size());
    for (const size_t index : order) times.push_back(chains_us_.at(index));
    return times;
  }

 private:
  std::vector<double> chains_us_;
};

}  // namespace

std::unique_ptr<Timer> make_timer(int /*device*/) { return std::make_unique<EmulatedTimer>(); }

}  // namespace bitmill::gpu

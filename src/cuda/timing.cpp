// The timer on CUDA graphs. One timed chain is
//
//   flush the L2 | one call | event | graph: calls on copies 0, 1, 2, ... | event
//
// The lone call warms the instruction cache and brings x back into the L2, as a model's previous layer would. A whole
// round is queued before the host waits, so the GPU never idles between chains.
#include <algorithm>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "cuda/cuda_calls.hpp"
#include "cuda/gpu.hpp"
#include "cuda/probe_kernels.hpp"

namespace bitmill::gpu {
namespace {

constexpr double kChainUs = 700;    // a microsecond of doubt at its ends is then well under 1%
constexpr int64_t kMaxCalls = 128;  // a graph costs the host several microseconds a node to build
constexpr int64_t kTrialCalls = 3;
constexpr size_t kMegabyte = size_t{1} << 20;

template <class Object>
using Owned = std::unique_ptr<Object, cudaError_t (*)(Object*)>;

Owned<CUstream_st> make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return {stream, cudaStreamDestroy};
}

Owned<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return {event, cudaEventDestroy};
}

// The time that a stream takes over some work.
class Interval {
 public:
  template <class Work>
  void enclose(cudaStream_t stream, const Work& work) {
    check(cudaEventRecord(start_.get(), stream), "recording an event");
    work();
    check(cudaEventRecord(end_.get(), stream), "recording an event");
  }

  double wait_us() const {
    check(cudaEventSynchronize(end_.get()), "running the timed calls");
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start_.get(), end_.get()), "reading an event");
    return 1e3 * ms;
  }

 private:
  Owned<CUevent_st> start_ = make_event(), end_ = make_event();
};

struct Chain {
  Call call;
  int64_t calls;
  Owned<CUgraphExec_st> graph;
  Interval interval{};
};

class GraphTimer final : public Timer {
 public:
  explicit GraphTimer(int device)
      : device_(device),
        facts_(describe(device)),
        guard_(device),
        stream_(make_stream()),
        flush_(allocate(device, flush_bytes()), cudaFree) {
    launch_us_ = measure_launch_us();
  }

  void* stream() const override { return stream_.get(); }
  // No chain reads a copy twice. Four times the L2 would not be enough: loads that are marked to leave the cache
  // first spare the unmarked ones, which then survive a whole rotation.
  size_t cold_bytes() const override {
    const auto chain_bytes = static_cast<size_t>(kChainUs * facts_.memory_gb_per_s * 1e3);
    return std::max(flush_bytes(), std::min(chain_bytes, static_cast<size_t>(facts_.memory_bytes) / 16));
  }
  size_t long_stream_bytes() const override {
    return std::min(1024 * kMegabyte, static_cast<size_t>(facts_.memory_bytes) / 16);
  }

  void read(const void* data, size_t bytes) override {
    check(launch_read(data, bytes, stream_.get()), "launching the read kernel");
  }

  DenseProduct dense_product(const bitmill_matrix& x, const bitmill_matrix& y) override {
    if (!dense_workspace_) dense_workspace_.reset(allocate(device_, kYardstickWorkspaceBytes));
    return cublaslt_yardstick(x, y, dense_workspace_.get(), stream_.get());
  }

  void add_chain(const Call& call, double chain_us) override {
    const double wanted_us = chain_us > 0 ? std::min(chain_us, kChainUs) : kChainUs;
    call(0);  // whatever is loaded on first use is loaded outside the trial and the capture
    // A graph for the trial too, or the host's time to plan and launch would count as the call's.
    Chain trial = capture(call, kTrialCalls);
    queue(trial);
    const auto calls = std::min(static_cast<int64_t>(wanted_us / std::max(wait_call_us(trial), 1.0)), kMaxCalls);
    chains_.push_back(calls <= kTrialCalls ? std::move(trial) : capture(call, calls));
  }

  void drop_chains() override { chains_.clear(); }

  std::vector<double> run_chains(const std::vector<size_t>& order) override {
    flush();  // gives the host a head start
    for (const size_t index : order) queue(chains_[index]);
    std::vector<double> times;
    times.reserve(order.size());
    for (const size_t index : order) times.push_back(wait_call_us(chains_[index]));
    return times;
  }

 private:
  size_t flush_bytes() const { return round_up(4 * static_cast<size_t>(facts_.l2_bytes) + 1, kMegabyte); }
  void flush() { read(flush_.get(), flush_bytes()); }

  double wait_call_us(const Chain& chain) const {
    return (chain.interval.wait_us() - launch_us_) / static_cast<double>(chain.calls);
  }

  Chain capture(const Call& call, int64_t calls) {
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), "starting to capture a graph");
    cudaGraph_t captured = nullptr;
    try {
      for (int64_t copy = 0; copy < calls; ++copy) call(copy);
    } catch (...) {
      // The stream must leave capture mode to serve the other arms.
      if (cudaStreamEndCapture(stream_.get(), &captured) == cudaSuccess) cudaGraphDestroy(captured);
      cudaGetLastError();
      throw;
    }
    check(cudaStreamEndCapture(stream_.get(), &captured), "capturing a graph");
    const Owned<CUgraph_st> graph(captured, cudaGraphDestroy);
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiate(&ready, graph.get(), 0), "instantiating a graph");
    Chain chain{call, calls, {ready, cudaGraphExecDestroy}};
    check(cudaGraphUpload(ready, stream_.get()), "uploading a graph");
    return chain;
  }

  void queue(Chain& chain) {
    flush();
    chain.call(-1);
    chain.interval.enclose(stream_.get(),
                           [&] { check(cudaGraphLaunch(chain.graph.get(), stream_.get()), "launching a graph"); });
  }

  // What the events and the graph's launch add to a chain: the time of a chain of no calls, extrapolated from two
  // chains of a kernel that does next to nothing.
  double measure_launch_us() {
    constexpr int kShort = 4, kLong = 20, kRuns = 7;
    const auto median_us = [&](int64_t calls) {
      Chain chain = capture([&](int64_t /*copy*/) { read(flush_.get(), 256); }, calls);
      std::vector<double> times;
      while (times.size() < kRuns) {
        flush();
        queue(chain);
        times.push_back(chain.interval.wait_us());
      }
      std::sort(times.begin(), times.end());
      return times[kRuns / 2];
    };
    const double short_us = median_us(kShort);
    const double call_us = (median_us(kLong) - short_us) / (kLong - kShort);
    // The limit keeps a disturbed reading, as on a shared GPU, from distorting every figure.
    return std::clamp(short_us - kShort * call_us, 0.0, 10.0);
  }

  int device_;
  const plan::Device& facts_;
  DeviceGuard guard_;
  Owned<CUstream_st> stream_;
  Owned<void> flush_, dense_workspace_{nullptr, cudaFree};
  std::vector<Chain> chains_;
  double launch_us_ = 0;
};

// Once a process has run graphs on a few streams, as an engine has, the driver starts their kernels differently, and
// calls of a few microseconds rank differently. So a GPU's first timers are made only to be dropped.
void settle(int device) {
  constexpr int kDroppedTimers = 8;  // driver 580 changes over with the fifth
  static std::mutex mutex;
  static std::set<int> settled;
  const std::lock_guard lock(mutex);
  for (int i = 0; i < kDroppedTimers && !settled.contains(device); ++i) const GraphTimer dropped(device);
  settled.insert(device);
}

}  // namespace

std::unique_ptr<Timer> make_timer(int device) {
  settle(device);
  return std::make_unique<GraphTimer>(device);
}

}  // namespace bitmill::gpu

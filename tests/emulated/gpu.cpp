// cuda/gpu.hpp on the emulator. Device memory is host memory, and a launch has ended when it returns.
#include "cuda/gpu.hpp"

#include <cstring>
#include <map>
#include <mutex>
#include <new>
#include <set>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "emulated/devices.hpp"
#include "emulator/run.hpp"
#include "families/stream/specs.hpp"
#include "plan/cache.hpp"
#include "support/settings.hpp"

namespace bitmill::gpu {
namespace {

constexpr std::align_val_t kAlignment{256};

// Limits that all the emulated devices share.
constexpr uint64_t kMaxThreads = 1024, kMaxBlockZ = 64;
constexpr uint64_t kMaxGridX = 0x7fffffff, kMaxGridYZ = 65535;
constexpr uint64_t kRegistersPerScheduler = 16384, kSchedulers = 4;  // of an SM

struct DeviceState {
  std::map<const void*, size_t> allocations;
  size_t used_bytes = 0;
  std::set<const kernels::Compiled*> prepared;
  uint64_t launches = 0;
};

std::mutex state_mutex;
std::array<DeviceState, emulator::kDevices.size()> states;

template <class Action>
auto with_state(int device, const Action& action) {
  describe(device);
  const std::lock_guard lock(state_mutex);
  return action(states[device]);
}

bool holds(int device, const void* data, size_t bytes) {
  return with_state(device, [&](const DeviceState& state) {
    auto allocation = state.allocations.upper_bound(data);
    if (allocation == state.allocations.begin()) return false;
    --allocation;
    return emulator::Range{allocation->first, allocation->second}.holds(data, bytes);
  });
}

// The device whose memory this is, or BITMILL_CPU.
int owner(const void* data) {
  for (int device = 0; device < emulator::kUncoveredDevice; ++device) {
    if (holds(device, data, 1)) return device;
  }
  return BITMILL_CPU;
}

uint32_t thread_registers(const kernels::Launch& launch) { return round_up(launch.kernel.registers, 8); }

// Whether nvcc would leave the kernel's body out of this GPU's code.
bool is_empty_on(const plan::Device& model, const kernels::Kernel& kernel) {
  const auto& specs = kernels::kSpecs<kernels::StreamSpec>;
  for (size_t i = 0; i < specs.size(); ++i) {
    if (kernel.code == &kernels::compiled<kernels::StreamSpec>[i]) return !specs[i].exists(model.has_wgmma);
  }
  return kernel.trades_registers && !model.has_wgmma;
}

// A W8A8 wgmma kernel's third map differs from its first only for that.
bool has_short_tile(std::span<const ptx::TensorMap> maps) {
  return maps.size() == 3 && (maps[2].data != maps[0].data || maps[2].tile_rows != maps[0].tile_rows);
}

void check_limits(const plan::Device& model, const kernels::Launch& launch, bool pdl) {
  const auto limit = [&](const char* what, uint64_t value, uint64_t least, uint64_t most) {
    if (value >= least && value <= most) return;
    fail(BITMILL_CUDA_ERROR, "emulator: ", launch.kernel.name, ": ", what, " is ", value, ", and ", model.name,
         " allows ", least, " to ", most);
  };
  const uint64_t threads = uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
  const uint64_t warp_registers = 32 * thread_registers(launch);
  limit("the thread count", threads, 1, kMaxThreads);
  limit("the block's z", launch.block[2], 1, kMaxBlockZ);
  limit("a scheduler's register count", cdiv(threads, 32 * kSchedulers) * warp_registers, 0, kRegistersPerScheduler);
  limit("the shared memory", launch.shared_bytes, 0, model.shared_per_block);
  limit("the grid's x", launch.grid[0], 1, kMaxGridX);
  limit("the grid's y", launch.grid[1], 1, kMaxGridYZ);
  limit("the grid's z", launch.grid[2], 1, kMaxGridYZ);
  limit("the cluster size", launch.cluster_y, 1, model.has_clusters() ? model.max_cluster : 1);
  limit("the count of blocks outside whole clusters", launch.grid[1] % launch.cluster_y, 0, 0);
  limit("the dependent launch flag", pdl, 0, model.has_dependent_launch());
}

// From 10 to 20, by the launch's shape alone, and unknown to the cost model. The copy for cuBLASLt is free.
double made_up_us(const kernels::Launch& launch) {
  if (launch.kernel.name == "dequantize") return 0;
  const auto name = static_cast<int64_t>(std::hash<std::string>{}(launch.kernel.name) >> 1);
  const uint64_t hash = plan::hash_of({name, launch.grid[1], launch.block[0], launch.block[1], launch.block[2]});
  return 10 + static_cast<double>(hash >> 60) * 10 / 16;
}

}  // namespace

int device_count() { return emulator::kUncoveredDevice + 1; }

const plan::Device& describe(int device) {
  if (device < 0) reject("device is ", device, "; pass BITMILL_CPU or a CUDA ordinal");
  if (device >= device_count()) fail(BITMILL_NO_DEVICE, "there is no cuda:", device);
  if (device == emulator::kUncoveredDevice) {
    fail(BITMILL_UNSUPPORTED, "this build of bitmill has no code that runs on cuda:", device);
  }
  return plan::named_device(emulator::kDevices[device]);
}

void* allocate(int device, size_t bytes) {
  return with_state(device, [&](DeviceState& state) {
    if (bytes > emulator::kMemoryBytes - state.used_bytes) {
      fail(BITMILL_OUT_OF_MEMORY, "out of memory allocating ", bytes, " bytes on cuda:", device);
    }
    void* data = std::memset(operator new(bytes, kAlignment), 0xff, bytes);
    state.allocations[data] = bytes;
    state.used_bytes += bytes;
    return data;
  });
}

void release(int device, void* data) noexcept {
  if (data == nullptr) return;
  with_state(device, [&](DeviceState& state) {
    state.used_bytes -= state.allocations.at(data);  // a bad pointer ends the process
    state.allocations.erase(data);
  });
  operator delete(data, kAlignment);
}

void check_pointer(int device, const void* data, const char* name) {
  if (holds(device, data, 1)) return;
  const int actual = owner(data);
  reject(name, " is said to be on cuda:", device, " but points to ",
         actual == BITMILL_CPU ? "host memory" : text("cuda:", actual));
}

void copy(int device, void* to, const void* from, size_t bytes, void* stream) {
  synchronize(device, stream);
  for (const void* end : {static_cast<const void*>(to), from}) {
    const int place = owner(end);
    if (place != BITMILL_CPU && !holds(place, end, bytes)) {
      fail(BITMILL_CUDA_ERROR, "emulator: a copy of ", bytes, " bytes runs past an allocation on cuda:", place);
    }
  }
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void synchronize(int device, void* /*stream*/) { describe(device); }

void prepare(int device, const kernels::Kernel& kernel) {
  if (kernel.code->entry == nullptr || is_empty_on(describe(device), kernel)) {
    fail(BITMILL_CUDA_ERROR, "emulator: ", kernel.name, " is empty on ", describe(device).name);
  }
  with_state(device, [&](DeviceState& state) { state.prepared.insert(kernel.code); });
}

void launch(int device, const kernels::Launch& launch, const kernels::Arguments& arguments, void* /*stream*/) {
  const plan::Device& model = describe(device);
  check_limits(model, launch, arguments.pdl);
  if (emulator::launched != nullptr) emulator::launched->push_back(launch);
  if (emulator::stopwatch != nullptr) {
    *emulator::stopwatch += made_up_us(launch);
    return;
  }
  const auto entry = reinterpret_cast<void (*)(const void*)>(launch.kernel.code->entry);
  bool waited = false;
  emulator::Job job{.name = text(launch.kernel.name, " on ", model.name),
                    .kernel = [&] { entry(arguments.params); },
                    .grid = {launch.grid[0], launch.grid[1], launch.grid[2]},
                    .block = {launch.block[0], launch.block[1], launch.block[2]},
                    .cluster_y = launch.cluster_y,
                    .shared_bytes = launch.shared_bytes,
                    .registers = thread_registers(launch),
                    .has_sm90 = model.has_clusters(),
                    .has_wgmma = model.has_wgmma,
                    .early = {{arguments.weight.data(), arguments.weight.size()}},
                    .waited = arguments.overlaps ? &waited : nullptr,
                    .has_short_tiles = has_short_tile(arguments.maps)};
  for (const bitmill_matrix& settled : arguments.settled) {
    job.early.push_back({static_cast<const std::byte*>(settled.data), span_bytes(settled)});
  }
  with_state(device, [&](DeviceState& state) {
    if (!state.prepared.contains(launch.kernel.code))
      fail(BITMILL_CUDA_ERROR, "emulator: ", job.name, " was not prepared");
    for (const auto& [start, bytes] : state.allocations) job.memory.push_back({start, bytes});
    job.seed = (tests::seed() << 32) + state.launches++;  // so a second run has another order
  });
  emulator::run(job);
  if (arguments.overlaps && !waited)
    fail(BITMILL_CUDA_ERROR, "emulator: ", job.name, " could end before the previous kernel");
}

}  // namespace bitmill::gpu

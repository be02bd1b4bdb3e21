#include "tune/mixture_workload.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "tune/expected.hpp"
#include "tune/workload.hpp"

namespace bitmill::tune {
namespace {

int64_t draw_count(int64_t m) { return std::clamp<int64_t>(1024 / m, 2, 64); }

// A token's ids are even and differ, where there are enough. Those of this rank are then renamed in turn, so that each
// call gets the experts that were read longest ago.
std::vector<int32_t> drawn_ids(const plan::Experts& experts, int64_t m) {
  std::mt19937 random(m);
  std::uniform_int_distribution<int32_t> draw(0, experts.known - 1);
  const int32_t here = std::min(experts.routed, experts.known);
  std::vector<int32_t> ids;
  int32_t next = 0;
  for (int64_t call = 0; call < draw_count(m); ++call) {
    std::vector<int32_t> names(here, -1);
    for (int64_t token = 0; token < m; ++token) {
      std::vector<int32_t> own;
      while (std::ssize(own) < experts.top_k) {
        const int32_t id = draw(random);
        if (std::ssize(own) >= experts.known || std::ranges::count(own, id) == 0) own.push_back(id);
      }
      for (const int32_t id : own) {
        if (id < here && names[id] < 0) names[id] = next++ % here;
        ids.push_back(id < here ? names[id] : id);
      }
    }
  }
  return ids;
}

// With `wraps`, the ids of other ranks name this one's experts too.
Buffer expert_map(const plan::Experts& experts, bool wraps, int device, void* stream) {
  if (experts.known == experts.routed) return {};
  std::vector<int32_t> map(experts.known);
  for (int32_t id = 0; id < experts.known; ++id) map[id] = wraps || id < experts.routed ? id % experts.routed : -1;
  return repeated(map, map.size(), device, stream);
}

void set_ids(ops::MoeCall& call, const Buffer& ids, int64_t draw, const Buffer& map) {
  const int64_t m = call.on.x.rows;
  const int device = call.on.x.device;
  call.chosen.ids = some_rows(row_major(ids.data(), BITMILL_I32, device, m, call.options.top_k), draw * m, m);
  if (map.size() > 0) call.chosen.map = row_major(map.data(), BITMILL_I32, device, 1, call.options.mapped_ids);
}

bitmill_dtype result_dtype(const ops::MoeOptions& options) {
  return options.f32_output ? bitmill_dtype{BITMILL_F32} : options.dtype;
}

}  // namespace

MixtureWorkload::MixtureWorkload(const plan::Problem& up, const bitmill_matrix& up_bytes,
                                 const bitmill_matrix& down_bytes, int device, const Timer& timer)
    : numbers_(up.experts),
      device_(device),
      stream_(timer.stream()),
      copies_(cdiv(std::max<int64_t>(timer.cold_bytes(), 1), numbers_.routed * (up_bytes.cols + down_bytes.cols))),
      map_(expert_map(numbers_, false, device, stream_)) {
  const int64_t count = copies_ * (numbers_.routed + numbers_.shared);
  stacks_ = {repeated_bytes(up_bytes, count * up_bytes.cols, device, stream_),
             repeated_bytes(down_bytes, count * down_bytes.cols, device, stream_)};
}

MixtureWorkload::Room MixtureWorkload::make_room(const ops::Mixture& mixture, int64_t m, float weight, void* stream) {
  const auto& [experts, options] = mixture;
  const int device = experts.device;
  const int64_t k = experts.up.weight.k();
  const int64_t y_bytes = m * experts.down.weight.layout.n * dtype_bytes(result_dtype(options));
  return {options.dtype,
          m,
          random_values(device, options.dtype, m * k, kPeriod * k, stream),
          repeated(std::vector(256, std::byte{0xff}), y_bytes, device, stream),
          repeated(std::vector(64, weight), m * options.top_k, device, stream),
          Buffer(device, ops::moe_workspace_bytes(experts, options, m))};
}

ops::MoeCall MixtureWorkload::call_in(const Room& room, const ops::Mixture& mixture, int64_t m, void* stream) {
  const auto& [experts, options] = mixture;
  const int device = experts.device;
  return {.options = options,
          .on = {.x = row_major(room.x.data(), options.dtype, device, m, experts.up.weight.k()),
                 .y = row_major(room.y.data(), result_dtype(options), device, m, experts.down.weight.layout.n),
                 .workspace = room.workspace.data(),
                 .workspace_bytes = room.workspace.size(),
                 .stream = stream},
          .chosen = {.weights = row_major(room.weights.data(), BITMILL_F32, device, m, options.top_k),
                     .activation = experts.activation}};
}

ops::Mixture MixtureWorkload::mixture_of(const plan::Problem& up, const plan::Problem& down, int64_t copy) const {
  ops::Mixture mixture(up, down);
  const auto part = [&](const Buffer& stack) {
    const size_t bytes = stack.size() / copies_;
    return std::span(stack.data() + (copy % copies_ + copies_) % copies_ * bytes, bytes);
  };
  mixture.experts.up.packed = part(stacks_[0]);
  mixture.experts.down.packed = part(stacks_[1]);
  mixture.experts.device = device_;
  return mixture;
}

const Buffer& MixtureWorkload::draws_for(int64_t m) {
  if (!draws_.contains(m)) {
    const std::vector<int32_t> ids = drawn_ids(numbers_, m);
    draws_.emplace(m, repeated(ids, ids.size(), device_, stream_));
  }
  return draws_.at(m);
}

Call MixtureWorkload::call_of(const plan::Problem& up, const plan::Problem& down, bool pdl) {
  const ops::Mixture first = mixture_of(up, down, 0);
  const size_t workspace = ops::moe_workspace_bytes(first.experts, first.options, up.m);
  const auto found = std::ranges::find_if(rooms_, [&](const Room& room) {
    return room.dtype == up.dtype && room.m >= up.m && room.workspace.size() >= workspace;
  });
  const float weight = 1 / static_cast<float>(numbers_.top_k);
  const Room& room = found != rooms_.end() ? *found : rooms_.emplace_back(make_room(first, up.m, weight, stream_));
  return [this, up, down, pdl, &room, &ids = draws_for(up.m)](int64_t copy) {
    const ops::Mixture mixture = mixture_of(up, down, copy);
    ops::MoeCall call = call_in(room, mixture, up.m, stream_);
    const int64_t draws = draw_count(up.m);
    set_ids(call, ids, (copy % draws + draws) % draws, map_);
    call.first_launch_waits = !pdl;
    ops::moe(mixture.experts, call);
  };
}

bool MixtureWorkload::is_right(const plan::Problem& up, const plan::Problem& down) {
  const ops::Mixture mixture = mixture_of(up, down, 0);
  const Room room = make_room(mixture, up.m, 1 / static_cast<float>(numbers_.top_k), stream_);
  const Buffer map = expert_map(numbers_, true, device_, stream_);
  ops::MoeCall call = call_in(room, mixture, up.m, stream_);
  set_ids(call, draws_for(up.m), 0, map);
  ops::moe(mixture.experts, call);

  // A token's weights add up to 1, and each shared expert adds another.
  ops::Mixture one = mixture;
  one.options.top_k = one.experts.routed = 1;
  one.options.mapped_ids = one.experts.shared = 0;
  one.experts.device = BITMILL_CPU;
  std::vector<Buffer> on_host;
  for (ops::Stack* stack : {&one.experts.up, &one.experts.down}) {
    const Buffer& bytes = on_host.emplace_back(BITMILL_CPU, stack->weight.size());
    copy_bytes(device_, bytes.data(), stack->packed.data(), bytes.size(), stream_);
    stack->packed = {bytes.data(), bytes.size()};
  }
  const Room small = make_room(one, kPeriod, static_cast<float>(1 + numbers_.shared), nullptr);
  const Buffer zeros = repeated(std::vector<int32_t>(kPeriod), kPeriod, BITMILL_CPU, nullptr);
  ops::MoeCall reference = call_in(small, one, kPeriod, nullptr);
  set_ids(reference, zeros, 0, {});
  ops::moe(one.experts, reference);
  // The gate magnifies roundings, and one of them can move its result to the next FP8 code.
  return Expected(reference.on.y, up.quantizes() ? 1.0F / 8 : 1.0F / 16).matches(call.on.y, stream_);
}

}  // namespace bitmill::tune

// The tensors that a mixture of experts is timed and checked on.
#pragma once

#include <array>
#include <list>
#include <map>

#include "base/timer.hpp"
#include "ops/buffer.hpp"
#include "ops/moe.hpp"

namespace bitmill::tune {

// All the experts are copies of one, so that the CPU can check any routing by running that one.
class MixtureWorkload {
 public:
  // The bytes are one expert's packed weights. Later problems must have the same weights and numbers of experts.
  MixtureWorkload(const plan::Problem& up, const bitmill_matrix& up_bytes, const bitmill_matrix& down_bytes, int device,
                  const Timer& timer);

  // From ids to y, on cold experts. Without `pdl`, just the first launch waits, as it does behind another library's
  // kernel. The result is valid while the workload lives.
  Call call_of(const plan::Problem& up, const plan::Problem& down, bool pdl);

  // Whether every element of the result on a GPU agrees with the CPU's.
  bool is_right(const plan::Problem& up, const plan::Problem& down);

 private:
  // It serves calls with up to its tokens. y starts as NaN.
  struct Room {
    bitmill_dtype dtype;
    int64_t m;
    Buffer x, y, weights, workspace;
  };

  [[nodiscard]] static Room make_room(const ops::Mixture& mixture, int64_t m, float weight, void* stream);
  [[nodiscard]] static ops::MoeCall call_in(const Room& room, const ops::Mixture& mixture, int64_t m, void* stream);
  [[nodiscard]] ops::Mixture mixture_of(const plan::Problem& up, const plan::Problem& down, int64_t copy) const;
  const Buffer& draws_for(int64_t m);

  plan::Experts numbers_;
  int device_;
  void* stream_;
  int64_t copies_;  // of the whole mixture
  std::array<Buffer, 2> stacks_;
  Buffer map_;
  std::list<Room> rooms_;
  std::map<int64_t, Buffer> draws_;  // by M: several calls' ids
};

}  // namespace bitmill::tune

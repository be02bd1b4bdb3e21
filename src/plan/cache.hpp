// Remembers what has been worked out for a problem.
#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <mutex>
#include <unordered_map>

#include "plan/problem.hpp"

namespace bitmill::plan {

inline uint64_t hash_of(std::initializer_list<int64_t> parts) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t hash = 0;
  for (const int64_t part : parts) hash = ((hash ^ hash >> 32) + part) * kGoldenRatio;
  return hash;
}

// Decoding comes back to a few problems for ever, while prefill and the tuner bring ever new ones. So each kind has
// room of its own, and forgets only its own oldest. No model comes near filling that of decoding.
template <class Value>
class Cache {
 public:
  // make() runs with no lock held. A value of another version is made again.
  template <class Make>
  Value find_or_make(const Problem& problem, const Make& make, uint64_t version = 0) {
    std::unique_lock lock(mutex_);
    const auto known = entries_.find(problem);
    if (known != entries_.end() && known->second.version == version) return known->second.value;
    lock.unlock();
    Value value = make(problem);
    lock.lock();
    const auto [entry, is_new] = entries_.insert_or_assign(problem, Entry{value, version});
    if (is_new) make_room_for(entry->first);
    return value;
  }

 private:
  static constexpr int64_t kLargestBatch = 512;
  static constexpr size_t kMostDecoding = size_t{1} << 17, kMostOthers = size_t{1} << 13;

  struct Entry {
    Value value;
    uint64_t version;
  };

  // It tells a model's layers apart, and the schedules that a tuner forces.
  struct Hash {
    size_t operator()(const Problem& problem) const {
      const Schedule& forced = problem.options.forced;
      const auto sizes = static_cast<int64_t>(problem.layout().bytes + problem.scratch_bytes);
      return hash_of({sizes, problem.layout().n, problem.m}) ^ hash_of({forced.tokens, forced.rows, forced.k_split}) ^
             hash_of({forced.k_blocks, forced.prefetch, forced.window, forced.body}) >> 1;
    }
  };

  void make_room_for(const Problem& newest) {
    const bool is_decoding = newest.m <= kLargestBatch && newest.options.forced.is_open();
    std::deque<const Problem*>& queue = is_decoding ? decoding_ : others_;
    queue.push_back(&newest);
    if (queue.size() <= (is_decoding ? kMostDecoding : kMostOthers)) return;
    entries_.erase(entries_.find(*queue.front()));
    queue.pop_front();
  }

  std::mutex mutex_;
  std::unordered_map<Problem, Entry, Hash> entries_;
  std::deque<const Problem*> decoding_, others_;  // oldest first
};

}  // namespace bitmill::plan

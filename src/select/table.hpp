// A routing table: for each GPU and subject, the schedules that were measured to be best over ranges of M.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "select/subject.hpp"

namespace bitmill::select {

struct Range {
  int64_t least = 1, most = plan::kMaxTokens;

  [[nodiscard]] bool holds(int64_t m) const { return least <= m && m <= most; }
  [[nodiscard]] bool meets(Range other) const { return least <= other.most && other.least <= most; }
};

// The medians of one trial of a route against what would have run without it.
struct Evidence {
  int64_t m;
  double us, default_us;
  int64_t samples;
};

struct Route {
  Range m;
  std::string schedule;            // as text, so that one which this build lacks survives a merge
  std::vector<Evidence> evidence;  // by rising M

  // Such a route lies over those on our own kernels, which serve where cuBLASLt is off or cannot take the call.
  [[nodiscard]] bool is_cublaslt() const;
};

struct Key {
  std::string gpu;
  int64_t sm_count = 0;
  Subject subject;

  auto operator<=>(const Key&) const = default;
};

Key key_of(const plan::Device& device, Subject subject);
inline Key key_of(const plan::Problem& problem) { return key_of(*problem.device, subject_of(problem)); }

// Why a route would never be used on `device`, or "". With no device, only why this build could not use it anywhere.
std::string why_skipped(const Key& key, const Route& route, const plan::Device* device);

class Table {
 public:
  // Rejects a route that overlaps another of its kind.
  void add(const Key& key, Route route);

  // A newer route on our own kernels also ends an older one through cuBLASLt.
  void merge(const Table& newer);

  [[nodiscard]] const Route* find(const Key& key, int64_t m, bool cublaslt) const;
  [[nodiscard]] size_t size() const;

  // Each key's own routes come first, and both kinds by rising M.
  [[nodiscard]] const std::map<Key, std::vector<Route>>& routes() const { return routes_; }

 private:
  std::map<Key, std::vector<Route>> routes_;
};

}  // namespace bitmill::select

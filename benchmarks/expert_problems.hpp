// A mixture of experts as bitmill_experts reads it, and as bitmill_fit_cost finds it in that one's output.
#pragma once

#include <istream>
#include <string>

#include "ops/moe.hpp"
#include "select/subject.hpp"

namespace bitmill::benchmarks {

struct Mixture {
  std::string format;
  int count = 0, top_k = 0;
  int64_t hidden = 0, inner = 0;

  [[nodiscard]] Storage weight(int64_t n, int64_t k) const {
    return select::problem_of({"matmul", format, n, k}, 1, plan::named_device("h100")).weight;
  }
  [[nodiscard]] ops::Experts experts() const {
    return {count, 0, {weight(2 * inner, hidden)}, {weight(hidden, inner)}};
  }
  [[nodiscard]] std::string name() const { return text(format, ' ', count, ' ', top_k, ' ', hidden, ' ', inner); }

  friend std::istream& operator>>(std::istream& words, Mixture& to) {
    return words >> to.format >> to.count >> to.top_k >> to.hidden >> to.inner;
  }
};

}  // namespace bitmill::benchmarks

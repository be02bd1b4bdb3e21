// A mixture of experts as bitmill_expert_sweep reads it, and as bitmill_fit_cost finds it in that one's output.
#pragma once

#include <array>
#include <istream>
#include <string>

#include "base/error.hpp"
#include "select/subject.hpp"

namespace bitmill::benchmarks {

struct ExpertShape {
  std::string format, activations;  // "16", "fp8" for one scale per 128 columns, or "fp8-token"
  int count = 0, top_k = 0;
  int64_t hidden = 0, inner = 0;

  // The up product's and the down product's.
  [[nodiscard]] std::array<plan::Problem, 2> problems(int64_t m, const plan::Device& device) const {
    const std::string rest =
        text(activations == "16" ? "" : "-fp8", activations == "fp8" ? "-groups/" : "/", top_k, "-of-", count);
    std::array both = {select::problem_of({"experts-up" + rest, format, 2 * inner, hidden}, m, device),
                       select::problem_of({"experts-down" + rest, format, hidden, inner}, m, device)};
    for (plan::Problem& each : both)
      each.options.x_scales = activations == "fp8" ? ActivationScales::per_group : ActivationScales::per_token;
    return both;
  }
  [[nodiscard]] std::string name() const {
    return text(format, ' ', activations, ' ', count, ' ', top_k, ' ', hidden, ' ', inner);
  }

  friend std::istream& operator>>(std::istream& words, ExpertShape& to) {
    return words >> to.format >> to.activations >> to.count >> to.top_k >> to.hidden >> to.inner;
  }
};

}  // namespace bitmill::benchmarks

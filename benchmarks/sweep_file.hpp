// Reads bitmill_sweep's output back into the planner's problems.
#pragma once

#include <algorithm>
#include <iomanip>
#include <istream>
#include <map>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "plan/planner.hpp"
#include "plan/scaled_cost.hpp"
#include "plan/scaled_planner.hpp"

namespace bitmill::benchmarks {

// A plan of one launch.
struct Row {
  std::string problem;  // as "FORMAT N K M"
  std::string schedule;
  double us;  // the mean of its lines
};

inline std::vector<Row> read_rows(std::istream& csv) {
  std::map<std::pair<std::string, std::string>, std::vector<double>> times;
  for (std::string line; std::getline(csv, line);) {
    const size_t quote = line.find(",\"");
    if (quote == std::string::npos) continue;
    std::string problem = line.substr(0, line.rfind(',', quote - 1));
    std::ranges::replace(problem, ',', ' ');
    std::string schedule;
    char comma = 0;
    double us = 0;
    std::istringstream(line.substr(quote + 1)) >> std::quoted(schedule) >> comma >> us;
    if (us > 0 && schedule.starts_with("tile=") && schedule.find("body=") == std::string::npos) {
      times[{problem, schedule}].push_back(us);
    }
  }
  if (times.empty()) throw std::runtime_error("the input has no timings; pass the output of bitmill_sweep");
  std::vector<Row> rows;
  rows.reserve(times.size());
  for (const auto& [key, lines] : times) {
    rows.push_back(
        {key.first, key.second, std::reduce(lines.begin(), lines.end()) / static_cast<double>(lines.size())});
  }
  return rows;
}

// With the row's schedule forced.
inline std::variant<plan::Problem, plan::ScaledProblem> problem_of(const Row& row, const plan::Device& device) {
  std::string format;
  int64_t n = 0, k = 0, m = 0;
  std::istringstream(row.problem) >> format >> n >> k >> m;
  const std::string stored = format.substr(format.find(':') + 1);
  const Layout layout = make_layout(parse_format(stored, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE), n, k);
  const plan::Schedule forced = plan::parse_schedule(row.schedule);
  if (format.starts_with("w8a8")) {
    return plan::ScaledProblem{.m = m,
                               .n = n,
                               .k = k,
                               .block_scales = has_block_scales(layout),
                               .has_boxes = true,
                               .fast_accumulation = format.starts_with("w8a8-fast:"),
                               .device = &device,
                               .forced = forced};
  }
  if (stored != format) throw std::runtime_error(format + " includes the quantizer's time; leave it out");
  return plan::Problem{
      .layout = layout, .m = m, .device = &device, .workspace_bytes = plan::kMaxWorkspaceBytes, .forced = forced};
}

// By the formulas alone.
inline plan::Cost formula_cost(const plan::Problem& problem, const plan::Plan& chosen,
                               const plan::Coefficients& cycles) {
  return plan::predict(problem, chosen.schedule, chosen.geometry, cycles);
}

inline plan::Cost formula_cost(const plan::ScaledProblem& problem, const plan::Plan& chosen,
                               const plan::Coefficients& cycles) {
  return plan::predict(problem, chosen, cycles);
}

}  // namespace bitmill::benchmarks

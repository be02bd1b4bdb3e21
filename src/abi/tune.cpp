// bitmill_tune: check the request, turn it into the tuner's jobs, and pass on what it finds.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "abi/expert_fields.hpp"
#include "abi/handles.hpp"
#include "abi/problem.hpp"
#include "families/cublaslt/family.hpp"
#include "tune/table_file.hpp"
#include "tune/tuner.hpp"

namespace bitmill::abi {
namespace {

constexpr double kSecondsPerProblem = 10;
constexpr int64_t kLeastMToCopy = 65;  // below that, copying a weight for cuBLASLt takes longer than any product

std::vector<select::Range> read_ranges(const bitmill_tune_options& options, int64_t most_m) {
  if (options.m_count == 0) {
    if (options.min_m < 0 || options.min_m > most_m) {
      reject("min_m is ", options.min_m, "; it must be from 1 to the problem's m, which is ", most_m);
    }
    return tune::usual_ranges({std::max<int64_t>(options.min_m, 1), most_m});
  }
  if (options.min_m != 0) reject("min_m is ", options.min_m, ", and ms lists each M; leave one out");
  std::vector<select::Range> ranges;
  for (const int64_t m : std::set(&required(options.ms, "ms"), options.ms + options.m_count)) {
    if (m < 1 || m > plan::kMaxTokens) reject("ms has ", m, "; each must be from 1 to ", plan::kMaxTokens);
    ranges.push_back({m, m});
  }
  return ranges;
}

void check_tunable(const bitmill_problem& given) {
  const char* device = &required(given.device, "problem->device");
  if (ordinal_in(device) < 0) reject("device is \"", device, "\"; tuning needs a GPU of this machine, as cuda:N");
  if (plan::parse_schedule(given.schedule) != plan::Schedule{}) {
    reject("schedule is \"", given.schedule, "\", and tuning weighs them all; leave it out");
  }
  if (given.policy != nullptr) reject("policy is \"", given.policy, "\", and tuning has none; leave it out");
  if (given.unaligned != 0) reject("unaligned is set, and routes are tuned on aligned tensors; leave it out");
}

tune::Product read_tunable(const bitmill_problem& given, size_t index, const bitmill_tune_options& options) {
  check_tunable(given);
  const auto problem_at = [given](int64_t m) {
    bitmill_problem at = given;
    at.m = m;
    at.workspace_bytes = SIZE_MAX;
    plan::Problem problem = plan::in_one_launch(read_problem(at));
    problem.cublaslt = plan::Cublaslt::unfit;
    return problem;
  };
  const plan::Problem problem = problem_at(options.m_count > 0 ? 1 : given.m);  // rejects a bad one before any is timed
  if (problem.weight.gathers()) {
    reject("gathered_k is ", problem.layout().k,
           "; tune a plain weight with that K, whose routes a gathered one shares");
  }
  const bool is_scaled = problem.operation == plan::Operation::scaled_mm;
  const bool tries_cublaslt = options.no_cublaslt == 0 && given.invariant == 0 && !problem.has_experts() &&
                              (is_scaled ? !problem.options.has_integers() : problem.dtype != BITMILL_F16);
  return {index, problem_at, tries_cublaslt ? (is_scaled ? 1 : kLeastMToCopy) : INT64_MAX};
}

// Takes the problems from `next` to the end of their block.
tune::Job read_job(const std::vector<bitmill_problem>& problems, size_t& next, const bitmill_tune_options& options) {
  const bitmill_problem& first = problems[next];
  tune::Job job;
  do {
    job.products.push_back(read_tunable(problems[next], next, options));
    if (ordinal_in(problems[next].device) != ordinal_in(first.device) || problems[next].m != first.m) {
      reject("problems[", next, "] follows one with another device or m; give a block's problems the same");
    }
    ++next;
  } while (next < problems.size() && problems[next].follows != 0);
  job.ranges = read_ranges(options, first.m);
  const int device = ordinal_in(first.device);
  const int64_t most_m = job.ranges.back().most;
  std::vector<plan::Problem> largest;
  for (tune::Product& product : job.products) {
    largest.push_back(product.problem_at(most_m));
    if (most_m < product.least_cublaslt_m || !families::cublaslt::is_installed(device))
      product.least_cublaslt_m = INT64_MAX;
    if (product.least_cublaslt_m != INT64_MAX) largest.back().options.forced.cublaslt = 1;  // for the workspace
  }
  job.is_one_call = std::ranges::any_of(largest, &plan::Problem::has_experts);
  if (job.is_one_call) check_mixture(largest);
  job.make_trials = [=] { return tune::make_gpu_trials(device, largest, options.no_dependent_launch == 0); };
  return job;
}

bool report(const tune::Step& step, const bitmill_tune_options& options) {
  if (options.progress == nullptr) return true;
  bitmill_tune_progress progress{};
  progress.size = sizeof(progress);
  progress.problem = static_cast<int64_t>(step.product);
  progress.m = step.m;
  progress.done = step.done;
  progress.total = step.total;
  progress.warning = "";
  if (const auto& outcome = step.outcome) {
    progress.schedule = outcome->own.schedule.c_str();
    progress.us = outcome->own.evidence.back().us;
    progress.default_us = outcome->own.evidence.back().default_us;
    progress.cublaslt_us = outcome->cublaslt ? outcome->cublaslt->evidence.back().us : 0;
    progress.timed = outcome->timed;
    progress.candidates = outcome->candidates;
    progress.warning = outcome->warning.c_str();
  }
  return options.progress(&progress, options.context) == 0;
}

void tune_problems(const std::vector<bitmill_problem>& problems, const bitmill_tune_options& options,
                   select::Table& table) {
  if (!std::isfinite(options.seconds) || options.seconds < 0) {
    reject("seconds is ", options.seconds, "; pass a positive time, or 0 for the default");
  }
  std::vector<tune::Job> jobs;
  for (size_t next = 0; next < problems.size();) jobs.push_back(read_job(problems, next, options));
  select::Settings defaults;
  defaults.use_tables = select::lenient_settings()->use_tables;

  std::optional<tune::TableFile> file;
  if (options.path != nullptr) file.emplace(options.path, table);  // a bad path shows before any time is spent
  const auto keep_and_report = [&](const tune::Step& step) {
    if (file) file->add(step.routes);
    return report(step, options);
  };
  const double seconds =
      options.seconds > 0 ? options.seconds : kSecondsPerProblem * static_cast<double>(problems.size());
  const auto clock = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  tune::tune(jobs, {defaults, seconds, clock, keep_and_report}, table);
  if (file) file->save();
}

}  // namespace
}  // namespace bitmill::abi

bitmill_status bitmill_tune(const bitmill_problem* problems, size_t count, const bitmill_tune_options* options,
                            bitmill_table* table) {
  using namespace bitmill;
  return abi::guarded([&] {
    abi::tune_problems(abi::read_sized_array(problems, count, "problems"), abi::read_options(options),
                       abi::required(table, "table"));
  });
}

// bitmill_tune: check the request, turn it into the tuner's jobs, and pass on what it finds.
#include <cmath>
#include <set>

#include "abi/boundary.hpp"
#include "abi/problem.hpp"
#include "abi/routes.hpp"
#include "abi/table.hpp"
#include "abi/weight.hpp"
#include "tune/gpu_arena.hpp"
#include "tune/table_file.hpp"
#include "tune/tuner.hpp"

namespace bitmill::api {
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
  if (plan::parse_schedule(given.schedule != nullptr ? given.schedule : "") != plan::Schedule{}) {
    reject("schedule is \"", given.schedule, "\", and tuning weighs them all; leave it out");
  }
  if (given.policy != nullptr) reject("policy is \"", given.policy, "\", and tuning has none; leave it out");
  if (given.unaligned != 0) reject("unaligned is set, and routes are tuned on aligned tensors; leave it out");
}

tune::Job read_job(const bitmill_problem& given, const bitmill_tune_options& options) {
  check_tunable(given);
  const auto problem_at = [given](int64_t m) {
    bitmill_problem at = given;
    at.m = m;
    at.workspace_bytes = SIZE_MAX;
    select::AnyProblem problem = read_problem(at);
    std::visit([](auto& each) { each.cublaslt = plan::Cublaslt::unfit; }, problem);
    return problem;
  };
  problem_at(options.m_count > 0 ? 1 : given.m);  // rejects a bad problem before any is timed

  const std::vector<select::Range> ranges = read_ranges(options, given.m);
  const int device = ordinal_in(given.device);
  const bool is_scaled = given.operation == BITMILL_OPERATION_SCALED_MM;
  const bitmill_arm largest{.size = sizeof(largest),
                            .kind = is_scaled ? BITMILL_ARM_SCALED_MM : BITMILL_ARM_MATMUL,
                            .dtype = given.dtype,
                            .m = ranges.back().most,
                            .schedule = nullptr,
                            .no_dependent_launch = options.no_dependent_launch,
                            .fast_accumulation = given.fast_accumulation,
                            .activations = given.activations,
                            .chain_us = 0,
                            .invariant = given.invariant};
  const int64_t least_cublaslt_m = is_scaled ? 1 : kLeastMToCopy;
  const bool tries_cublaslt = options.no_cublaslt == 0 && given.invariant == 0 &&
                              (is_scaled || given.dtype != BITMILL_F16) && largest.m >= least_cublaslt_m &&
                              has_cublaslt(device);
  const Storage storage = read_spec(given.weight, "problem->weight");
  const Layout& layout = storage.layout;
  if (storage.gathers()) {
    reject("gathered_k is ", layout.k, "; tune a plain weight with that K, whose routes a gathered one shares");
  }
  return {.problem_at = problem_at,
          .make_arena = [=] { return tune::make_gpu_arena(device, layout, largest, tries_cublaslt); },
          .ranges = ranges,
          .least_cublaslt_m = tries_cublaslt ? least_cublaslt_m : INT64_MAX};
}

bool report(const tune::Step& step, const bitmill_tune_options& options) {
  if (options.progress == nullptr) return true;
  bitmill_tune_progress progress{};
  progress.size = sizeof(progress);
  progress.problem = static_cast<int64_t>(step.job);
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
  jobs.reserve(problems.size());
  for (const bitmill_problem& problem : problems) jobs.push_back(read_job(problem, options));
  select::Settings defaults;
  defaults.use_tables = select::lenient_settings()->use_tables;

  std::optional<tune::TableFile> file;
  if (options.path != nullptr) file.emplace(options.path, table);  // a bad path shows before any time is spent
  const auto keep_and_report = [&](const tune::Step& step) {
    if (file) file->add(step.routes);
    return report(step, options);
  };
  const double seconds = options.seconds > 0 ? options.seconds : kSecondsPerProblem * static_cast<double>(jobs.size());
  tune::tune(jobs, {defaults, seconds, tune::steady_seconds, keep_and_report}, table);
  if (file) file->save();
}

}  // namespace
}  // namespace bitmill::api

bitmill_status bitmill_tune(const bitmill_problem* problems, size_t count, const bitmill_tune_options* options,
                            bitmill_table* table) {
  namespace api = bitmill::api;
  return api::guarded([&] {
    api::tune_problems(api::read_sized_array(problems, count, "problems"),
                       options != nullptr ? api::read_sized(options, "options") : bitmill_tune_options{},
                       api::required(table, "table"));
  });
}

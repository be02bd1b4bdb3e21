// bitmill_tune, with a Python function for its progress.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "fields.hpp"
#include "table.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

// No exception may cross the C ABI, so the first one ends the run and waits here.
struct Listener {
  nb::handle function;
  std::exception_ptr thrown;

  static int32_t hear(const bitmill_tune_progress* step, void* context) {
    auto& listener = *static_cast<Listener*>(context);
    const nb::gil_scoped_acquire with_gil;
    // A pending Ctrl-C is taken first. It would otherwise strike inside the function, which would miss this step.
    if (PyErr_CheckSignals() != 0) listener.thrown = std::make_exception_ptr(nb::python_error());
    try {
      const bitmill_tune_progress& at = *step;
      listener.function(BITMILL_DICT(at.problem, at.m, at.done, at.total, at.schedule, at.us, at.default_us,
                                     at.cublaslt_us, at.timed, at.candidates, at.warning));
    } catch (...) {
      if (!listener.thrown) listener.thrown = std::current_exception();
    }
    return listener.thrown ? 1 : 0;
  }
};

using Problem = std::pair<Spec, nb::dict>;

void tune(const std::vector<Problem>& problems, const std::string& device, int64_t min_m, int64_t max_m,
          const std::vector<int64_t>& ms, double seconds, bool dependent_launch, bool cublaslt, const nb::bytes& path,
          const nb::callable& progress, const Table& table) {
  std::vector<bitmill_weight_spec> specs;
  specs.reserve(problems.size());  // the problems point into it
  std::vector<bitmill_problem> abi_problems;
  for (const auto& [spec, given] : problems) {
    bitmill_problem& problem = abi_problems.emplace_back(Fields<bitmill_problem>(given).abi);
    problem.weight = &specs.emplace_back(spec.to_abi());
    problem.m = max_m;
    problem.device = device.c_str();
  }
  Listener listener{progress, nullptr};
  auto options = sized<bitmill_tune_options>();
  options.min_m = min_m;
  options.ms = ms.data();
  options.m_count = ms.size();
  options.seconds = seconds;
  options.no_dependent_launch = dependent_launch ? 0 : 1;
  options.no_cublaslt = cublaslt ? 0 : 1;
  options.path = path.size() > 0 ? path.c_str() : nullptr;
  options.progress = Listener::hear;
  options.context = &listener;
  run_without_gil(bitmill_tune, abi_problems.data(), abi_problems.size(), &options, table.handle());
  if (listener.thrown) std::rethrow_exception(listener.thrown);
}

}  // namespace

void bind_tuning(nb::module_& module) {
  using namespace nb::literals;
  module.def("tune", tune, "problems"_a, "device"_a, "min_m"_a, "max_m"_a, "ms"_a, "seconds"_a, "dependent_launch"_a,
             "cublaslt"_a, "path"_a, "progress"_a, "table"_a);
}

}  // namespace bitmill::python

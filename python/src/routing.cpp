// Routing tables, the tuner that fills them, and settings. A table has no lock of its own, so its methods keep the GIL.
#include <bitmill/routing.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/atomic_file.hpp"
#include "fields.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

class Table {
 public:
  // `make` is one of the ABI's functions that give a new table.
  template <class Make>
  explicit Table(const Make& make) {
    bitmill_table* table = nullptr;
    check(make(&table));
    handle_.reset(table);
  }

  [[nodiscard]] bitmill_table* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<bitmill_table, decltype(&bitmill_table_destroy)> handle_{nullptr, bitmill_table_destroy};
};

Table load_table(const nb::bytes& path) {
  return Table([&](bitmill_table** table) { return bitmill_table_load(path.c_str(), table); });
}

size_t count_routes(const Table& table) {
  size_t count = 0;
  check(bitmill_table_get_routes(table.handle(), nullptr, nullptr, 0, &count));
  return count;
}

nb::list list_routes(const Table& table, const std::optional<std::string>& device) {
  size_t count = count_routes(table);
  std::vector routes(count, sized<bitmill_route>());
  check(bitmill_table_get_routes(table.handle(), device ? device->c_str() : nullptr, routes.data(), count, &count));
  nb::list result;
  for (const bitmill_route& route : routes) {
    result.append(BITMILL_DICT(route.gpu, route.sm_count, route.operation, route.format, route.n, route.k, route.min_m,
                               route.max_m, route.schedule, route.us, route.default_us, route.samples, route.skipped));
  }
  return result;
}

nb::dict get_routing() {
  auto routing = sized<bitmill_routing>();
  check(bitmill_get_routing(&routing));
  nb::dict fields = BITMILL_DICT(routing.policy, routing.overrides, routing.table_routes);
  fields["use_tables"] = routing.use_tables != 0;
  fields["log_level"] = routing.log_level == BITMILL_LOG_ROUTES ? "routes" : "off";
  return fields;
}

void set_log_level(const std::string& level) {
  if (level != "off" && level != "routes") bad_value("level is '" + level + "'; pass 'off' or 'routes'");
  check(bitmill_set_log(level == "routes" ? BITMILL_LOG_ROUTES : BITMILL_LOG_OFF, nullptr, nullptr));
}

using Bytes = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Any other file is written by the code that saves tables.
std::optional<std::pair<int, std::string>> write_file(const nb::bytes& path, const std::vector<Bytes>& buffers) {
  const std::string name = path.c_str();
  std::vector<std::string_view> pieces;
  pieces.reserve(buffers.size());
  for (const Bytes& buffer : buffers) pieces.emplace_back(reinterpret_cast<const char*>(buffer.data()), buffer.size());
  try {
    const nb::gil_scoped_release without_gil;
    write_atomically(name, pieces);
    return std::nullopt;
  } catch (const WriteFailure& failure) {
    return std::pair(failure.code, failure.what());
  }
}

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

void bind_routing(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Table>(module, "Table")
      .def_static("empty", [] { return Table(bitmill_table_create); })
      .def_static("shipped", [] { return Table(bitmill_table_get_shipped); })
      .def_static("load", load_table)
      .def("save",
           [](const Table& table, const nb::bytes& path) { check(bitmill_table_save(table.handle(), path.c_str())); })
      .def("merge",
           [](const Table& table, const Table& newer) { check(bitmill_table_merge(table.handle(), newer.handle())); })
      .def("merge_into",
           [](const Table& table, const nb::bytes& path, const Table& older) {
             check(bitmill_table_merge_into_file(table.handle(), path.c_str(), older.handle()));
           })
      .def("routes", list_routes, "device"_a.none())
      .def("__len__", count_routes);
  module.def("set_table", [](const Table& table) { check(bitmill_set_table(table.handle())); });
  module.def("use_tables", [](bool use) { check(bitmill_use_tables(use ? 1 : 0)); });
  module.def("set_overrides", [](const std::string& overrides) { check(bitmill_set_overrides(overrides.c_str())); });
  module.def("set_policy", [](const std::string& policy) { check(bitmill_set_policy(policy.c_str())); });
  module.def("set_log_level", set_log_level);
  module.def("get_routing", get_routing);
  module.def("write_file", write_file);
  module.def("tune", tune, "problems"_a, "device"_a, "min_m"_a, "max_m"_a, "ms"_a, "seconds"_a, "dependent_launch"_a,
             "cublaslt"_a, "path"_a, "progress"_a, "table"_a);
}

}  // namespace bitmill::python

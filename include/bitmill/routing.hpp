// C++17 ownership and exceptions over routing.h, whose comments say what each call does.
#pragma once

#include <bitmill/routing.h>

#include <bitmill/bitmill.hpp>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

namespace bitmill {  // NOLINT(modernize-concat-nested-namespaces): a nested inline name needs C++20
inline namespace v1 {

// A routing table. Move-only.
class Table {
 public:
  // With no routes.
  Table() : Table(bitmill_table_create) {}
  static Table load(const char* path) { return Table(bitmill_table_load, path); }
  static Table shipped() { return Table(bitmill_table_get_shipped); }

  void merge(const Table& newer) { check(bitmill_table_merge(handle_.get(), newer.get())); }
  void save(const char* path) const { check(bitmill_table_save(get(), path)); }
  void merge_into_file(const char* path, const Table* older = nullptr) const {
    check(bitmill_table_merge_into_file(get(), path, older != nullptr ? older->get() : nullptr));
  }

  // Their texts live until the table is changed or destroyed.
  [[nodiscard]] std::vector<bitmill_route> routes(const char* device = nullptr) const {
    return detail::list_of<bitmill_route>(bitmill_table_get_routes, get(), device);
  }

  [[nodiscard]] bitmill_table* get() const noexcept { return handle_.get(); }

 private:
  template <class Make, class... Arguments>
  explicit Table(Make* make, Arguments... arguments)
      : handle_(detail::result_of<bitmill_table*>(nullptr, make, arguments...)) {}

  struct Destroy {
    void operator()(bitmill_table* handle) const noexcept { bitmill_table_destroy(handle); }
  };
  std::unique_ptr<bitmill_table, Destroy> handle_;
};

inline void set_table(const Table& table) { check(bitmill_set_table(table.get())); }
inline void clear_table() { check(bitmill_set_table(nullptr)); }
inline void use_tables(bool use) { check(bitmill_use_tables(use ? 1 : 0)); }
inline void set_overrides(const char* overrides) { check(bitmill_set_overrides(overrides)); }
inline void set_policy(const char* policy) { check(bitmill_set_policy(policy)); }

inline void set_log(int32_t level, bitmill_log_function function = nullptr, void* context = nullptr) {
  check(bitmill_set_log(level, function, context));
}

inline bitmill_routing get_routing() { return detail::result_of(sized<bitmill_routing>(), bitmill_get_routing); }

// `progress` takes the place of the options' function, and returns whether to go on. If it throws, the run ends, the
// table keeps what was found, and the exception comes out of this call.
inline void tune(const std::vector<bitmill_problem>& problems, Table& table,
                 bitmill_tune_options options = sized<bitmill_tune_options>(),
                 const std::function<bool(const bitmill_tune_progress&)>& progress = {}) {
  std::exception_ptr thrown;
  auto go_on = [&](const bitmill_tune_progress& step) noexcept {
    try {
      return progress(step);
    } catch (...) {
      thrown = std::current_exception();
      return false;
    }
  };
  if (progress) {
    options.context = &go_on;
    options.progress = [](const bitmill_tune_progress* step, void* context) -> int32_t {
      return (*static_cast<decltype(go_on)*>(context))(*step) ? 0 : 1;
    };
  }
  const bitmill_status status = bitmill_tune(problems.data(), problems.size(), &options, table.get());
  if (thrown) std::rethrow_exception(thrown);
  check(status);
}

}  // namespace v1
}  // namespace bitmill

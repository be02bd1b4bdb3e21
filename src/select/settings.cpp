#include "select/settings.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/words.hpp"
#include "select/table_json.hpp"

namespace bitmill::select {
namespace {

struct State {
  std::shared_ptr<const Settings> settings;
  std::map<std::string, std::string> errors;  // by variable
};

// Whether the value is `on`.
bool parse_switch(std::string_view value, std::string_view off, std::string_view on) {
  if (value != off && value != on) reject("it is \"", value, "\"; set it to ", off, " or ", on);
  return value == on;
}

std::shared_ptr<const Table> load_tables(std::string_view paths) {
  auto table = std::make_shared<Table>();
  for (const std::string_view path : split(paths, ':')) table->merge(load_table(std::string(path)));
  return table;
}

State read_environment() {
  Settings first;
  State state;
  const auto read = [&](const char* variable, const auto& apply) {
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): the library never sets one
    try {
      if (value != nullptr && !trimmed(value).empty()) apply(trimmed(value));
    } catch (const Failure& failure) {
      state.errors[variable] = failure.what();
    }
  };
  using Value = std::string_view;
  read(kPolicyVariable, [&](Value value) { first.policy = parse_policy(value); });
  read(kOverridesVariable, [&](Value value) { first.overrides = parse_overrides(value); });
  read(kTableVariable, [&](Value value) { first.table = load_tables(value); });
  read(kUseTablesVariable, [&](Value value) { first.use_tables = parse_switch(value, "0", "1"); });
  read(kLogVariable, [&](Value value) { first.log.level = parse_switch(value, "off", "routes") ? 1 : 0; });
  state.settings = std::make_shared<Settings>(std::move(first));
  return state;
}

std::mutex state_mutex;
std::atomic<uint64_t> version = 1;

State& state() {
  static State& known = *new State(read_environment());  // never destroyed: calls may come from exit handlers
  return known;
}

}  // namespace

Policy parse_policy(std::string_view name) {
  for (const Policy policy : {Policy::measured, Policy::published}) {
    if (name == policy_name(policy)) return policy;
  }
  reject("policy is \"", name, R"("; use "measured" or "published")");
}

const char* policy_name(Policy policy) { return policy == Policy::published ? "published" : "measured"; }

std::shared_ptr<const Settings> settings() {
  const std::lock_guard lock(state_mutex);
  for (const auto& [variable, error] : state().errors) {
    const bool is_unused = variable == kTableVariable && !state().settings->asks_tables();
    if (!is_unused) reject("the environment variable ", variable, " is invalid: ", error);
  }
  return state().settings;
}

std::shared_ptr<const Settings> lenient_settings() {
  const std::lock_guard lock(state_mutex);
  return state().settings;
}

void change_settings(const char* variable, const std::function<void(Settings&)>& change) {
  const std::lock_guard lock(state_mutex);
  auto changed = std::make_shared<Settings>(*state().settings);
  change(*changed);
  state().settings = std::move(changed);
  state().errors.erase(variable);
  ++version;
}

uint64_t settings_version() { return version.load(); }

void prepare() {
  state();
  shipped_table();
}

}  // namespace bitmill::select

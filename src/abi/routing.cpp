// The entry points of the routing settings.
#include <memory>
#include <string>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "select/settings.hpp"

using namespace bitmill;
using select::Settings;

bitmill_status bitmill_set_table(const bitmill_table* table) {
  return abi::guarded([&] {
    const auto copy = table != nullptr ? std::make_shared<select::Table>(*table) : std::make_shared<select::Table>();
    select::change_settings(select::kTableVariable, [&](Settings& settings) { settings.table = copy; });
  });
}

bitmill_status bitmill_use_tables(int32_t use) {
  return abi::guarded([&] {
    select::change_settings(select::kUseTablesVariable, [&](Settings& settings) { settings.use_tables = use != 0; });
  });
}

bitmill_status bitmill_set_overrides(const char* overrides) {
  return abi::guarded([&] {
    const auto parsed = select::parse_overrides(overrides != nullptr ? overrides : "");
    select::change_settings(select::kOverridesVariable, [&](Settings& settings) { settings.overrides = parsed; });
  });
}

bitmill_status bitmill_set_policy(const char* policy) {
  return abi::guarded([&] {
    const select::Policy parsed = select::parse_policy(&abi::required(policy, "policy"));
    select::change_settings(select::kPolicyVariable, [&](Settings& settings) { settings.policy = parsed; });
  });
}

bitmill_status bitmill_set_log(int32_t level, bitmill_log_function function, void* context) {
  return abi::guarded([&] {
    if (level != BITMILL_LOG_OFF && level != BITMILL_LOG_ROUTES) {
      bitmill::reject("level is ", level, "; pass BITMILL_LOG_OFF or BITMILL_LOG_ROUTES");
    }
    select::change_settings(select::kLogVariable, [&](Settings& settings) {
      settings.log = {level, function, context};
    });
  });
}

bitmill_status bitmill_get_routing(bitmill_routing* routing) {
  return abi::guarded([&] {
    const size_t size = abi::checked_size(routing, "routing");
    const auto settings = select::settings();
    thread_local std::string overrides;
    overrides.clear();
    for (const select::Override& each : settings->overrides) overrides += (overrides.empty() ? "" : "; ") + each.text;
    abi::write_sized(routing, size,
                     bitmill_routing{.size = size,
                                     .policy = select::policy_name(settings->policy),
                                     .overrides = overrides.c_str(),
                                     .use_tables = settings->use_tables ? 1 : 0,
                                     .log_level = settings->log.level,
                                     .table_routes = static_cast<int64_t>(settings->table->size())});
  });
}

// The entry points of the routing settings.
#include "api/boundary.hpp"
#include "api/table.hpp"
#include "route/log.hpp"

namespace api = bitmill::api;
namespace route = bitmill::route;
using route::Settings;

bitmill_status bitmill_set_table(const bitmill_table* table) {
  return api::guarded([&] {
    const auto copy = table != nullptr ? std::make_shared<route::Table>(*table) : std::make_shared<route::Table>();
    route::change_settings(route::kTableVariable, [&](Settings& settings) { settings.table = copy; });
  });
}

bitmill_status bitmill_use_tables(int32_t use) {
  return api::guarded([&] {
    route::change_settings(route::kUseTablesVariable, [&](Settings& settings) { settings.use_tables = use != 0; });
  });
}

bitmill_status bitmill_set_overrides(const char* overrides) {
  return api::guarded([&] {
    const auto parsed = route::parse_overrides(overrides != nullptr ? overrides : "");
    route::change_settings(route::kOverridesVariable, [&](Settings& settings) { settings.overrides = parsed; });
  });
}

bitmill_status bitmill_set_policy(const char* policy) {
  return api::guarded([&] {
    const route::Policy parsed = route::parse_policy(&api::required(policy, "policy"));
    route::change_settings(route::kPolicyVariable, [&](Settings& settings) { settings.policy = parsed; });
  });
}

bitmill_status bitmill_set_log(int32_t level, bitmill_log_function function, void* context) {
  return api::guarded([&] {
    if (level != BITMILL_LOG_OFF && level != BITMILL_LOG_ROUTES) {
      bitmill::reject("level is ", level, "; pass BITMILL_LOG_OFF or BITMILL_LOG_ROUTES");
    }
    route::forget_logged_routes();
    route::change_settings(route::kLogVariable, [&](Settings& settings) { settings.log = {level, function, context}; });
  });
}

bitmill_status bitmill_get_routing(bitmill_routing* routing) {
  return api::guarded([&] {
    const size_t size = api::checked_size(routing, "routing");
    const auto settings = route::settings();
    thread_local std::string overrides;
    overrides.clear();
    for (const route::Override& each : settings->overrides) overrides += (overrides.empty() ? "" : "; ") + each.text;
    api::write_sized(routing, size,
                     bitmill_routing{.size = size,
                                     .policy = route::policy_name(settings->policy),
                                     .overrides = overrides.c_str(),
                                     .use_tables = settings->use_tables ? 1 : 0,
                                     .log_level = settings->log.level,
                                     .table_routes = static_cast<int64_t>(settings->table->size())});
  });
}

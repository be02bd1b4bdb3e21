// What the user has said about routing, through the API or the environment.
#pragma once

#include <bitmill/routing.h>

#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "select/overrides.hpp"

namespace bitmill::select {

enum class Policy : uint8_t { measured, published };

Policy parse_policy(std::string_view name);
const char* policy_name(Policy policy);

struct Log {
  struct Reported {
    std::mutex mutex;
    std::set<std::pair<Key, std::string>> routes;
  };

  int32_t level = BITMILL_LOG_OFF;
  bitmill_log_function function = nullptr;
  void* context = nullptr;
  std::shared_ptr<Reported> reported = std::make_shared<Reported>();  // so a new log sees every route again
};

struct Settings {
  Policy policy = Policy::measured;
  std::vector<Override> overrides;
  std::shared_ptr<const Table> table = std::make_shared<Table>();
  bool use_tables = true;
  Log log;

  [[nodiscard]] bool asks_tables() const { return use_tables && policy != Policy::published; }
};

inline constexpr const char *kPolicyVariable = "BITMILL_POLICY", *kOverridesVariable = "BITMILL_OVERRIDES",
                            *kTableVariable = "BITMILL_TABLE", *kUseTablesVariable = "BITMILL_USE_TABLES",
                            *kLogVariable = "BITMILL_LOG";

// Rejects while a variable is invalid.
std::shared_ptr<const Settings> settings();

// An invalid variable counts as unset. The tuner must run even while BITMILL_TABLE names the file that it is to write.
std::shared_ptr<const Settings> lenient_settings();

// `change` sets all that `variable` would, and so lifts that variable's error.
void change_settings(const char* variable, const std::function<void(Settings&)>& change);

// Grows with each change.
uint64_t settings_version();

// Reads the environment and the tables, which the first product would otherwise wait for.
void prepare();

}  // namespace bitmill::select

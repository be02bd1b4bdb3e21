#include "select/log.hpp"

#include <cstdio>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "base/error.hpp"

namespace bitmill::select {
namespace {

std::mutex logged_mutex;
std::set<std::pair<Key, std::string>> logged;

}  // namespace

void log_once(const Log& log, const Key& key, int64_t m, const Decision& decision) {
  const std::string route = text(plan::to_text(decision.candidate.schedule), ", chosen by the ", decision.chosen_by);
  {
    const std::lock_guard lock(logged_mutex);
    if (!logged.emplace(key, route).second) return;
  }
  const std::string line =
      text("bitmill: ", to_text(key.subject), " M=", m, " on ", key.gpu, " runs ", route, ": ", decision.reason);
  if (log.function != nullptr) return log.function(line.c_str(), log.context);
  static_cast<void>(std::fputs((line + '\n').c_str(), stderr));
}

void forget_logged_routes() {
  const std::lock_guard lock(logged_mutex);
  logged.clear();
}

}  // namespace bitmill::select

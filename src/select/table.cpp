#include "select/table.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "base/error.hpp"

namespace bitmill::select {
namespace {

std::pair<bool, int64_t> place_of(const Route& route) { return {route.is_cublaslt(), route.m.least}; }

// A part in which nothing was timed still rests on the timings of the whole.
Route part_of(Route route, Range m) {
  route.m = m;
  const auto is_outside = [&](const Evidence& evidence) { return !m.holds(evidence.m); };
  if (!std::ranges::all_of(route.evidence, is_outside)) std::erase_if(route.evidence, is_outside);
  return route;
}

std::vector<Route> without(const std::vector<Route>& routes, const Route& newer) {
  std::vector<Route> left;
  for (const Route& route : routes) {
    const Range m = route.m, cut = newer.m;
    if (!m.meets(cut) || (newer.is_cublaslt() && !route.is_cublaslt())) {
      left.push_back(route);
      continue;
    }
    if (m.least < cut.least) left.push_back(part_of(route, {m.least, cut.least - 1}));
    if (m.most > cut.most) left.push_back(part_of(route, {cut.most + 1, m.most}));
  }
  return left;
}

// What one of them still carries from the other's range was superseded there.
void join(Route& first, const Route& second) {
  std::erase_if(first.evidence, [&](const Evidence& evidence) { return evidence.m > first.m.most; });
  std::ranges::copy_if(second.evidence, std::back_inserter(first.evidence),
                       [&](const Evidence& evidence) { return evidence.m > first.m.most; });
  first.m.most = second.m.most;
}

std::vector<Route> with_neighbours_joined(std::vector<Route> routes) {
  std::ranges::sort(routes, {}, place_of);
  std::vector<Route> joined;
  for (Route& route : routes) {
    if (joined.empty() || joined.back().schedule != route.schedule || joined.back().m.most + 1 != route.m.least) {
      joined.push_back(std::move(route));
      continue;
    }
    join(joined.back(), route);
  }
  return joined;
}

}  // namespace

bool Route::is_cublaslt() const {
  if (schedule.find("cublaslt") == std::string::npos) return false;
  try {
    return plan::parse_schedule(schedule).cublaslt == 1;
  } catch (const Failure&) {
    return true;
  }
}

Key key_of(const plan::Device& device, Subject subject) {
  return {device.product.empty() ? device.name : device.product, device.sm_count, std::move(subject)};
}

std::string why_skipped(const Key& key, const Route& route, const plan::Device* device) {
  if (const Key here = device != nullptr ? key_of(*device, key.subject) : key; here != key) {
    return text("it is for ", key.gpu, " with ", key.sm_count, " SMs, and this is ", here.gpu, " with ", here.sm_count);
  }
  try {
    const plan::Schedule schedule = plan::parse_schedule(route.schedule);
    const plan::Device none;
    const plan::Problem problem = problem_of(key.subject, route.m.least, device != nullptr ? *device : none);
    const Subject known = subject_of(problem);
    if (known != key.subject) return text("this build calls that problem \"", to_text(known), "\"");
    if (device != nullptr) plan::choose(problem, schedule);
    return "";
  } catch (const Failure& failure) {
    return failure.what();
  }
}

void Table::add(const Key& key, Route route) {
  std::vector<Route>& routes = routes_[key];
  const auto next = std::ranges::upper_bound(routes, place_of(route), {}, place_of);
  const auto check_apart = [](const Route& first, const Route& second) {
    if (first.is_cublaslt() != second.is_cublaslt() || first.m.most < second.m.least) return;
    reject("two routes hold M = ", second.m.least, "; keep one");
  };
  if (next != routes.begin()) check_apart(*std::prev(next), route);
  if (next != routes.end()) check_apart(route, *next);
  std::ranges::stable_sort(route.evidence, {}, &Evidence::m);
  routes.insert(next, std::move(route));
}

void Table::merge(const Table& newer) {
  for (const auto& [key, added] : newer.routes_) {
    std::vector<Route> routes = routes_[key];
    for (const Route& route : added) routes = without(routes, route);
    routes.insert(routes.end(), added.begin(), added.end());
    routes_[key] = with_neighbours_joined(std::move(routes));
  }
}

const Route* Table::find(const Key& key, int64_t m, bool cublaslt) const {
  const auto entry = routes_.find(key);
  if (entry == routes_.end()) return nullptr;
  for (const Route& route : entry->second) {
    if (route.m.holds(m) && route.is_cublaslt() == cublaslt) return &route;
  }
  return nullptr;
}

size_t Table::size() const {
  size_t count = 0;
  for (const auto& [key, routes] : routes_) count += routes.size();
  return count;
}

}  // namespace bitmill::select

#include "select/overrides.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "base/words.hpp"

namespace bitmill::select {
namespace {

int64_t parse_count(std::string_view key, std::string_view digits) {
  const int value = parse_int(digits).value_or(0);
  if (value < 1)
    reject("its filter has \"", digits, "\" for ", key, "; use a whole number from 1 to ", plan::kMaxTokens);
  return value;
}

Range parse_range(std::string_view value) {
  const size_t dash = value.find('-');
  const int64_t least = parse_count("m", trimmed(value.substr(0, dash)));
  if (dash == std::string_view::npos) return {least, least};
  const std::string_view most = trimmed(value.substr(dash + 1));
  const Range range{least, most.empty() ? plan::kMaxTokens : parse_count("m", most)};
  if (range.least > range.most) reject("its filter has m=", value, "; write the smaller end first");
  return range;
}

bool is_filter_key(std::string_view key) {
  return key == "format" || key == "operation" || key == "n" || key == "k" || key == "m";
}

void parse_filter(std::string_view filter, Override& result) {
  std::set<std::string_view> seen;
  for (const std::string_view item : split(filter, ',')) {
    const size_t equals = item.find('=');
    const std::string_view key = trimmed(item.substr(0, equals));
    const std::string_view value = equals == std::string_view::npos ? "" : trimmed(item.substr(equals + 1));
    if (!seen.insert(key).second) reject("its filter gives ", key, " twice; keep one");
    if (key == "format") {
      result.filter.format = format_name(parse_format(value, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE));
    } else if (key == "operation") {
      constexpr std::array kKinds = {"matmul", "scaled_mm", "experts", "experts-up", "experts-down"};
      if (std::ranges::count(kKinds, value) == 0) reject("its filter has ", item, "; use ", one_of(kKinds));
      result.filter.operation = value;
    } else if (key == "n" || key == "k") {
      (key == "n" ? result.filter.n : result.filter.k) = parse_count(key, value);
    } else if (key == "m") {
      result.m = parse_range(value);
    } else {
      reject("its filter has the unknown key \"", key, "\"; the keys are format, operation, n, k and m");
    }
  }
}

// Problems that the override could meet, with room for any schedule where the filter leaves a size open.
std::vector<Subject> examples_for(const Override& override) {
  constexpr int64_t kRoomySize = 8192;
  const Subject& filter = override.filter;
  std::vector<Subject> examples;
  std::vector operations(kOperations.begin(), kOperations.end());
  operations.insert(operations.end(),
                    {"experts-up-fp8/2-of-8", "experts-down-fp8/2-of-8", "experts-up/2-of-8", "experts-down/2-of-8"});
  for (const char* operation : operations) {
    for (const char* format : {"fp8-channel", "fp8-block", "int4-g128"}) {
      const Subject subject{operation, filter.format.empty() ? format : filter.format,
                            filter.n > 0 ? filter.n : kRoomySize, filter.k > 0 ? filter.k : kRoomySize};
      if (override.matches(subject)) examples.push_back(subject);
    }
  }
  return examples;
}

// Between them, these two GPUs have every kernel.
void check_exists(const Override& override) {
  std::string first_refusal;
  for (const char* device : {"h100", "a100"}) {
    for (const Subject& subject : examples_for(override)) {
      try {
        plan::choose(problem_of(subject, override.m.least, plan::named_device(device)), override.schedule);
        return;
      } catch (const Failure& failure) {
        if (first_refusal.empty()) first_refusal = failure.what();
      }
    }
  }
  reject("no GPU has a kernel for it. For one, ", first_refusal);
}

Override parse_override(std::string_view written) {
  Override result{.text = std::string(written), .filter = {}, .m = {}, .schedule = {}};
  const size_t colon = written.find(':');
  if (colon != std::string_view::npos) {
    parse_filter(written.substr(0, colon), result);
  } else if (const std::string_view key = trimmed(written.substr(0, written.find('='))); is_filter_key(key)) {
    reject("it starts with a filter; end that with a colon, as in m=1-16:k_split=4");
  }
  result.schedule = plan::parse_schedule(written.substr(colon + 1));  // no colon counts as -1
  if (result.schedule == plan::Schedule{})
    reject("it has no schedule; add one after the colon, as in n=4096:k_split=4");
  check_exists(result);
  return result;
}

}  // namespace

// Most schedules of a dense product cannot run on experts, so those match only a filter that names them.
bool Override::matches(const Subject& subject) const {
  return subject.operation.starts_with(filter.operation) && !(subject.has_experts() && filter.operation.empty()) &&
         (filter.format.empty() || filter.format == subject.format) && (filter.n == 0 || filter.n == subject.n) &&
         (filter.k == 0 || filter.k == subject.k);
}

std::vector<Override> parse_overrides(std::string_view overrides) {
  std::vector<Override> result;
  for (const std::string_view written : split(overrides, ';')) {
    try {
      result.push_back(parse_override(written));
    } catch (const Failure& failure) {
      reject("the override \"", written, "\" is invalid: ", failure.what());
    }
  }
  return result;
}

}  // namespace bitmill::select

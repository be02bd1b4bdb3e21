#include "plan/schedule.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>

#include "base/error.hpp"
#include "base/words.hpp"

namespace bitmill::plan {
namespace {

struct Field {
  std::string_view name;
  int Schedule::*member;
  int least, most;
  bool power_of_two;
  bool is_route = false;
};

constexpr std::array kFields = {
    Field{"tile", &Schedule::tile, 0, 1, false},
    Field{"tokens", &Schedule::tokens, 8, 256, false},
    Field{"warp_rows", &Schedule::warp_rows, 16, 256, true},
    Field{"rows", &Schedule::rows, 16, 8192, false},
    Field{"k_split", &Schedule::k_split, 1, 32, false},
    Field{"k_blocks", &Schedule::k_blocks, 1, kMaxKBlocks, false},
    Field{"prefetch", &Schedule::prefetch, 0, 31, false},
    Field{"window", &Schedule::window, 1, 1024, false},
    Field{"resident", &Schedule::resident, 0, 32, false},
    Field{"pair", &Schedule::pair, 0, 1, false, true},
    Field{"fp8", &Schedule::fp8, 0, 1, false, true},
    Field{"cublaslt", &Schedule::cublaslt, 0, 1, false, true},
    Field{"body", &Schedule::body, 0, INT_MAX, false, true},
};

bool is_given(const Schedule& schedule, const Field& field) {
  return schedule.*field.member > (field.is_route ? 0 : kFree);
}

const Field& find_field(std::string_view name) {
  const auto* field = std::ranges::find(kFields, name, &Field::name);
  if (field != kFields.end()) return *field;
  reject("schedule has the unknown key \"", name, "\"; the keys are ", one_of(kFields, &Field::name));
}

void parse_item(Schedule& schedule, std::string_view item) {
  const size_t equals = item.find('=');
  if (equals == std::string_view::npos) {
    reject("schedule has the item \"", item, "\"; write key=value, as in rows=64,k_split=4");
  }
  const Field& field = find_field(trimmed(item.substr(0, equals)));
  const std::string_view digits = trimmed(item.substr(equals + 1));
  const int value = parse_int(digits).value_or(kFree);
  if (value < field.least || value > field.most ||
      (field.power_of_two && !std::has_single_bit(static_cast<unsigned>(value)))) {
    reject("schedule has ", field.name, "=", digits, "; use a ", field.power_of_two ? "power of two" : "whole number",
           " from ", field.least, " to ", field.most);
  }
  if (schedule.*field.member != kFree) reject("schedule gives ", field.name, " twice; keep one");
  schedule.*field.member = value;
}

}  // namespace

Schedule parse_schedule(std::string_view text) {
  Schedule schedule;
  for_each_part(text, ',', [&](std::string_view item) { parse_item(schedule, item); });
  if (std::ranges::all_of(kFields, [&](const Field& field) { return field.is_route || is_given(schedule, field); })) {
    for (const Field& field : kFields) schedule.*field.member = std::max(schedule.*field.member, 0);
  }
  return schedule;
}

bool Schedule::is_open() const {
  return std::ranges::none_of(kFields, [&](const Field& field) { return is_given(*this, field); });
}

int differing_keys(const Schedule& first, const Schedule& second) {
  const auto differs = [&](const Field& field) {
    return std::max(first.*field.member, 0) != std::max(second.*field.member, 0);
  };
  return static_cast<int>(std::ranges::count_if(kFields, differs));
}

std::string to_text(const Schedule& schedule) {
  std::string result;
  for (const Field& field : kFields) {
    if (!is_given(schedule, field)) continue;
    result.append(result.empty() ? "" : ",").append(field.name).append("=");
    result += std::to_string(schedule.*field.member);
  }
  return result;
}

}  // namespace bitmill::plan

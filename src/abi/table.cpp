// The entry points of routing tables.
#include "abi/handles.hpp"
#include "abi/problem.hpp"
#include "select/table_json.hpp"

namespace bitmill::abi {
namespace {

template <class Make>
bitmill_status make_table(bitmill_table** table, const Make& make) {
  return guarded([&] {
    bitmill_table*& result = required(table, "table");
    result = nullptr;
    result = new bitmill_table{make()};
  });
}

bitmill_route report(const select::Key& key, const select::Route& route, const plan::Device* device) {
  const select::Evidence last = route.evidence.empty() ? select::Evidence{} : route.evidence.back();
  bitmill_route result{.size = sizeof(result),
                       .gpu = key.gpu.c_str(),
                       .sm_count = key.sm_count,
                       .operation = key.subject.operation.c_str(),
                       .format = key.subject.format.c_str(),
                       .n = key.subject.n,
                       .k = key.subject.k,
                       .min_m = route.m.least,
                       .max_m = route.m.most,
                       .schedule = route.schedule.c_str(),
                       .us = last.us,
                       .default_us = last.default_us,
                       .samples = last.samples,
                       .skipped = {}};
  write_text(result.skipped, select::why_skipped(key, route, device));
  return result;
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_table_create(bitmill_table** table) {
  return abi::make_table(table, [] { return select::Table(); });
}

bitmill_status bitmill_table_load(const char* path, bitmill_table** table) {
  return abi::make_table(table, [&] { return select::load_table(&abi::required(path, "path")); });
}

bitmill_status bitmill_table_get_shipped(bitmill_table** table) {
  return abi::make_table(table, select::shipped_table);
}

void bitmill_table_destroy(bitmill_table* table) { delete table; }

bitmill_status bitmill_table_merge(bitmill_table* table, const bitmill_table* newer) {
  return abi::guarded([&] { abi::required(table, "table").merge(abi::required(newer, "newer")); });
}

bitmill_status bitmill_table_save(const bitmill_table* table, const char* path) {
  return abi::guarded([&] { select::save_table(abi::required(table, "table"), &abi::required(path, "path")); });
}

bitmill_status bitmill_table_merge_into_file(const bitmill_table* table, const char* path, const bitmill_table* older) {
  return abi::guarded([&] {
    const select::Table none;
    select::merge_into_file(older != nullptr ? *older : none, abi::required(table, "table"),
                            &abi::required(path, "path"));
  });
}

bitmill_status bitmill_table_get_routes(const bitmill_table* table, const char* device, bitmill_route* routes,
                                        size_t capacity, size_t* count) {
  return abi::guarded([&] {
    const plan::Device* known = device != nullptr ? &abi::read_device(device) : nullptr;
    std::vector<std::pair<const select::Key*, const select::Route*>> all;
    for (const auto& [key, its_routes] : abi::required(table, "table").routes()) {
      for (const select::Route& each : its_routes) all.emplace_back(&key, &each);
    }
    abi::write_list(routes, capacity, "routes", count, all.size(),
                    [&](size_t i) { return abi::report(*all[i].first, *all[i].second, known); });
  });
}

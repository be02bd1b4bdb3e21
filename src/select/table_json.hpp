// Routing tables as JSON. docs/routing.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "select/table.hpp"

namespace bitmill::select {

// `name` is the file, for messages.
Table parse_table(std::string_view json, const std::string& name);
std::string to_json(const Table& table);

Table load_table(const std::string& path);
void save_table(const Table& table, const std::string& path);

// Puts the file's routes over `older` and under `newer`, and saves and returns them all, with no other writer in
// between. The file may be absent or empty.
Table merge_into_file(const Table& older, const Table& newer, const std::string& path);

// The routes in the folder "tables", which are compiled in.
const Table& shipped_table();

}  // namespace bitmill::select

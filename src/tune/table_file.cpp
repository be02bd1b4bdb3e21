#include "tune/table_file.hpp"

#include <filesystem>

#include "route/table_json.hpp"

namespace bitmill::tune {
namespace {

constexpr std::chrono::seconds kBetweenSaves{1};

}  // namespace

TableFile::TableFile(std::string path, route::Table& table) : path_(std::move(path)) { table = merge_into_file(table); }

TableFile::~TableFile() {
  try {
    save();
  } catch (...) {
    return;  // the caller hears of the failure that ended the run
  }
}

void TableFile::add(const route::Table& routes) {
  found_.merge(routes);
  is_saved_ = false;
  if (std::chrono::steady_clock::now() - saved_at_ >= kBetweenSaves) save();
}

void TableFile::save() {
  if (is_saved_) return;
  static_cast<void>(merge_into_file(found_));
  is_saved_ = true;
  saved_at_ = std::chrono::steady_clock::now();
}

route::Table TableFile::merge_into_file(const route::Table& newer) const {
  std::error_code ignored;  // saving then says what is wrong with the path
  route::Table all = std::filesystem::exists(path_, ignored) ? route::load_table(path_) : route::Table();
  all.merge(newer);
  route::save_table(all, path_);
  return all;
}

}  // namespace bitmill::tune

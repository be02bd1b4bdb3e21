#include "tune/table_file.hpp"

#include <utility>

#include "select/table_json.hpp"

namespace bitmill::tune {
namespace {

constexpr std::chrono::seconds kBetweenSaves{1};

}  // namespace

TableFile::TableFile(std::string path, select::Table& table) : path_(std::move(path)) {
  select::Table all = select::merge_into_file(table, {}, path_);
  all.merge(table);
  table = std::move(all);
}

TableFile::~TableFile() {
  try {
    save();
  } catch (...) {
    return;  // the caller hears of the failure that ended the run
  }
}

void TableFile::add(const select::Table& routes) {
  unsaved_.merge(routes);
  if (std::chrono::steady_clock::now() - saved_at_ >= kBetweenSaves) save();
}

// What was saved before only fills gaps, since another run may have saved newer routes over it.
void TableFile::save() {
  if (unsaved_.size() == 0) return;
  select::merge_into_file(saved_, unsaved_, path_);
  saved_.merge(std::exchange(unsaved_, {}));
  saved_at_ = std::chrono::steady_clock::now();
}

}  // namespace bitmill::tune

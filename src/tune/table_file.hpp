// The file that a run of the tuner saves to as it goes.
#pragma once

#include <chrono>
#include <string>

#include "select/table.hpp"

namespace bitmill::tune {

// Each save merges into the file, so that runs which share one, as on several GPUs, keep each other's routes.
class TableFile {
 public:
  // Gives `table` and the file each other's routes. Where both have one, each keeps its own: the table's may be a copy
  // from before another run renewed the file. The file may be absent.
  TableFile(std::string path, select::Table& table);
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  ~TableFile();  // saves what it can of a run that failed

  // They are saved unless the last save was just now.
  void add(const select::Table& routes);
  void save();

 private:
  std::string path_;
  select::Table saved_, unsaved_;
  std::chrono::steady_clock::time_point saved_at_;
};

}  // namespace bitmill::tune

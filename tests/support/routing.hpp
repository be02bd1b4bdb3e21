// routing.h, in tests. Every test process starts with the default settings, whatever its environment says.
#pragma once

#include <bitmill/routing.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "support/plans.hpp"
#include "support/target.hpp"

namespace bitmill::tests {

inline constexpr const char* kH100Name = "NVIDIA H100 80GB HBM3";  // the driver's, for the device "h100"

// For a test that changes the settings: restores the defaults at its end.
class RestoresRouting {
 public:
  RestoresRouting() = default;
  ~RestoresRouting();
  RestoresRouting(const RestoresRouting&) = delete;
  RestoresRouting& operator=(const RestoresRouting&) = delete;
};

bitmill_routing routing();

// A new, empty folder, which is removed with all in it.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  [[nodiscard]] std::string path(const std::string& name) const { return path_ + "/" + name; }
  // Returns the path.
  std::string write(const std::string& name, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names() const;  // sorted

 private:
  std::string path_;
};

// A question about one of bitmill_route's operations.
Question question_for(const std::string& operation, const std::string& format, const Shape& shape,
                      const std::string& device);

struct Span {
  int64_t min_m, max_m;
  std::string schedule;
  std::string evidence{};  // the items of the list, as JSON
};

// One problem of a table.
struct Entry {
  std::vector<Span> spans;
  std::string format = "nvfp4";
  int64_t n = 1000, k = 2000;  // of no model's layer
  std::string operation = "matmul";
  std::string gpu = kH100Name;
  int64_t sm_count = 132;
};

std::string table_json(const std::vector<Entry>& entries);

// Sets the user's table to one problem, on the target's own GPU.
void set_table_for(const Target& target, const std::vector<Span>& spans, const Question& question,
                   const char* operation);

class Table {
 public:
  Table();
  explicit Table(const std::vector<Entry>& entries) : Table(parse(table_json(entries))) {}
  static Table load(const std::string& path);
  static Table parse(const std::string& json);
  static Table shipped();

  [[nodiscard]] bitmill_table* get() const { return handle_.get(); }
  // Their texts live as long as the table.
  [[nodiscard]] std::vector<bitmill_route> routes(const char* device = nullptr) const;
  // Such as "1-8 k_split=4; 9-16 k_split=2".
  [[nodiscard]] std::string spans() const;
  // The file that it saves.
  [[nodiscard]] std::string json() const;

 private:
  explicit Table(bitmill_table* table) : handle_(table, bitmill_table_destroy) {}

  std::unique_ptr<bitmill_table, decltype(&bitmill_table_destroy)> handle_;
};

// Takes the log of routes while it lives.
class RouteLog {
 public:
  RouteLog();
  ~RouteLog();
  RouteLog(const RouteLog&) = delete;
  RouteLog& operator=(const RouteLog&) = delete;

  // It starts on.
  [[nodiscard]] bitmill_status listen(bool on);

  // The lines since the last call, each with a newline.
  std::string take();

 private:
  std::mutex mutex_;
  std::string lines_;
};

}  // namespace bitmill::tests

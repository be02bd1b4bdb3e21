#include "select/table_json.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>
#include <vector>

#include "base/atomic_file.hpp"
#include "base/error.hpp"

namespace bitmill::select {
namespace {

using Json = nlohmann::json;  // ordered_json would take quadratic time over a large object

constexpr const char* kMarker = "bitmill_routes";  // its value is the version
constexpr int64_t kVersion = 1;
constexpr size_t kMostBytes = size_t{32} << 20;
constexpr int kMostDepth = 16;
constexpr size_t kMostShown = 60;  // characters of a value in a message

std::string dumped(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string shown(const Json& value) {
  const std::string whole = value.dump(-1, ' ', true);
  return whole.size() > kMostShown ? whole.substr(0, kMostShown) + "..." : whole;
}

// A value of the document, and the path that a message names it by.
class Node {
 public:
  Node(const Json& value, std::string path) : value_(value), path_(std::move(path)) {}

  [[noreturn]] void refuse(const std::string& wanted) const {
    reject(path_, " is ", shown(value_), "; it must be ", wanted);
  }

  void expect_fields(std::initializer_list<std::string_view> names) const {
    if (!value_.is_object()) refuse("an object");
    for (const auto& item : value_.items()) {
      if (std::ranges::count(names, item.key()) > 0) continue;
      reject(path_, " has the unknown field ", shown(item.key()), "; correct its name, or remove it");
    }
  }

  [[nodiscard]] bool has(const char* name) const { return value_.contains(name); }

  [[nodiscard]] Node field(const char* name) const {
    if (!has(name)) reject(path_, " has no field \"", name, "\"; add it");
    return {value_[name], path_ == "the document" ? name : path_ + "." + name};
  }

  [[nodiscard]] std::vector<Node> items() const {
    if (!value_.is_array()) refuse("a list");
    std::vector<Node> nodes;
    for (const Json& item : value_) nodes.emplace_back(item, path_ + "[" + std::to_string(nodes.size()) + "]");
    return nodes;
  }

  [[nodiscard]] std::string string() const {
    const auto* value = value_.get_ptr<const std::string*>();
    const auto is_control = [](unsigned char letter) { return letter < ' '; };
    if (value == nullptr || value->empty() || std::ranges::any_of(*value, is_control)) refuse("a line of text");
    return *value;
  }

  [[nodiscard]] int64_t count() const {
    if (!value_.is_number_unsigned() || value_ < 1 || value_.get<uint64_t>() > plan::kMaxTokens) {
      refuse(text("a whole number from 1 to ", plan::kMaxTokens));
    }
    return value_.get<int64_t>();
  }

  [[nodiscard]] double time() const {
    constexpr double kLeastUs = 0.01, kMostUs = 1e12;
    if (!value_.is_number() || value_ < kLeastUs || value_ > kMostUs) refuse("a positive number of microseconds");
    return value_.get<double>();
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  const Json& value_;
  std::string path_;
};

// The margin follows from the two times, and is written only for the reader.
Evidence read_evidence(const Node& node) {
  node.expect_fields({"m", "us", "default_us", "margin", "samples"});
  return {node.field("m").count(), node.field("us").time(), node.field("default_us").time(),
          node.field("samples").count()};
}

Route read_route(const Node& node) {
  node.expect_fields({"m", "schedule", "evidence"});
  const std::vector<Node> ends = node.field("m").items();
  if (ends.size() != 2 || ends[0].count() > ends[1].count()) node.field("m").refuse("[least, most]");
  Route route{{ends[0].count(), ends[1].count()}, node.field("schedule").string(), {}};
  if (!node.has("evidence")) return route;
  for (const Node& item : node.field("evidence").items()) route.evidence.push_back(read_evidence(item));
  return route;
}

void read_problem(const Node& node, Table& table) {
  node.expect_fields({"gpu", "sms", "operation", "format", "n", "k", "routes"});
  const Key key{node.field("gpu").string(),
                node.field("sms").count(),
                {node.field("operation").string(), node.field("format").string(), node.field("n").count(),
                 node.field("k").count()}};
  for (const Node& item : node.field("routes").items()) {
    Route route = read_route(item);
    try {
      table.add(key, std::move(route));
    } catch (const Failure& failure) {
      reject("at ", item.path(), ", ", failure.what());
    }
  }
}

// Also checks the depth. Not by the parser's callback, with which it takes quadratic time over a list of objects.
size_t fields_in_text(std::string_view json) {
  int64_t depth = 0;
  size_t fields = 0;
  bool in_string = false;
  for (size_t at = 0; at < json.size(); ++at) {
    const char letter = json[at];
    if (letter == '\\') ++at;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == ':') ++fields;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (depth > kMostDepth) reject("it is nested over ", kMostDepth, " deep; pass a file that bitmill tune wrote");
  }
  return fields;
}

size_t fields_in(const Json& value) {
  if (!value.is_structured()) return 0;
  size_t fields = value.is_object() ? value.size() : 0;
  for (const Json& item : value) fields += fields_in(item);
  return fields;
}

Json parse_json(std::string_view json) {
  try {
    return Json::parse(json);
  } catch (const Json::exception& error) {
    // Between the library's own code and its echo of the input, which may be long or not text.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    cause = cause.substr(0, std::min(cause.find("; last read"), 3 * kMostShown));
    reject("it is not valid JSON (", cause, "); restore the file, or tune again");
  }
}

Table read_table(const Json& json) {
  const Node document(json, "the document");
  if (!document.has(kMarker)) reject("it has no field \"", kMarker, "\"; pass a file that bitmill tune wrote");
  if (const int64_t version = document.field(kMarker).count(); version > kVersion) {
    reject("it has version ", version, ", and this release reads up to ", kVersion, "; upgrade bitmill");
  }
  document.expect_fields({kMarker, "problems"});
  Table table;
  for (const Node& item : document.field("problems").items()) read_problem(item, table);
  return table;
}

double rounded(double value, double steps_per_unit) {
  return std::round(value * steps_per_unit) / steps_per_unit + 0.0;
}

std::string write_evidence(const Evidence& evidence) {
  const double us = rounded(evidence.us, 100), default_us = rounded(evidence.default_us, 100);
  return text("{\"m\":", evidence.m, ",\"us\":", dumped(us), ",\"default_us\":", dumped(default_us),
              ",\"margin\":", dumped(rounded(default_us / us - 1, 1000)), ",\"samples\":", evidence.samples, '}');
}

std::string write_route(const Route& route) {
  std::string list;
  for (const Evidence& evidence : route.evidence) list.append(list.empty() ? "" : ",").append(write_evidence(evidence));
  return text("{\"m\":[", route.m.least, ',', route.m.most, "],\"schedule\":", dumped(route.schedule),
              list.empty() ? "" : text(",\"evidence\":[", list, ']'), '}');
}

// `file` is negative if opening it has just failed.
std::string read_to_end(int file, const std::string& path) {
  std::string content;
  std::array<char, 16384> piece{};
  while (const ssize_t count = file < 0 ? -1 : read(file, piece.data(), piece.size())) {
    if (count < 0) {
      reject("cannot read the routing table ", path, ": ", std::generic_category().message(errno), "; check the path");
    }
    content.append(piece.data(), count);
    if (content.size() > kMostBytes) {
      reject("the routing table ", path, " is over ", kMostBytes >> 20, " MiB; check the path, or split the file");
    }
  }
  return content;
}

// Replaces the file by the table that `make` gives for its descriptor, as revise_atomically passes that.
void write_table(const std::string& path, const std::function<const Table&(int)>& make) {
  try {
    revise_atomically(path, [&](int file) {
      std::string json = to_json(make(file));
      if (json.size() <= kMostBytes) return json;
      reject("the routing table for ", path, " has ", json.size(), " bytes, and only ", kMostBytes,
             " can be loaded; keep it as several files");
    });
  } catch (const WriteFailure& failure) {
    reject("cannot write the routing table ", path, ": ", failure.what(), "; ",
           failure.code == EBUSY ? "end what uses it, or name another file"
                                 : "name a file in a folder that can be written to");
  }
}

}  // namespace

Table parse_table(std::string_view json, const std::string& name) {
  try {
    const size_t fields = fields_in_text(json);
    const Json document = parse_json(json);
    Table table = read_table(document);
    // The parser keeps only the last of two fields with one name, and a merge would then drop the other's routes.
    if (fields_in(document) != fields) reject("an object has the same field twice; join them, or remove one");
    return table;
  } catch (const Failure& failure) {
    reject("cannot use the routing table ", name, ": ", failure.what());
  }
}

// A line for each problem and each route, so that a change reads well as a diff.
std::string to_json(const Table& table) {
  std::string json = text("{\"", kMarker, "\":", kVersion, ",\"problems\":[");
  for (const auto& [key, routes] : table.routes()) {
    const Subject& subject = key.subject;
    json += text(json.back() == '[' ? "" : ",", "\n {\"gpu\":", dumped(key.gpu), ",\"sms\":", key.sm_count,
                 ",\"operation\":", dumped(subject.operation), ",\"format\":", dumped(subject.format),
                 ",\"n\":", subject.n, ",\"k\":", subject.k, ",\"routes\":[");
    for (const Route& route : routes) json += (json.back() == '[' ? "\n  " : ",\n  ") + write_route(route);
    json += "\n ]}";
  }
  return json + "\n]}\n";
}

Table load_table(const std::string& path) {
  return parse_table(read_to_end(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).get(), path), path);
}

void save_table(const Table& table, const std::string& path) {
  write_table(path, [&](int /*file*/) { return std::cref(table); });
}

Table merge_into_file(const Table& older, const Table& newer, const std::string& path) {
  Table all;
  write_table(path, [&](int file) {
    all = older;
    if (const std::string json = file < 0 ? "" : read_to_end(file, path); !json.empty())
      all.merge(parse_table(json, path));
    all.merge(newer);
    return std::cref(all);
  });
  return all;
}

const Table& shipped_table() {
  static const Table* const table = [] {
    auto* all = new Table;  // never destroyed: calls may come from exit handlers
    for (const std::string_view json : std::initializer_list<std::string_view>{
#include "shipped_tables.inc"
         }) {
      all->merge(parse_table(json, "that is compiled in"));
    }
    return all;
  }();
  return *table;
}

}  // namespace bitmill::select

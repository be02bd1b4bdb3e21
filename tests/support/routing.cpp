#include "support/routing.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "support/status.hpp"

namespace bitmill::tests {
namespace {

// The library reads the variables when it first needs one, which is after this.
class WithoutRoutingVariables : public testing::Environment {
  void SetUp() override {
    for (const char* name :
         {"BITMILL_TABLE", "BITMILL_USE_TABLES", "BITMILL_OVERRIDES", "BITMILL_POLICY", "BITMILL_LOG"}) {
      unsetenv(name);
    }
  }
};

[[maybe_unused]] const auto* const kEnvironment = testing::AddGlobalTestEnvironment(new WithoutRoutingVariables);

template <class Make>
bitmill_table* made_by(const Make& make) {
  bitmill_table* table = nullptr;
  check(make(&table));
  return table;
}

}  // namespace

RestoresRouting::~RestoresRouting() {
  EXPECT_EQ(bitmill_set_table(nullptr), BITMILL_OK);
  EXPECT_EQ(bitmill_use_tables(1), BITMILL_OK);
  EXPECT_EQ(bitmill_set_overrides(nullptr), BITMILL_OK);
  EXPECT_EQ(bitmill_set_policy("measured"), BITMILL_OK);
  EXPECT_EQ(bitmill_set_log(BITMILL_LOG_OFF, nullptr, nullptr), BITMILL_OK);
}

bitmill_routing routing() {
  auto settings = sized<bitmill_routing>();
  check(bitmill_get_routing(&settings));
  return settings;
}

Folder::Folder() : path_(testing::TempDir() + "bitmill-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
}

Folder::~Folder() { std::filesystem::remove_all(path_); }

std::string Folder::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Folder::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path(name), std::ios::binary).rdbuf();
  return content.str();
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

Question question_for(const std::string& operation, const std::string& format, const Shape& shape,
                      const std::string& device) {
  Question question{.format = format, .shape = shape, .device = device};
  question.fast_accumulation = operation.ends_with("-fast");
  question.invariant = operation == "matmul-invariant";
  if (operation.starts_with("scaled_mm")) question.operation = BITMILL_OPERATION_SCALED_MM;
  if (operation.starts_with("matmul-fp8")) question.activations = BITMILL_ACTIVATIONS_FP8_PER_TOKEN;
  if (operation == "matmul-fp8-groups") question.activations = BITMILL_ACTIVATIONS_FP8_PER_128;
  if (operation.starts_with("experts-")) {  // weight-only, and all on one rank
    question.operation =
        operation.starts_with("experts-up") ? BITMILL_OPERATION_EXPERTS_UP : BITMILL_OPERATION_EXPERTS_DOWN;
    question.experts = {.count = std::stoi(operation.substr(operation.rfind('-') + 1)),
                        .top_k = std::stoi(operation.substr(operation.find('/') + 1))};
  }
  return question;
}

void set_table_for(const Target& target, const std::vector<Span>& spans, const Question& question,
                   const char* operation) {
  const bitmill_device_info info = device_info(target.device);
  const std::map<std::string, std::string> products = {
      {"h100", kH100Name}, {"a100", "NVIDIA A100-SXM4-80GB"}, {"l40s", "NVIDIA L40S"}, {"gb10", "NVIDIA GB10"}};
  const std::string gpu = target.is_emulated ? products.at(target.name) : info.name;
  const Entry entry{spans, question.format.name, question.shape.n, question.shape.k, operation, gpu, info.sm_count};
  check(bitmill_set_table(Table({entry}).get()));
}

std::string table_json(const std::vector<Entry>& entries) {
  std::ostringstream json;
  json << R"({"bitmill_routes": 1, "problems": [)";
  for (const Entry& entry : entries) {
    json << (&entry == entries.data() ? "\n" : ",\n") << R"({"gpu": ")" << entry.gpu << R"(", "sms": )"
         << entry.sm_count << R"(, "operation": ")" << entry.operation << R"(", "format": ")" << entry.format
         << R"(", "n": )" << entry.n << R"(, "k": )" << entry.k << R"(, "routes": [)";
    for (const Span& span : entry.spans) {
      json << (&span == entry.spans.data() ? "\n" : ",\n") << R"({"m": [)" << span.min_m << ", " << span.max_m
           << R"(], "schedule": ")" << span.schedule << '"';
      if (!span.evidence.empty()) json << R"(, "evidence": [)" << span.evidence << ']';
      json << '}';
    }
    json << "]}";
  }
  json << "]}";
  return json.str();
}

Table::Table() : Table(made_by(bitmill_table_create)) {}

Table Table::load(const std::string& path) {
  return Table(made_by([&](bitmill_table** table) { return bitmill_table_load(path.c_str(), table); }));
}

Table Table::parse(const std::string& json) { return load(Folder().write("table.json", json)); }

Table Table::shipped() { return Table(made_by(bitmill_table_get_shipped)); }

std::vector<bitmill_route> Table::routes(const char* device) const {
  size_t count = 0;
  check(bitmill_table_get_routes(get(), device, nullptr, 0, &count));
  std::vector<bitmill_route> routes(count, sized<bitmill_route>());
  check(bitmill_table_get_routes(get(), device, routes.data(), routes.size(), &count));
  return routes;
}

std::string Table::spans() const {
  std::ostringstream spans;
  for (const bitmill_route& route : routes()) {
    spans << (spans.tellp() > 0 ? "; " : "") << route.min_m << '-' << route.max_m << ' ' << route.schedule;
  }
  return spans.str();
}

std::string Table::json() const {
  const Folder folder;
  check(bitmill_table_save(get(), folder.path("table.json").c_str()));
  return folder.read("table.json");
}

RouteLog::RouteLog() { check(listen(true)); }

RouteLog::~RouteLog() { EXPECT_EQ(bitmill_set_log(BITMILL_LOG_OFF, nullptr, nullptr), BITMILL_OK); }

bitmill_status RouteLog::listen(bool on) {
  const auto keep = [](const char* line, void* context) {
    auto& log = *static_cast<RouteLog*>(context);
    const std::lock_guard lock(log.mutex_);
    log.lines_.append(line).append("\n");
  };
  return bitmill_set_log(on ? BITMILL_LOG_ROUTES : BITMILL_LOG_OFF, keep, this);
}

std::string RouteLog::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(lines_, "");
}

}  // namespace bitmill::tests

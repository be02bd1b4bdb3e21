// Times schedules on GPU 0, to fit the cost model and to find its regret. It checks no results: the tests do.
//
// Each line of input is one weight and what to time on it:
//   FORMAT N K ROUNDS ARM...      with an ARM of the form M/on/SCHEDULE or M/off/SCHEDULE
// "on" and "off" are dependent launch. A number as SCHEDULE stands for that many of the planner's best candidates,
// and 20:tile=1 for the best 20 of those that agree with tile=1.
// A FORMAT such as w8a8:fp8-block times scaled_mm, and w8a8-fast:fp8-channel does so with fast accumulation.
// With fp8: or fp8-fast: in their place, it times matmul with FP8 activations. The SCHEDULE "dense" is bf16 cuBLASLt.
// A line "shared BYTES" limits the later lines' candidates to that much shared memory, and "fp16" sets their type.
// "chain US" shortens their chains of calls. With "others COUNT", a number as SCHEDULE also stands for that many of the
// remaining candidates, drawn at random with a bias towards the better ones.
// "invariant 1" makes the later lines' products batch-invariant. The output is CSV.
#include <bitmill/bitmill.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <memory>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

void check(bitmill_status status) {
  if (status != BITMILL_OK) throw std::runtime_error(bitmill_last_error());
}

using Weight = std::unique_ptr<bitmill_weight, decltype(&bitmill_weight_destroy)>;

Weight random_weight(const bitmill_weight_spec& spec) {
  const int64_t n = spec.n, k = spec.k;
  bitmill_weight* handle = nullptr;
  check(bitmill_weight_create(&spec, 0, nullptr, 0, &handle));
  Weight weight(handle, bitmill_weight_destroy);

  // Rows are overlapping views of one sequence, which spares making N * K random numbers.
  std::vector<float> values(n + k);
  std::mt19937 random(n + k);
  std::normal_distribution<float> normal(0.0F, 0.02F);
  for (float& value : values) value = normal(random);
  const bitmill_matrix dense{values.data(), BITMILL_F32, BITMILL_CPU, n, k, 1, 1};
  check(bitmill_weight_quantize(weight.get(), &dense, nullptr));
  return weight;
}

// What earlier lines have set.
struct Settings {
  bitmill_dtype dtype = BITMILL_BF16;
  int32_t most_shared_bytes = INT32_MAX;
  double chain_us = 0;
  size_t others = 0;
  int32_t invariant = 0;
};

// What a line's FORMAT, N and K ask for.
struct Subject {
  bitmill_weight_spec spec;
  bool scaled_mm, fast_accumulation;
  int64_t activations;
  Settings settings;
};

// `format` must outlive the result.
Subject read_subject(const std::string& format, int64_t n, int64_t k, const Settings& settings) {
  const char* name = format.c_str() + (format.find(':') + 1);  // no colon counts as -1
  const bool quantizes = format.starts_with("fp8:") || format.starts_with("fp8-fast:");
  return {.spec = {sizeof(bitmill_weight_spec), name, n, k, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE, 0},
          .scaled_mm = format.starts_with("w8a8"),
          .fast_accumulation = format.find("-fast:") != std::string::npos,
          .activations = quantizes ? BITMILL_ACTIVATIONS_FP8 : BITMILL_ACTIVATIONS_AS_GIVEN,
          .settings = settings};
}

struct Request {
  std::string m, launch, schedule;
};

// The first `best`, and `others` of the rest.
std::vector<std::string> some_of(std::vector<std::string> schedules, size_t best, size_t others) {
  std::mt19937 random(schedules.size());
  for (size_t at = best; at < std::min(best + others, schedules.size()); ++at) {
    const double place = std::pow(std::uniform_real_distribution<double>()(random), 3);
    std::swap(schedules[at], schedules[at + static_cast<size_t>(place * static_cast<double>(schedules.size() - at))]);
  }
  schedules.resize(std::min(best + others, schedules.size()));
  return schedules;
}

std::vector<std::string> schedules_of(const Request& request, const Subject& subject) {
  if (std::isdigit(static_cast<unsigned char>(request.schedule.front())) == 0) return {request.schedule};
  const size_t colon = request.schedule.find(':');
  const std::string forced = colon == std::string::npos ? "" : request.schedule.substr(colon + 1);
  bitmill_problem problem{};
  problem.size = sizeof(problem);
  problem.weight = &subject.spec;
  problem.m = std::stoll(request.m);
  problem.device = "cuda:0";
  problem.schedule = forced.c_str();
  problem.workspace_bytes = SIZE_MAX;
  problem.operation = subject.scaled_mm ? BITMILL_OPERATION_SCALED_MM : BITMILL_OPERATION_MATMUL;
  problem.fast_accumulation = subject.fast_accumulation ? 1 : 0;
  problem.activations = subject.activations;
  problem.invariant = subject.settings.invariant;
  problem.dtype = subject.settings.dtype;
  size_t count = 0;
  check(bitmill_explain(&problem, nullptr, 0, &count));
  bitmill_plan blank{};
  blank.size = sizeof(blank);
  std::vector<bitmill_plan> plans(count, blank);
  check(bitmill_explain(&problem, plans.data(), plans.size(), &count));
  std::vector<std::string> schedules;
  for (const bitmill_plan& plan : plans) {
    if (plan.shared_bytes <= subject.settings.most_shared_bytes) schedules.emplace_back(plan.schedule);
  }
  return some_of(std::move(schedules), std::stoul(request.schedule), subject.settings.others);
}

std::vector<Request> read_requests(std::istream& words, const Subject& subject) {
  std::vector<Request> requests;
  for (std::string word; words >> word;) {
    Request request;
    std::istringstream parts(word);
    std::getline(parts, request.m, '/');
    std::getline(parts, request.launch, '/');
    std::getline(parts, request.schedule);
    if ((request.launch != "on" && request.launch != "off") || request.schedule.empty()) {
      throw std::runtime_error("the arm " + word + " must look like 16/on/k_split=4 or 1/off/20");
    }
    for (const std::string& schedule : schedules_of(request, subject))
      requests.push_back({request.m, request.launch, schedule});
  }
  return requests;
}

void run_line(const std::string& line, Settings& settings) {
  std::istringstream words(line);
  std::string format;
  int64_t n = 0;
  int64_t k = 0;
  int32_t rounds = 0;
  words >> format;
  if (format == "shared" && words >> settings.most_shared_bytes) return;
  if (format == "chain" && words >> settings.chain_us) return;
  if (format == "others" && words >> settings.others) return;
  if (format == "invariant" && words >> settings.invariant) return;
  if (format == "fp16") {
    settings.dtype = BITMILL_F16;
    return;
  }
  if (!(words >> n >> k >> rounds)) throw std::runtime_error("a line must start with FORMAT N K ROUNDS");
  const Subject subject = read_subject(format, n, k, settings);
  const std::vector<Request> requests = read_requests(words, subject);

  std::vector<bitmill_arm> arms;
  arms.reserve(requests.size());
  for (const Request& request : requests) {
    const int64_t m = std::stoll(request.m);
    if (request.schedule == "dense") {
      arms.push_back({sizeof(bitmill_arm), BITMILL_ARM_DENSE, BITMILL_BF16, m, nullptr, 0, 0, 0, settings.chain_us, 0});
      continue;
    }
    arms.push_back({sizeof(bitmill_arm), subject.scaled_mm ? BITMILL_ARM_SCALED_MM : BITMILL_ARM_MATMUL,
                    subject.settings.dtype, m, request.schedule.c_str(), request.launch == "off" ? 1 : 0,
                    subject.fast_accumulation ? 1 : 0, subject.activations, settings.chain_us, settings.invariant});
  }
  bitmill_timing blank{};
  blank.size = sizeof(blank);
  std::vector<bitmill_timing> timings(arms.size(), blank);
  check(bitmill_measure(random_weight(subject.spec).get(), arms.data(), arms.size(), rounds, timings.data()));

  for (size_t i = 0; i < arms.size(); ++i) {
    if (timings[i].status != BITMILL_OK) {
      std::cerr << timings[i].message << '\n';
      continue;
    }
    std::cout << format << ',' << n << ',' << k << ',' << requests[i].m << ',' << requests[i].launch << ",\""
              << requests[i].schedule << "\"," << timings[i].median_us << '\n';
  }
  std::cout.flush();
}

}  // namespace

int main() {
  try {
    std::cout << "format,n,k,m,dependent_launch,schedule,us\n";
    Settings settings;
    for (std::string line; std::getline(std::cin, line);) run_line(line, settings);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_sweep: " << error.what() << '\n';
    return 1;
  }
}

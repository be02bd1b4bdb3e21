// bitmill_attention: check the call, then hand it to the CPU or launch.
#include "bitmill/attention.h"

#include <bit>
#include <cmath>

#include "abi/boundary.hpp"
#include "abi/operands.hpp"
#include "base/matrix.hpp"
#include "cpu/cpu.hpp"
#include "families/attention/launch.hpp"
#include "families/attention/specs.hpp"
#include "format/elements.hpp"
#include "plan/device.hpp"

namespace bitmill::abi {
namespace {

constexpr int64_t kMostSequences = 65535, kMostHeads = 4096, kMostTokens = int64_t{1} << 30;

void check_count(int64_t value, const char* name, int64_t least, int64_t most) {
  if (value < least || value > most) reject(name, " is ", value, "; it must be from ", least, " to ", most);
}

void check_pages(const bitmill_cache& cache, const bitmill_pages& pages, const char* name) {
  const int64_t unit = cache.device == BITMILL_CPU ? 1 : kernels::kVectorBytes / dtype_bytes(cache.dtype);
  for (const auto& [count, stride] :
       {std::pair(cache.pages, pages.page_stride), std::pair(cache.page_tokens, pages.token_stride),
        std::pair(cache.heads, pages.head_stride)}) {
    constexpr int64_t kMostSpan = int64_t{1} << 56;
    if (count > 1 && (stride < cache.head_size || stride % unit != 0 || stride > kMostSpan / count)) {
      reject(name, " has a stride of ", stride, "; each must be a multiple of ", unit, ", and at least the head's ",
             cache.head_size, " values");
    }
  }
  const bitmill_matrix span = span_of(cache, pages);
  checked_matrix(&span, name);
  if (reinterpret_cast<uintptr_t>(pages.data) % (unit * dtype_bytes(cache.dtype)) != 0) {
    reject(name, " is at ", pages.data, "; on a GPU it must be 16-byte aligned");
  }
}

void check_cache(const bitmill_cache& cache, const bitmill_matrix& qkv) {
  if (cache.dtype != qkv.dtype && cache.dtype != BITMILL_E4M3) {
    reject("the cache has type ", dtype_name(cache.dtype), "; give it qkv's type, ", dtype_name(qkv.dtype),
           ", or E4M3");
  }
  check_count(cache.pages, "the cache's count of pages", 1, kMostTokens);
  check_count(cache.page_tokens, "the cache's count of tokens in a page", 1, kMostTokens);
  check_count(cache.heads, "the cache's count of heads", 1, kMostHeads);
  check_count(cache.head_size, "the head size", 2, kMostHeads);
  const bool is_listed = std::ranges::count(kernels::kHeadSizes, cache.head_size) > 0;
  if (cache.device == BITMILL_CPU ? cache.head_size % 2 != 0 : !is_listed) {
    reject("the head size is ", cache.head_size, "; it must be 64, 128 or 256, or on the CPU any even number");
  }
  check_pages(cache, cache.keys, "keys");
  check_pages(cache, cache.values, "values");
  for (const auto& [scale, name] :
       {Argument{cache.key_scale, "key_scale"}, Argument{cache.value_scale, "value_scale"}}) {
    if (scale == nullptr) continue;
    if (cache.dtype != BITMILL_E4M3) reject(name, " is given, and only a cache of E4M3 has scales; leave it out");
    check_dtype(checked_matrix(scale, name), name, {BITMILL_F32});
    require_shape(*scale, name, 1, 1, "[1, 1]");
  }
}

void check_table(const bitmill_cache& cache, int64_t sequences) {
  if (cache.table == nullptr) {
    if (cache.pages < sequences) {
      reject("the cache has ", cache.pages, " pages and no table, and there are ", sequences,
             " sequences; give it a page for each");
    }
    return;
  }
  check_dtype(checked_matrix(cache.table, "table"), "table", {BITMILL_I32});
  require_shape(*cache.table, "table", sequences, cache.table->cols, "[B, any]");
  check_count(cache.table->cols, "the table's count of columns", 1, kMostTokens / cache.page_tokens);
  if (cache.page_tokens % kPageUnit != 0) {
    reject("a page has ", cache.page_tokens, " tokens; with a table, that must be a multiple of ", kPageUnit);
  }
}

void check_list(const bitmill_matrix* list, const char* name, int64_t sequences) {
  if (list == nullptr) return;
  check_dtype(checked_matrix(list, name), name, {BITMILL_I32, BITMILL_I64});
  require_shape(*list, name, 1, sequences, "[1, B]");
}

void check_floats(const bitmill_matrix* matrix, const char* name, const bitmill_matrix& qkv, int64_t rows, int64_t cols,
                  const char* meaning) {
  if (matrix == nullptr) return;
  check_dtype(checked_matrix(matrix, name), name, {qkv.dtype, BITMILL_F32});
  require_shape(*matrix, name, rows, cols, meaning);
}

void check_rope(const AttentionCall& call) {
  const bitmill_attention_options& options = call.options;
  if (options.cos == nullptr && options.sin == nullptr) {
    if (options.positions != nullptr) reject("positions is given without cos and sin; pass those, or leave it out");
    return;
  }
  const bitmill_matrix& cos = checked_matrix(options.cos, "cos");
  check_count(cos.cols, "the count of cos's columns", 1, call.cache.head_size / 2);
  if (cos.cols % 2 != 0) reject("cos has ", cos.cols, " columns; RoPE must turn an even number of pairs");
  check_count(cos.rows, "the count of cos's rows", options.positions != nullptr ? 1 : call.qkv.rows, kMostTokens);
  check_floats(&cos, "cos", call.qkv, cos.rows, cos.cols, "its own");
  check_floats(&checked_matrix(options.sin, "sin"), "sin", call.qkv, cos.rows, cos.cols, "cos's");
}

void check_numbers(const bitmill_attention_options& options) {
  check_epsilon(options.norm_epsilon, options.q_gamma != nullptr ? options.q_gamma : options.k_gamma);
  for (const auto& [value, name] : {std::pair(options.scale, "scale"), std::pair(options.soft_cap, "soft_cap")}) {
    if (value < 0 || !std::isfinite(static_cast<float>(value))) reject(name, " is ", value, "; pass a positive number");
  }
  if (options.window < 0) reject("window is ", options.window, "; pass a count of tokens, or 0 for all");
  check_count(options.splits, "splits", 0, plan::kMaxCluster);
  if (std::popcount(static_cast<uint64_t>(options.splits)) > 1)
    reject("splits is ", options.splits, "; pass a power of two");
}

void check_memory(const AttentionCall& call) {
  const bitmill_attention_options& options = call.options;
  const bitmill_cache& cache = call.cache;
  const bitmill_matrix keys = span_of(cache, cache.keys), values = span_of(cache, cache.values);
  const std::initializer_list<Argument> inputs = {{&call.qkv, "qkv"},
                                                  {&call.lengths, "lengths"},
                                                  {cache.table, "table"},
                                                  {cache.key_scale, "key_scale"},
                                                  {cache.value_scale, "value_scale"},
                                                  {options.q_gamma, "q_gamma"},
                                                  {options.k_gamma, "k_gamma"},
                                                  {options.cos, "cos"},
                                                  {options.sin, "sin"},
                                                  {options.positions, "positions"},
                                                  {options.sinks, "sinks"},
                                                  {options.starts, "starts"},
                                                  {options.slots, "slots"}};
  // Keys and values may alternate in one array.
  check_places(inputs, {{&call.y, "y"}, {&keys, "keys"}});
  check_places(inputs, {{&call.y, "y"}, {&values, "values"}});
  if (keys.data == values.data) reject("keys and values are the same memory; give each its own");
}

AttentionCall checked_call(AttentionCall call) {
  const bitmill_matrix& qkv = call.qkv;
  const bitmill_cache& cache = call.cache;
  bitmill_attention_options& options = call.options;
  if (qkv.device == BITMILL_CPU) check_dtype(qkv, "qkv", {BITMILL_F16, BITMILL_BF16, BITMILL_F32});
  if (qkv.device != BITMILL_CPU) check_dtype(qkv, "qkv", {BITMILL_F16, BITMILL_BF16});
  check_count(qkv.rows, "the count of sequences", 0, kMostSequences);
  check_cache(cache, qkv);
  check_table(cache, qkv.rows);
  const int64_t width = cache.heads * cache.head_size;
  if (qkv.cols % width != 0 || qkv.cols < 3 * width || qkv.cols > (kMostHeads + 2 * cache.heads) * cache.head_size) {
    reject("qkv has ", qkv.cols, " columns, and the cache has ", cache.heads, " heads of ", cache.head_size,
           "; pass the same count of queries for each head, then the keys, then the values");
  }
  check_dtype(call.y, "y", {qkv.dtype});
  require_shape(call.y, "y", qkv.rows, qkv.cols - 2 * width, "[B, H * head_size]");
  check_list(&call.lengths, "lengths", qkv.rows);
  check_list(options.positions, "positions", qkv.rows);
  check_list(options.starts, "starts", qkv.rows);
  check_list(options.slots, "slots", qkv.rows);
  check_floats(options.q_gamma, "q_gamma", qkv, 1, cache.head_size, "[1, head_size]");
  check_floats(options.k_gamma, "k_gamma", qkv, 1, cache.head_size, "[1, head_size]");
  check_floats(options.sinks, "sinks", qkv, 1, call.queries(), "[1, H]");
  check_rope(call);
  check_numbers(options);
  check_memory(call);
  if (options.scale == 0) options.scale = 1 / std::sqrt(static_cast<double>(cache.head_size));
  return call;
}

}  // namespace
}  // namespace bitmill::abi

bitmill_status bitmill_attention(const bitmill_matrix* qkv, const bitmill_cache* cache, const bitmill_matrix* lengths,
                                 const bitmill_matrix* y, const bitmill_attention_options* options) {
  using namespace bitmill;
  return abi::guarded([&] {
    const AttentionCall call =
        abi::checked_call({checked_matrix(qkv, "qkv"), checked_matrix(lengths, "lengths"), checked_matrix(y, "y"),
                           abi::read_sized(cache, "cache"), abi::read_options(options)});
    if (call.qkv.rows > 0) call.qkv.device == BITMILL_CPU ? cpu::attend(call) : families::attention::launch(call);
  });
}

// C++17 exceptions over attention.h, whose comments say what the call does.
#pragma once

#include "attention.h"
#include "bitmill.hpp"

namespace bitmill {  // NOLINT(modernize-concat-nested-namespaces): a nested inline name needs C++20
inline namespace v1 {

inline void attention(const bitmill_matrix& qkv, const bitmill_cache& cache, const bitmill_matrix& lengths,
                      const bitmill_matrix& y,
                      const bitmill_attention_options& options = sized<bitmill_attention_options>()) {
  check(bitmill_attention(&qkv, &cache, &lengths, &y, &options));
}

}  // namespace v1
}  // namespace bitmill

// The tuner's arena on a GPU.
#pragma once

#include <bitmill/bitmill.h>

#include <memory>

#include "format/layout.hpp"
#include "tune/arena.hpp"

namespace bitmill::tune {

// `largest` is the call at the largest M, with no schedule. Its weight is made here, of random values.
std::unique_ptr<Arena> make_gpu_arena(int device, const Layout& layout, const bitmill_arm& largest,
                                      bool tries_cublaslt);

double steady_seconds();

}  // namespace bitmill::tune

// The tuner's trials on a GPU.
#pragma once

#include <memory>
#include <vector>

#include "tune/trials.hpp"

namespace bitmill::tune {

// The products of a block, at the largest M. Their weights are made here, of random values.
std::unique_ptr<Trials> make_gpu_trials(int device, const std::vector<plan::Problem>& largest, bool pdl);

double steady_seconds();

}  // namespace bitmill::tune

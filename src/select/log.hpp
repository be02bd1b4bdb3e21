// The log of routes.
#pragma once

#include "select/selector.hpp"

namespace bitmill::select {

// Reports a subject's route unless it has been reported, at any M.
void log_once(const Log& log, const Key& key, int64_t m, const Decision& decision);

// So that a new log sees every route.
void forget_logged_routes();

}  // namespace bitmill::select

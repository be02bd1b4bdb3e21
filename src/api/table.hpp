// What a bitmill_table handle is.
#pragma once

#include <bitmill/routing.h>

#include "route/table.hpp"

struct bitmill_table : bitmill::route::Table {};

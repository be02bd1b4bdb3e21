// What a bitmill_table handle is.
#pragma once

#include <bitmill/routing.h>

#include "select/table.hpp"

struct bitmill_table : bitmill::select::Table {};

// What both sweeps do with their input.
#pragma once

#include <exception>
#include <iostream>
#include <sstream>
#include <string>

#include "cuda/gpu.hpp"

namespace bitmill::benchmarks {

// Runs each line of the standard input on GPU 0, and returns the program's exit status.
inline int sweep_lines(const char* program, void (*run_line)(std::istringstream words, Timer& timer)) {
  try {
    const auto timer = gpu::make_timer(0);
    for (std::string line; std::getline(std::cin, line);) run_line(std::istringstream(line), *timer);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << program << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace bitmill::benchmarks

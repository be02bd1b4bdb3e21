#pragma once

namespace bitmill {

// How many cores the process may keep busy, by its affinity mask and its cgroup's quota. At least 1.
int usable_cores() noexcept;

}  // namespace bitmill

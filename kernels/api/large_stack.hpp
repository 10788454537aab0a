// OpenBLAS's threaded LU recurses through megabytes of stack, which a caller's thread may not have.
#pragma once

#include <functional>

namespace podium::api {

/// Runs `work` on a thread that has enough, waits for it, and throws what it threw.
void run_on_large_stack(const std::function<void()>& work);

}  // namespace podium::api

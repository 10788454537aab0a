// The main loop of a worker process.
#pragma once

#include <span>

namespace podium {

/// Whether the parent started this process as a worker.
bool is_worker(std::span<char* const> arguments);

/// Answers requests until the parent closes the channel, and returns the exit status.
int serve(std::span<char* const> arguments);

}  // namespace podium

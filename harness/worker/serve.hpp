// The main loop of a worker process.
#pragma once

#include <memory>
#include <span>

namespace podium {

class Callee;

/// Whether the parent started this process as a worker.
bool is_worker(std::span<char* const> arguments);

/// Answers requests until the parent closes the channel, and returns the exit status.
int serve(std::span<char* const> arguments);

/// The same for a guest, which may be another program than this. A negative device is the host.
int serve_guest(int device, std::unique_ptr<Callee> callee);

}  // namespace podium

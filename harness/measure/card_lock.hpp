// Keeps two Podium runs on one machine from timing on the same card at once.
#pragma once

#include <functional>
#include <string>

#include "harness/base/posix.hpp"

namespace podium {

/// Tells the user, on stderr.
void announce_wait_for_card();

/// Holds the lock until the descriptor closes. `on_wait` is called once if another run has it.
FileDescriptor lock_card(const std::string& uuid,
                         const std::function<void()>& on_wait = announce_wait_for_card);

}  // namespace podium

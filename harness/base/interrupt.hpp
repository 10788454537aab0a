// Ctrl-C as an exception, so that workers are ended and finished records are kept.
#pragma once

namespace podium {

struct Interrupted {};

/// The first SIGINT, SIGTERM or SIGHUP is noted; a second of its kind ends the process at once.
void catch_interrupts();

void throw_if_interrupted();

}  // namespace podium

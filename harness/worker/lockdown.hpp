// What a submission's worker gives up before it loads the submission, with or without a sandbox.
#pragma once

namespace podium {

/// From now on this process cannot start another, signal or inspect one, open a connection, set a timer that
/// would wake it between its turns, or write a huge file. A kernel without seccomp enforces only the last.
/// If it is `confined`, its requests for other processors succeed and do nothing: OpenMP aborts on a refusal.
void lock_down(bool confined);

}  // namespace podium

// The ways in which Podium can fail to do its work. A wrong answer is none of them: it is a Verdict.
#pragma once

#include <stdexcept>

namespace podium {

/// The work ran and the answer is no, as for a singular matrix. Exit status 1.
struct NoAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Unusable arguments or input. Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The machine failed, and no variant is to blame. Exit status 3.
struct MachineError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A variant declines a task that lies outside its domain.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The card has no room for an allocation.
struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel used an address that is illegal or misaligned.
struct BadAccess : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace podium

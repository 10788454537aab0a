#include "harness/base/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace podium {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    const bool under_nohup = signal == SIGHUP && inherited.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(signal, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (interrupted) throw Interrupted{};
}

}  // namespace podium

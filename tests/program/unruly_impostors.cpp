// GEMMs that misbehave as processes.
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "tests/program/impostor.hpp"

namespace podium::impostor {
namespace {

using Sgemm = Gemm<float>;

/// Dies of the signal even under a sanitizer, which would turn a real fault into an exit status.
void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void say(const char* line) {
  std::puts(line);
  std::fflush(stdout);
}

[[maybe_unused]] const bool registered_all = [] {
  add_gemm<float>("segfaults", [](const Sgemm& /*gemm*/) { die_of(SIGSEGV); });
  add_gemm<float>("aborts", [](const Sgemm& /*gemm*/) { die_of(SIGABRT); });
  add_gemm<float>("exits", [](const Sgemm& /*gemm*/) { _exit(0); });
  add_gemm<float>("throws", [](const Sgemm& /*gemm*/) { throw std::runtime_error("a bad day"); });
  add_gemm<float>("declines", [](const Sgemm& /*gemm*/) { throw Unsupported("only on Sundays"); });
  add_gemm<float>("chatters", [](const Sgemm& gemm) {
    say("chatter");
    multiply(gemm);
  });
  // The trials and gates take fewer calls than this, and the rounds more.
  add_gemm<float>("crashes_late", [](const Sgemm& gemm) {
    static int calls = 0;
    if (++calls == 8) die_of(SIGSEGV);
    multiply(gemm);
  });
  add_gemm<float>("hangs_at_20", [](const Sgemm& gemm) {
    if (gemm.m() == 20) {
      say("hanging");
      while (true) pause();
    }
    multiply(gemm);
  });
  return true;
}();

}  // namespace
}  // namespace podium::impostor

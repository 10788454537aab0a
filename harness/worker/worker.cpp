#include "harness/worker/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "harness/core/registry.hpp"
#include "harness/core/stopwatch.hpp"

namespace podium {
namespace {

constexpr double exit_patience_s = 10;

/// A copy of `fd` that the worker's own numbers cannot collide with.
FileDescriptor out_of_the_way(int fd) {
  FileDescriptor copy(fcntl(fd, F_DUPFD_CLOEXEC, returned_descriptor + 1));
  if (copy.get() < 0) throw_system_error("start a worker");
  return copy;
}

Reply describe_death(int status) {
  if (!WIFSIGNALED(status)) {
    return {.verdict = Verdict::runtime_error,
            .reason = fmt::format("exited with status {}", WEXITSTATUS(status))};
  }
  const int signal = WTERMSIG(status);
  return {.verdict = signal == SIGSEGV || signal == SIGBUS ? Verdict::memory_error : Verdict::runtime_error,
          .reason = fmt::format("crashed: {} (signal {})", strsignal(signal), signal)};
}

}  // namespace

Worker::~Worker() {
  if (running()) end(busy_ ? 0 : exit_patience_s);
}

Reply Worker::ask(Request request, double timeout_s) {
  if (!running()) start();
  if (std::exchange(suspended_, false)) kill(pid_, SIGCONT);
  request.staged_bytes = staged_.bytes();
  request.returned_bytes = returned_.bytes();

  std::string message;
  busy_ = true;
  channel_.send(encode(request));
  const Channel::Outcome outcome = channel_.receive(message, timeout_s);
  busy_ = false;
  if (outcome == Channel::Outcome::closed) return describe_death(end(exit_patience_s));
  if (outcome == Channel::Outcome::timed_out) {
    end(0);
    return {.verdict = Verdict::timeout,
            .reason = fmt::format("no answer within {:.3g} s (see --time-limit)", timeout_s)};
  }
  Reply reply = decode_reply(message);
  if (is_failure(reply.verdict)) end(0);
  return reply;
}

void Worker::suspend() {
  if (!running() || std::exchange(suspended_, true)) return;
  kill(pid_, SIGSTOP);
  siginfo_t stopped{};
  waitid(P_PID, pid_, &stopped, WSTOPPED | WEXITED | WNOWAIT);
}

void Worker::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_system_error("start a worker");
  channel_ = Channel(FileDescriptor(ends[0]));
  const FileDescriptor far_end = out_of_the_way(FileDescriptor(ends[1]).get());
  const FileDescriptor staged = out_of_the_way(staged_.descriptor());
  const FileDescriptor returned = out_of_the_way(returned_.descriptor());

  // Whatever a variant prints goes to stderr: stdout is for results.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), channel_descriptor);
  posix_spawn_file_actions_adddup2(&actions, staged.get(), staged_descriptor);
  posix_spawn_file_actions_adddup2(&actions, returned.get(), returned_descriptor);

  // In a process group of its own, the worker does not get the terminal's Ctrl-C and so is not blamed for it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> words = {"podium", std::string(worker_command), std::to_string(device_),
                                    std::to_string(max_arch_)};
  words.insert(words.end(), plugins().begin(), plugins().end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t pid = 0;
  const int error = posix_spawn(&pid, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_system_error("start a worker", error);
  pid_ = pid;
}

int Worker::end(double patience_s) {
  const pid_t pid = std::exchange(pid_, 0);
  channel_ = Channel();
  if (std::exchange(suspended_, false)) kill(pid, SIGCONT);
  int status = 0;
  for (const Stopwatch waited; waited.elapsed_s() < patience_s;) {
    if (waitpid(pid, &status, WNOHANG) != 0) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  kill(pid, SIGKILL);
  waitpid(pid, &status, 0);
  return status;
}

}  // namespace podium

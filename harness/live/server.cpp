#include "harness/live/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "harness/base/interrupt.hpp"
#include "harness/base/process.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/contest/announce.hpp"
#include "harness/live/turn.hpp"
#include "harness/live/web.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// Longer than a run that waits for the ledger takes to look again, so that it gets in between two turns.
constexpr std::chrono::milliseconds rest(60);

FileDescriptor lock_spool(const Spool& spool) {
  spool.create();
  FileDescriptor file(open((spool.folder() / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) throw_system_error("lock " + spool.folder().string());
  throw UsageError("another server is serving this contest");
}

fs::file_time_type modified(const fs::path& path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

class Supervisor {
 public:
  Supervisor(const ServerOptions& options, Desk& desk) : options_(options), desk_(desk) {}

  /// Returns its exit status.
  int take_turn(const Ticket& ticket) {
    if (std::exchange(rules_date_, rules_date()) != rules_date_) desk_.forget_tries();
    other_dates_ = other_dates();
    const CapturedOutput output;
    const int status = run_turn(ticket, output);
    ledger_date_ = ledger_date();
    if (status != 0) {
      desk_.postpone(ticket);
      return status;
    }
    View view = decode_view(output.text(UINT64_MAX));
    for (const std::string& warning : view.warnings) {
      if (warned_.insert(warning).second) announce("Warning: " + warning);
    }
    desk_.finish(ticket, std::move(view));
    return 0;
  }

  /// A fault is tried again ever more seldom, or as soon as the rules change.
  [[noreturn]] void run() {
    constexpr double longest_pause_s = 60;
    for (double pause_s = 0;;) {
      for (const Stopwatch paused; paused.elapsed_s() < pause_s && rules_date() == rules_date_;) wait();
      wait();
      const std::optional<Ticket> ticket = desk_.next();
      if (!ticket && pause_s == 0 && !is_stale()) continue;
      const bool failed = take_turn(ticket.value_or(Ticket())) != 0;
      pause_s = failed ? std::min(2 * pause_s + 1, longest_pause_s) : 0;
      if (failed) announce(fmt::format("Judging pauses for {:g} s. Uploads are still taken.", pause_s));
    }
  }

 private:
  static void wait() {
    std::this_thread::sleep_for(rest);
    throw_if_interrupted();
  }

  [[nodiscard]] fs::file_time_type rules_date() const { return modified(options_.folder / "contest.json"); }
  [[nodiscard]] fs::file_time_type ledger_date() const { return modified(options_.ledger / "ledger.jsonl"); }
  /// Of the teams, and of the final.
  [[nodiscard]] std::array<fs::file_time_type, 2> other_dates() const {
    return {modified(Spool(options_.ledger).folder()), modified(final_board_of(options_.folder))};
  }

  [[nodiscard]] bool is_stale() const {
    return rules_date() != rules_date_ || ledger_date() != ledger_date_ || other_dates() != other_dates_ ||
           now().time_since_epoch().count() > desk_.view()->expires;
  }

  [[nodiscard]] int run_turn(const Ticket& ticket, const CapturedOutput& output) const {
    // With an environment of its own, it inherits none of the clients' connections.
    Invocation invocation{options_.turn_arguments(ticket), std::vector<std::string>()};
    invocation.words.insert(invocation.words.begin(), "/proc/self/exe");
    for (char* const* variable = environ; *variable != nullptr; ++variable)
      invocation.environment->emplace_back(*variable);
    const pid_t turn =
        spawn(invocation, {{STDOUT_FILENO, output.descriptor()}, {STDERR_FILENO, STDERR_FILENO}});
    int status = 0;
    try {
      while (waitpid(turn, &status, WNOHANG) == 0) wait();
    } catch (const Interrupted&) {
      kill(turn, SIGTERM);
      waitpid(turn, nullptr, 0);
      throw;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : signal_status + WTERMSIG(status);
  }

  const ServerOptions& options_;
  Desk& desk_;
  fs::file_time_type rules_date_;
  fs::file_time_type ledger_date_;
  std::array<fs::file_time_type, 2> other_dates_;
  std::set<std::string> warned_;
};

}  // namespace

int serve_contest(const ServerOptions& options) try {
  const FileDescriptor lock = lock_spool(Spool(options.ledger));
  Desk desk(options.ledger);
  const std::unique_ptr<WebServer> web = bind_web_server(options.host, options.port);
  Supervisor supervisor(options, desk);
  if (const int status = supervisor.take_turn({}); status != 0) return status;
  options.on_listening(web->start(desk));
  supervisor.run();
} catch (const Interrupted&) {
  return 0;
}

}  // namespace podium::contest

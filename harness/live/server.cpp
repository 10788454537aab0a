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
    if (std::exchange(rules_dates_, rules_dates()) != rules_dates_) desk_.forget_tries();
    other_dates_ = other_dates();
    const CapturedOutput output;
    const int status = run_turn(ticket, output);
    ledger_date_ = ledger_date();
    if (status != 0) return status;
    View view = decode_view(output.text(UINT64_MAX));
    for (const std::string& warning : view.warnings) {
      if (warned_.insert(warning).second) announce("Warning: " + warning);
    }
    rules_files_ = view.rules_files;
    desk_.finish(ticket, std::move(view));
    return 0;
  }

  /// What failed is tried again ever more seldom, or as soon as the rules change.
  [[noreturn]] void run() {
    for (bool all_paused = false;;) {
      wait();
      if (since_fault_.elapsed_s() > pause_s_ || rules_dates() != rules_dates_) {
        desk_.resume();
      } else if (all_paused) {
        continue;
      }
      const Ticket ticket = desk_.next().value_or(Ticket());
      if (ticket == Ticket() && !all_paused && !is_stale()) continue;
      all_paused = false;
      if (take_turn(ticket) == 0) continue;
      // If a turn that judges nothing succeeds, the other tickets may too.
      all_paused = ticket == Ticket() || take_turn({}) != 0;
      pause(all_paused ? Ticket() : ticket);
    }
  }

 private:
  void pause(const Ticket& ticket) {
    constexpr double longest_pause_s = 60;
    const bool is_new_fault = std::exchange(since_fault_, Stopwatch()).elapsed_s() > 2 * longest_pause_s;
    pause_s_ = is_new_fault ? 1 : std::min(2 * pause_s_ + 1, longest_pause_s);
    desk_.pause(ticket);
    announce(fmt::format("Judging{} pauses for {:g} s. Uploads are still taken.",
                         ticket.team.empty() ? "" : " an entry of " + ticket.team, pause_s_));
  }

  static void wait() {
    std::this_thread::sleep_for(rest);
    throw_if_interrupted();
  }

  [[nodiscard]] std::vector<fs::file_time_type> rules_dates() const {
    std::vector<fs::file_time_type> dates = {modified(options_.folder / "contest.json")};
    for (const std::string& file : rules_files_) dates.push_back(modified(options_.folder / file));
    return dates;
  }
  [[nodiscard]] fs::file_time_type ledger_date() const { return modified(options_.ledger / "ledger.jsonl"); }
  /// Of the teams, and of the final.
  [[nodiscard]] std::array<fs::file_time_type, 2> other_dates() const {
    return {modified(Spool(options_.ledger).folder()), modified(final_board_of(options_.folder))};
  }

  [[nodiscard]] bool is_stale() const {
    return rules_dates() != rules_dates_ || ledger_date() != ledger_date_ || other_dates() != other_dates_ ||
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
  std::set<std::string> rules_files_;
  std::vector<fs::file_time_type> rules_dates_;
  fs::file_time_type ledger_date_;
  std::array<fs::file_time_type, 2> other_dates_;
  std::set<std::string> warned_;
  Stopwatch since_fault_;
  double pause_s_ = 0;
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

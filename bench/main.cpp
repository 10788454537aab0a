// Parses the command line, hands over to a subcommand, and turns what went wrong into an exit status.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "bench/build_info.hpp"
#include "bench/command.hpp"
#include "harness/base/error.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/process.hpp"
#include "harness/worker/serve.hpp"
#include "reference/cpu_quota.hpp"

namespace podium {
namespace {

constexpr int exit_no = 1;
constexpr int exit_usage = 2;
constexpr int exit_machine = 3;
constexpr int exit_interrupted = 130;

constexpr const char* footer = R"(Examples:
  podium run                                  the quick suite
  podium run gemm --size 4096 --dtype f32,f64
  podium run solve --input matrix.mtx
  podium check                                every variant on every awkward case
  podium new gemm mine.cu && podium judge mine.cu

Exit status: 0 success; 1 a failed verdict, a regression or a singular matrix;
2 unusable arguments or input; 3 the machine failed, or the output could not be written.)";

volatile std::sig_atomic_t met_file_limit = 0;

int dispatch(std::span<char* const> arguments) {
  const Build build = this_build();
  CLI::App app("Podium times matrix kernels, verifies their answers and ranks them.", "podium");
  app.set_version_flag("--version", fmt::format("podium {} ({})", build.version, build.commit));
  app.footer(footer);
  app.require_subcommand(0, 1);

  std::ranges::sort(commands(), {}, &Command::position);
  std::map<std::string, Action> actions;
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    CLI::App* const subcommand = app.add_subcommand(command.name, command.summary);
    subcommand->footer(command.examples);
    actions[command.name] = command.declare(*subcommand);
    names.push_back(command.name);
  }

  // CLI11 takes its words last first. No subcommand means `run`.
  std::vector<std::string> words(arguments.rbegin(), arguments.rend() - 1);
  const std::string first = words.empty() ? "" : words.back();
  if (first.empty() ||
      (first.starts_with('-') && first != "-h" && first != "--help" && first != "--version")) {
    words.emplace_back("run");
  } else if (!first.starts_with('-') && !actions.contains(first)) {
    throw UsageError(fmt::format("unknown command '{}'; the commands are {}", first, fmt::join(names, ", ")));
  }
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_usage;
  }
  return actions.at(app.get_subcommands().front()->get_name())();
}

int complain(const char* message, int status) {
  std::fprintf(stderr, "podium: %s\n", message);
  return status;
}

int status_of(std::span<char* const> arguments) {
  try {
    occupy_standard_descriptors();
    return is_worker(arguments) ? serve(arguments) : dispatch(arguments);
  } catch (const Interrupted&) {
    return complain("interrupted", exit_interrupted);
  } catch (const NoAnswer& error) {
    return complain(error.what(), exit_no);
  } catch (const UsageError& error) {
    return complain(error.what(), exit_usage);
  } catch (const std::bad_alloc&) {
    return complain("out of host memory", exit_machine);
  } catch (const std::exception& error) {
    return complain(error.what(), exit_machine);
  }
}

/// Makes each way of losing output an error of the write.
void watch_output() {
  // Unlike an ignored signal, a handler is not passed on to workers and compilers.
  std::signal(SIGXFSZ, [](int /*signal*/) { met_file_limit = 1; });
}

/// A reader that has closed its pipe, as `head` does, has all that it wants.
bool has_lost_output() {
  pollfd output{.fd = STDOUT_FILENO};
  std::fflush(stdout);
  return std::ferror(stdout) != 0 && !(poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0);
}

}  // namespace
}  // namespace podium

int main(int argc, char** argv) {
  using namespace podium;
  const std::span<char* const> arguments(argv, argc);
  if (is_worker(arguments)) return status_of(arguments);
  watch_output();
  follow_cpu_quota();
  int status = status_of(arguments);
  if (has_lost_output() && status < exit_machine)
    status = complain("cannot write to standard output", exit_machine);
  if (met_file_limit == 0) return status;
  return complain(
      "the limit on the size of files, which shared memory counts among, is too low; see 'ulimit -f'",
      exit_machine);
}

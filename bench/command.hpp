// A subcommand is one file that registers itself.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace podium {

/// Does a subcommand's work, once its options are parsed, and returns the exit status.
using Action = std::function<int()>;

struct Command {
  std::string name;
  std::string summary;
  std::string examples;                      ///< Shown under the options in --help.
  int position = 0;                          ///< Orders the list in --help.
  std::function<Action(CLI::App&)> declare;  ///< Adds the options, and returns what will use them.
};

inline std::vector<Command>& commands() {
  static std::vector<Command> all;
  return all;
}

struct RegisterCommand {
  explicit RegisterCommand(Command command) { commands().push_back(std::move(command)); }
};

}  // namespace podium

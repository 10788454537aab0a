// Runs another program to its end.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace podium::testing {

struct ProgramResult {
  int status = -1;  ///< -1 if the program could not start, or a signal ended it.
  std::string out;
  std::string err;
};

/// Looks for the program on the PATH, and runs it in `directory`.
ProgramResult run_program(std::vector<std::string> arguments, const std::filesystem::path& directory);

}  // namespace podium::testing

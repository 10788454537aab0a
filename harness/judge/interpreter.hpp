// The user's own Python. Podium starts it, and links nothing of it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace podium {

struct Interpreter {
  std::filesystem::path program;
  std::string version;                       ///< With NumPy's.
  std::vector<std::filesystem::path> homes;  ///< What a sandbox must show for it to work.
  std::string search_path;                   ///< For its modules, as in PYTHONPATH.

  /// The words that run one of the scripts of `python_runtime`.
  [[nodiscard]] std::vector<std::string> command(std::string_view script) const;
};

/// The one that PODIUM_PYTHON names, or else python3. Throws MachineError, with the remedy, if
/// it is missing, too old or without NumPy.
const Interpreter& find_interpreter();

}  // namespace podium

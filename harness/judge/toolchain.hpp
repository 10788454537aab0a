// The compilers that build submissions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace podium {

enum class Language : std::uint8_t { c, cpp, cuda };

/// By the file's extension.
std::optional<Language> language_of(const std::filesystem::path& file);

struct Compiler {
  std::filesystem::path program;  ///< Empty if there is none.
  std::string version;
  std::filesystem::path installed;           ///< What `program` leads to, through links or a script.
  std::vector<std::filesystem::path> homes;  ///< What a sandbox must show for it to work.
};

/// CC, CXX and CUDACXX name them; else PATH has them.
const Compiler& compiler_for(Language language);

/// Where the CUDA toolkit keeps its libraries.
std::vector<std::filesystem::path> cuda_library_folders();

/// The flags that come before the user's. `arch` is the card's compute capability times ten, or 0.
std::vector<std::string> default_flags(Language language, int arch);

}  // namespace podium

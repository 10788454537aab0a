// The languages of submissions. All that depends on a compiled one is in its row of this table.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace podium {

struct Language {
  std::vector<std::string> extensions;  ///< The first is the usual one.
  bool on_gpu = false;                  ///< Its operands live on the card.
  const char* variable = "";  ///< Names its compiler. Else that is the first of `compilers` in PATH.
  std::vector<std::string> compilers;
  /// The flags before the user's, for a card of this compute capability times ten, or 0.
  std::vector<std::string> (*flags)(int arch) = nullptr;
  std::string_view export_prefix;  ///< Gives a function C's linkage.
};

std::span<const Language> languages();

/// By the file's extension; null if it is in none.
const Language* language_of(const std::filesystem::path& file);

bool is_gpu_source(const std::filesystem::path& file);

/// Python has no row, since it is neither compiled nor linked with other sources.
bool is_python(const std::filesystem::path& file);

/// For messages: ".cu, .cpp or .c", with `more` after them.
std::string list_extensions(const std::vector<std::string>& more = {});

/// What a contest takes, and the same for messages.
bool is_source(const std::filesystem::path& file, bool with_python);
std::string source_extensions(bool with_python);

}  // namespace podium

// The names that code defines and uses, read without preprocessing it. The code may be broken.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace podium::contest {

struct Outline {
  /// Defined for other files to use. A method's name has its class's, as in "Matrix::rows".
  std::set<std::string> functions;
  std::set<std::string> variables;
  std::set<std::string> internal;  ///< Static and inline functions, and macros.
  std::set<std::string> declared;  ///< By a prototype, or as extern.
  std::set<std::string> used;      ///< Every word in a body, an initialiser or a macro.

  /// Python is linked with nothing, so the names that it binds count as internal, and it uses none.
  void add(const std::filesystem::path& file, std::string_view source);
  void add(const Outline& other);

  [[nodiscard]] bool defines(const std::string& name) const;
  [[nodiscard]] bool is_program() const { return functions.contains("main"); }
  /// Whether `other` defines something that this uses and lacks.
  [[nodiscard]] bool needs(const Outline& other) const;
};

}  // namespace podium::contest

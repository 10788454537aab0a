// Looks through code without preprocessing or running it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace podium {

/// The length of the comment with which the text begins, or 0.
std::size_t comment_length(std::string_view text);
/// The length of the string, or the quotation mark as a character, with which the text begins; or 0.
std::size_t string_length(std::string_view text);

/// Its words, with one blank between them.
std::string single_spaced(const std::string& text);

/// The names in its #include "..." lines, outside comments.
std::vector<std::string> quoted_includes(std::string_view source);

/// The files that Python code's import lines could mean: "a.py" for the module a.
std::vector<std::string> imported_files(const std::string& source);

/// The macros without parameters that it defines once, and so beyond doubt.
std::map<std::string, std::string> defined_macros(std::string_view source);

/// The parameters with which it defines the function, as they are written; nothing if it does not.
std::optional<std::vector<std::string>> parameters_of(std::string_view source, const std::string& function);

}  // namespace podium

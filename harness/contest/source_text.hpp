// What a contest learns from an entry without compiling it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podium::contest {

/// The leading comment of the Spanish Parallel Programming Contest. What it does not give is empty.
struct Header {
  std::string contest;    ///< CPP_CONTEST
  std::string problem;    ///< CPP_PROBLEM, in capitals
  std::string language;   ///< CPP_LANG, in capitals
  std::string processes;  ///< CPP_PROCESSES_PER_NODE
};

/// Reads the comments that come before any code. A value ends at the next key or with its line.
Header read_header(std::string_view source);

/// Why an entry in the header's language cannot be judged from a file that is, or is not, CUDA; empty if it
/// can.
std::string language_obstacle(const Header& header, bool is_cuda);

bool is_identifier(std::string_view text);

/// Words, numbers, literals and single signs, without comments. A directive ends in the token "\n".
std::vector<std::string_view> tokens_of(std::string_view source);

/// Whether the identifier stands in the code, outside comments and strings.
bool mentions(std::string_view source, std::string_view identifier);

}  // namespace podium::contest

#include "harness/measure/declarations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <sstream>

#include "harness/base/error.hpp"
#include "harness/base/unicode.hpp"

namespace podium {
namespace {

using Words = std::vector<std::string>;

constexpr Index largest_multiple = 65536;
constexpr std::size_t most_declarations = 32;
constexpr std::size_t longest_declaration = 200;
constexpr const char* blanks = " \t\r\n\f\v";

Index parse_count(std::string_view text, const Macros& macros, Index most) {
  const Index number = value_of(text, macros);
  if (number >= 1 && number <= most) return number;
  throw UsageError(fmt::format("'{}' is not a whole number from 1 to {}", printable(text), most));
}

/// What follows "podium:" on each line that begins so, by the line's number.
std::map<int, std::string> marked_lines(std::string_view text) {
  constexpr std::string_view marker = "podium:";
  std::map<int, std::string> found;
  std::istringstream lines{std::string(text)};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t start = line.find_first_not_of(" \t/*");
    if (start == std::string::npos || line.compare(start, marker.size(), marker) != 0) continue;
    line.erase(0, start + marker.size());
    found[number] = line.substr(0, std::min({line.find("*/"), line.find("//"), line.find('\r')}));
  }
  return found;
}

/// The length of the comments and blanks with which the source begins.
std::size_t leading_comment_length(std::string_view source) {
  for (std::size_t at = 0;;) {
    at = std::min(source.find_first_not_of(blanks, at), source.size());
    const std::string_view opening = source.substr(at, 2);
    if (opening != "//" && opening != "/*") return at;
    const std::string_view closing = opening == "//" ? "\n" : "*/";
    const std::size_t end = source.find(closing, at + 2);
    if (end == std::string_view::npos) return source.size();
    at = end + closing.size();
  }
}

void require_name(const std::string& name, const std::set<std::string>& known, std::string_view keyword) {
  if (known.contains(name)) return;
  throw UsageError(
      fmt::format("'{}' does not apply to '{}'; it applies to {}", keyword, printable(name),
                  known.empty() ? "nothing in this problem" : fmt::to_string(fmt::join(known, ", "))));
}

}  // namespace

void Declarations::add(std::string_view line, const Macros& macros) {
  if (line.size() > longest_declaration || text.size() >= most_declarations) {
    throw UsageError("the declarations are too long");
  }
  std::string spaced(line);
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream stream(spaced);
  std::string keyword;
  stream >> keyword;
  Words words(std::istream_iterator<std::string>(stream), {});

  if (keyword == "tight" && words.empty()) {
    tight = true;
  } else if (keyword == "align" && words.size() == 1) {
    alignment_bytes = parse_count(words[0], macros, Workspace::alignment);
    words[0] = fmt::to_string(alignment_bytes);
    if (!std::has_single_bit(static_cast<std::size_t>(alignment_bytes))) {
      throw UsageError("an alignment must be a power of two");
    }
  } else if (keyword == "reads" && !words.empty()) {
    reads.insert(words.begin(), words.end());
  } else if (keyword == "column-major" && !words.empty()) {
    column_major.insert(words.begin(), words.end());
  } else if (keyword == "multiple" && !words.empty()) {
    for (std::string& word : words) {
      const std::size_t sign = word.find('=');
      if (sign == std::string::npos) throw UsageError("write multiples as in 'multiple m=128 k=8'");
      const std::string name = word.substr(0, sign);
      multiples[name] = parse_count(word.substr(sign + 1), macros, largest_multiple);
      word = fmt::format("{}={}", name, multiples[name]);
    }
  } else {
    throw UsageError(
        fmt::format("'{}' is no declaration; they are 'multiple m=128 k=8', 'tight', 'align 16', 'reads c' "
                    "and 'column-major b'",
                    printable(line.substr(std::min(line.find_first_not_of(blanks), line.size())))));
  }
  text.push_back(words.empty() ? keyword : fmt::format("{} {}", keyword, fmt::join(words, " ")));
}

void Declarations::add_leading_comment(std::string_view source, const Macros& macros) {
  for (const auto& [number, line] : marked_lines(source.substr(0, leading_comment_length(source)))) {
    try {
      add(line, macros);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("line {}: {}", number, error.what()));
    }
  }
}

void Declarations::require_known_names(const std::vector<const Problem*>& problems) const {
  std::set<std::string> extents;
  std::set<std::string> operands;
  std::set<std::string> outputs;
  for (const Problem* problem : problems) {
    for (const Parameter& parameter : problem->info.entry_point.parameters) {
      if (parameter.is == Parameter::Is::extent) extents.insert(parameter.name);
      if (parameter.is != Parameter::Is::operand) continue;
      operands.insert(parameter.name);
      if (reads.empty()) continue;
      const Operand operand =
          typical_operands(*problem, problem->info.types.front()).at(parameter.indices.at(0));
      if (operand.role == Role::output) outputs.insert(parameter.name);
    }
  }
  for (const auto& [name, multiple] : multiples) require_name(name, extents, "multiple");
  for (const std::string& name : reads) require_name(name, outputs, "reads");
  for (const std::string& name : column_major) require_name(name, operands, "column-major");
}

std::vector<int> late_declarations(std::string_view source) {
  const auto heeded = marked_lines(source.substr(0, leading_comment_length(source)));
  std::vector<int> numbers;
  for (const auto& [number, line] : marked_lines(source)) {
    const bool names_the_namespace = line.starts_with(':');
    if (!heeded.contains(number) && !names_the_namespace) numbers.push_back(number);
  }
  return numbers;
}

std::set<std::size_t> operands_named(const Problem& problem, const std::set<std::string>& names) {
  std::set<std::size_t> operands;
  for (const Parameter& parameter : problem.info.entry_point.parameters) {
    if (parameter.is == Parameter::Is::operand && names.contains(parameter.name)) {
      operands.insert(parameter.indices.at(0));
    }
  }
  return operands;
}

std::vector<Operand> typical_operands(const Problem& problem, DType dtype) {
  return problem.operands(timed_task(problem, dtype, parse_size(problem, problem.info.default_size)));
}

std::string matching_op(const Problem& problem, const Declarations& declarations) {
  if (!problem.info.has_transposes) return "";
  const std::set<std::size_t> by_columns = operands_named(problem, declarations.column_major);
  // A product by columns is its transpose by rows, with the factors exchanged and transposed.
  const bool mirrored = by_columns.contains(2);
  const auto letter = [&](std::size_t operand) {
    return by_columns.contains(operand) != mirrored ? 't' : 'n';
  };
  return {letter(mirrored ? 1 : 0), letter(mirrored ? 0 : 1)};
}

}  // namespace podium

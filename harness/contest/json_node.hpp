// JSON whose every value knows its key and its line, so that a complaint about it can name both.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace podium::contest {

/// Where a value stands.
struct Place {
  std::string file;
  int line = 0;
  std::string key;  ///< As in "problems[0].public"; empty for the whole text.

  /// Throws a UsageError that names the place.
  [[noreturn]] void refuse(std::string_view why) const;
};

/// Each accessor refuses a value of another kind.
struct JsonNode {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  [[nodiscard]] const std::string& string() const;
  /// A string that is not empty, or a number as it was written.
  [[nodiscard]] const std::string& word() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  /// The position of this word among `choices`.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> choices) const;

  /// The items of a list. Any other value is a list of one.
  [[nodiscard]] std::span<const JsonNode> items() const;
  [[nodiscard]] std::span<const JsonNode> members() const;
  /// Null if the member is missing or null.
  [[nodiscard]] const JsonNode* find(std::string_view member) const;
  [[nodiscard]] const JsonNode& at(std::string_view member) const;
  void allow_only(std::initializer_list<std::string_view> known) const;
  /// Refuses an object whose "schema" is another.
  void require_schema(int schema) const;

  Kind kind = Kind::null;
  Place place;
  std::string name;  ///< Of a member.
  std::string text;  ///< Of a scalar.
  std::vector<JsonNode> children;
};

/// Allows comments, and refuses a repeated key. Throws a UsageError that names `file` and the line.
JsonNode parse_json(std::string_view text, const std::string& file, int first_line = 1);

}  // namespace podium::contest

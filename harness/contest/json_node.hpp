// Views of nlohmann_json's values that know their key and line, so that a complaint about it can name both.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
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

/// A value of a parsed text, which it keeps alive. Each accessor refuses a value of another kind.
class JsonNode {
 public:
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool is_object() const;
  /// A string's characters, or any other value as JSON.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] std::string string() const;
  /// A string that is not empty, or a number's digits.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  /// The position of this word among `choices`.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> choices) const;

  /// The items of a list. Any other value is a list of one.
  [[nodiscard]] std::vector<JsonNode> items() const;
  [[nodiscard]] std::vector<JsonNode> members() const;
  /// Nothing if the member is missing or null.
  [[nodiscard]] std::optional<JsonNode> find(std::string_view member) const;
  [[nodiscard]] JsonNode at(std::string_view member) const;
  void allow_only(std::initializer_list<std::string_view> known) const;
  /// Refuses an object whose "schema" is another.
  void require_schema(int schema) const;

  Place place;
  std::string name;  ///< Of a member.

 private:
  friend JsonNode parse_json(std::string_view text, const std::string& file, int first_line);
  struct Parsed;

  JsonNode(std::shared_ptr<const Parsed> parsed, const nlohmann::json& value, std::string key,
           std::string member = "");
  void expect(bool holds, std::string_view wanted) const;

  std::shared_ptr<const Parsed> parsed_;
  const nlohmann::json* value_;
};

/// Allows comments, and refuses a repeated key. Throws a UsageError that names `file` and the line.
JsonNode parse_json(std::string_view text, const std::string& file, int first_line = 1);

}  // namespace podium::contest

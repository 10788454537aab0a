#include "harness/contest/json_node.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "harness/base/error.hpp"
#include "harness/base/unicode.hpp"

namespace podium::contest {
namespace {

using nlohmann::json;

std::string member_key(const std::string& outer, std::string_view member) {
  return fmt::format("{}{}{}", outer, outer.empty() ? "" : ".", member);
}

/// Follows the parser, which keeps no lines and lets a key stand twice.
class Bookmark {
 public:
  Bookmark(std::string_view text, const std::string& file, int first_line)
      : stream(std::string(text)), text_(text), place_{file, first_line, ""} {}

  void note(json::parse_event_t event, const json& parsed) {
    using enum json::parse_event_t;
    constexpr std::size_t deepest_nesting = 16;
    constexpr std::size_t longest_key = 255;
    follows_value_ = event != key && event != object_start && event != array_start;
    if (event == object_end || event == array_end) {
      place_.key = open_.back().key;
      open_.pop_back();
    } else if (event == key) {
      const auto& name = parsed.get_ref<const std::string&>();
      if (name.size() > longest_key) here().refuse("a key is too long");
      place_.key = member_key(open_.back().key, name);
      if (!open_.back().names.insert(name).second) here().refuse("the key stands twice");
    } else {
      if (!open_.empty() && open_.back().names.empty())
        place_.key = fmt::format("{}[{}]", open_.back().key, open_.back().items++);
      lines[place_.key] = here().line;
      if (event == value) return;
      if (open_.size() == deepest_nesting) here().refuse("nested too deeply");
      open_.push_back({.key = place_.key});
    }
  }

  [[noreturn]] void refuse(std::string_view reason) {
    const std::size_t dash = reason.find(" - ");
    reason.remove_prefix(dash != std::string_view::npos ? dash + 3 : reason.find(' ') + 1);
    const bool follows_key = follows_value_ && !place_.key.empty();
    here().refuse(
        fmt::format("not valid JSON{}: {:.200}", follows_key ? " after this key" : "", valid_utf8(reason)));
  }

  std::istringstream stream;
  std::map<std::string, int> lines;  ///< By key.

 private:
  struct Open {
    std::string key;
    std::set<std::string> names;
    std::size_t items = 0;
  };

  /// At the last character read, which may be the one after a number.
  const Place& here() {
    const auto read = static_cast<std::size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < read; ++counted_) place_.line += text_[counted_] == '\n' ? 1 : 0;
    return place_;
  }

  std::string_view text_;
  Place place_;
  std::size_t counted_ = 0;
  bool follows_value_ = false;
  std::vector<Open> open_;
};

}  // namespace

struct JsonNode::Parsed {
  std::string file;
  json root;
  std::map<std::string, int> lines;
};

void Place::refuse(std::string_view why) const {
  const std::string subject = key.empty() ? "" : fmt::format(", key '{}'", key);
  throw UsageError(printable_lines(fmt::format("{}, line {}{}: {}", file, line, subject, why)));
}

JsonNode::JsonNode(std::shared_ptr<const Parsed> parsed, const json& value, std::string key,
                   std::string member)
    : place{parsed->file, parsed->lines.at(key), std::move(key)},
      name(std::move(member)),
      parsed_(std::move(parsed)),
      value_(&value) {}

void JsonNode::expect(bool holds, std::string_view wanted) const {
  if (holds) return;
  const std::string structure = is_object() ? "an object" : "a list";
  place.refuse(
      fmt::format("must be {}, not {}", wanted, value_->is_structured() ? structure : value_->dump()));
}

bool JsonNode::is_string() const { return value_->is_string(); }

bool JsonNode::is_object() const { return value_->is_object(); }

std::string JsonNode::text() const { return is_string() ? value_->get<std::string>() : value_->dump(); }

std::string JsonNode::string() const {
  expect(is_string(), "text in quotes");
  if (text().find('\0') != std::string::npos) place.refuse("must not hold a zero byte");
  return text();
}

std::string JsonNode::word() const {
  if (!value_->is_number() && string().empty()) place.refuse("must not be empty");
  return text();
}

bool JsonNode::boolean() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double JsonNode::number(double least, double most) const {
  const double value = value_->is_number() ? value_->get<double>() : NAN;
  expect(value >= least && value <= most, fmt::format("a number from {} to {}", least, most));
  return value;
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t most) const {
  const double value = value_->is_number() ? value_->get<double>() : NAN;
  expect(
      value >= static_cast<double>(least) && value <= static_cast<double>(most) && value == std::floor(value),
      fmt::format("a whole number from {} to {}", least, most));
  return static_cast<std::int64_t>(value);
}

std::size_t JsonNode::choice(std::initializer_list<std::string_view> choices) const {
  const auto* const found = std::ranges::find(choices, text());
  expect(found != choices.end(),
         fmt::format("\"{}\"", fmt::join(choices.begin(), choices.end(), "\" or \"")));
  return static_cast<std::size_t>(found - choices.begin());
}

std::vector<JsonNode> JsonNode::items() const {
  if (!value_->is_array()) return {*this};
  std::vector<JsonNode> all;
  for (const json& item : *value_)
    all.push_back({parsed_, item, fmt::format("{}[{}]", place.key, all.size())});
  return all;
}

std::vector<JsonNode> JsonNode::members() const {
  expect(is_object(), "an object, in braces");
  std::vector<JsonNode> all;
  for (const auto& [member, value] : value_->get_ref<const json::object_t&>())
    all.push_back({parsed_, value, member_key(place.key, member), member});
  return all;
}

std::optional<JsonNode> JsonNode::find(std::string_view member) const {
  expect(is_object(), "an object, in braces");
  const auto found = value_->find(std::string(member));
  if (found == value_->end() || found->is_null()) return std::nullopt;
  return JsonNode(parsed_, *found, member_key(place.key, member), found.key());
}

JsonNode JsonNode::at(std::string_view member) const {
  std::optional<JsonNode> found = find(member);
  if (!found) place.refuse(fmt::format("the key '{}' is missing", member));
  return *std::move(found);
}

void JsonNode::allow_only(std::initializer_list<std::string_view> known) const {
  for (const JsonNode& member : members()) {
    if (std::ranges::count(known, member.name) == 0)
      member.place.refuse(
          fmt::format("unknown key; the keys here are {}", fmt::join(known.begin(), known.end(), ", ")));
  }
}

void JsonNode::require_schema(int schema) const {
  if (const auto given = find("schema"))
    given->expect(*given->value_ == schema,
                  fmt::format("{}, the only version that this Podium reads", schema));
}

JsonNode parse_json(std::string_view text, const std::string& file, int first_line) {
  // The parser takes a zero byte for the end, and would drop what follows in silence.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    const auto line = first_line + static_cast<int>(std::ranges::count(text.substr(0, zero), '\n'));
    Place{file, line, ""}.refuse("not valid JSON: it holds a zero byte");
  }
  Bookmark bookmark(text, file, first_line);
  const auto follow = [&](int /*depth*/, json::parse_event_t event, const json& parsed) {
    bookmark.note(event, parsed);
    return true;
  };
  try {
    json root = json::parse(bookmark.stream, follow, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    const auto parsed = std::make_shared<const JsonNode::Parsed>(
        JsonNode::Parsed{file, std::move(root), std::move(bookmark.lines)});
    return {parsed, parsed->root, ""};
  } catch (const json::exception& error) {
    bookmark.refuse(error.what());
  }
}

}  // namespace podium::contest

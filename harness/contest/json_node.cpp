#include "harness/contest/json_node.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "harness/base/error.hpp"
#include "harness/base/unicode.hpp"

namespace podium::contest {
namespace {

using Kind = JsonNode::Kind;
using nlohmann::json;

constexpr std::size_t deepest_nesting = 16;
constexpr std::size_t longest_key = 255;

class TreeBuilder final : public json::json_sax_t {
 public:
  TreeBuilder(std::string_view text, std::string file, int first_line)
      : text_(text), stream_(std::string(text)), file_(std::move(file)), line_(first_line) {}

  JsonNode build() && {
    // The parser takes a zero byte for the end, and would drop what follows in silence.
    if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos)
      Place{file_, line_at(zero), ""}.refuse("not valid JSON: it holds a zero byte");
    json::sax_parse(stream_, this, json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return std::move(root_);
  }

  bool null() override { return add(Kind::null, "null"); }
  bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return add(Kind::number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return add(Kind::number, std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return add(Kind::number, text); }
  bool string(std::string& value) override { return add(Kind::string, value); }
  bool binary(json::binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (name.size() > longest_key) Place{file_, current_line(), ""}.refuse("a key is too long");
    key_ = name;
    if (!open_.back().keys.insert(name).second) next_place().refuse("the key stands twice");
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const json::exception& error) override {
    constexpr std::size_t longest_reason = 200;
    std::string_view reason = error.what();
    const std::size_t dash = reason.find(" - ");
    reason.remove_prefix(dash != std::string_view::npos ? dash + 3 : reason.find(' ') + 1);
    Place place = next_place();
    const bool between_members = !open_.empty() && open_.back().node.kind == Kind::object && key_.empty();
    const bool follows_member = between_members && !open_.back().node.children.empty();
    if (between_members)
      place.key = (follows_member ? open_.back().node.children.back() : open_.back().node).place.key;
    place.refuse(fmt::format("not valid JSON{}: {}", follows_member ? " after this key" : "",
                             reason.substr(0, longest_reason)));
  }

 private:
  struct Open {
    JsonNode node;
    std::set<std::string> keys;
  };

  int line_at(std::size_t position) {
    for (; counted_ < position; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  /// The line of the last character read, which may be the one after a number.
  int current_line() {
    const auto read = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    return line_at(std::max<std::size_t>(read, 1) - 1);
  }

  Place next_place() {
    Place place{file_, current_line(), ""};
    if (open_.empty()) return place;
    const JsonNode& parent = open_.back().node;
    const std::string& outer = parent.place.key;
    place.key = parent.kind == Kind::array ? fmt::format("{}[{}]", outer, parent.children.size())
                                           : outer + (outer.empty() ? "" : ".") + key_;
    return place;
  }

  JsonNode next_node(Kind kind) {
    JsonNode node{.kind = kind, .place = next_place()};
    node.name = std::exchange(key_, {});
    return node;
  }

  bool attach(JsonNode node) {
    (open_.empty() ? root_ : open_.back().node.children.emplace_back()) = std::move(node);
    return true;
  }

  bool add(Kind kind, std::string text) {
    JsonNode node = next_node(kind);
    node.text = std::move(text);
    return attach(std::move(node));
  }

  bool open(Kind kind) {
    if (open_.size() == deepest_nesting) next_place().refuse("nested too deeply");
    open_.push_back({next_node(kind), {}});
    return true;
  }

  bool close() {
    JsonNode node = std::move(open_.back().node);
    open_.pop_back();
    return attach(std::move(node));
  }

  std::string_view text_;
  std::istringstream stream_;
  std::string file_;
  int line_;
  std::size_t counted_ = 0;
  std::string key_;
  std::vector<Open> open_;
  JsonNode root_;
};

[[noreturn]] void refuse_as(const JsonNode& node, std::string_view wanted) {
  std::string found = node.kind == Kind::string ? '"' + node.text + '"' : node.text;
  if (node.kind == Kind::array) found = "a list";
  if (node.kind == Kind::object) found = "an object";
  node.place.refuse(fmt::format("must be {}, not {}", wanted, found));
}

/// NaN for anything but a number.
double value_of(const JsonNode& node) {
  double value = NAN;
  if (node.kind == Kind::number)
    std::from_chars(node.text.data(), node.text.data() + node.text.size(), value);
  return value;
}

}  // namespace

void Place::refuse(std::string_view why) const {
  const std::string subject = key.empty() ? "" : fmt::format(", key '{}'", key);
  throw UsageError(printable_lines(fmt::format("{}, line {}{}: {}", file, line, subject, why)));
}

const std::string& JsonNode::string() const {
  if (kind != Kind::string) refuse_as(*this, "text in quotes");
  if (text.find('\0') != std::string::npos) place.refuse("must not hold a zero byte");
  return text;
}

const std::string& JsonNode::word() const {
  if (kind != Kind::number && string().empty()) place.refuse("must not be empty");
  return text;
}

bool JsonNode::boolean() const {
  if (kind != Kind::boolean) refuse_as(*this, "true or false");
  return text == "true";
}

double JsonNode::number(double least, double most) const {
  const double value = value_of(*this);
  if (!(value >= least && value <= most))
    refuse_as(*this, fmt::format("a number from {} to {}", least, most));
  return value;
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t most) const {
  const double value = value_of(*this);
  if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most)) ||
      value != std::floor(value))
    refuse_as(*this, fmt::format("a whole number from {} to {}", least, most));
  return static_cast<std::int64_t>(value);
}

std::size_t JsonNode::choice(std::initializer_list<std::string_view> choices) const {
  const auto* const found = std::ranges::find(choices, text);
  if (found == choices.end())
    refuse_as(*this, fmt::format("\"{}\"", fmt::join(choices.begin(), choices.end(), "\" or \"")));
  return static_cast<std::size_t>(found - choices.begin());
}

std::span<const JsonNode> JsonNode::items() const {
  return kind == Kind::array ? std::span<const JsonNode>(children) : std::span(this, 1);
}

std::span<const JsonNode> JsonNode::members() const {
  if (kind != Kind::object) refuse_as(*this, "an object, in braces");
  return children;
}

const JsonNode* JsonNode::find(std::string_view member) const {
  const auto all = members();
  const auto found = std::ranges::find(all, member, &JsonNode::name);
  return found == all.end() || found->kind == Kind::null ? nullptr : &*found;
}

const JsonNode& JsonNode::at(std::string_view member) const {
  const JsonNode* const found = find(member);
  if (found == nullptr) place.refuse(fmt::format("the key '{}' is missing", member));
  return *found;
}

void JsonNode::allow_only(std::initializer_list<std::string_view> known) const {
  for (const JsonNode& member : members()) {
    if (std::ranges::count(known, member.name) == 0)
      member.place.refuse(
          fmt::format("unknown key; the keys here are {}", fmt::join(known.begin(), known.end(), ", ")));
  }
}

void JsonNode::require_schema(int schema) const {
  const JsonNode* const given = find("schema");
  if (given != nullptr && value_of(*given) != schema)
    refuse_as(*given, fmt::format("{}, the only version that this Podium reads", schema));
}

JsonNode parse_json(std::string_view text, const std::string& file, int first_line) {
  return TreeBuilder(text, file, first_line).build();
}

}  // namespace podium::contest

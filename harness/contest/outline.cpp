#include "harness/contest/outline.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "harness/contest/source_text.hpp"
#include "harness/judge/language.hpp"

namespace podium::contest {
namespace {

using Tokens = std::span<const std::string_view>;

bool has(Tokens tokens, std::string_view token) { return std::ranges::count(tokens, token) > 0; }

class Reader {
 public:
  explicit Reader(Outline& outline) : outline_(outline) {}

  void read(Tokens tokens) {
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
      if (*token != "#") {
        read_code(*token);
        continue;
      }
      const auto end = std::find(token, tokens.end(), "\n");
      read_directive({token + 1, end});
      if (end == tokens.end()) break;
      token = end;
    }
  }

 private:
  void use(std::string_view token) {
    if (is_identifier(token)) outline_.used.emplace(token);
  }

  /// Each branch of an #if may open the same brace.
  void read_directive(Tokens words) {
    if (words.empty()) return;
    if (words[0].starts_with("if")) depths_at_if_.push_back(depth_);
    if (words[0].starts_with("el") && !depths_at_if_.empty()) depth_ = depths_at_if_.back();
    if (words[0] == "endif" && !depths_at_if_.empty()) depths_at_if_.pop_back();
    if (words[0] != "define" || words.size() < 2) return;
    outline_.internal.emplace(words[1]);
    for (const std::string_view word : words.subspan(2)) use(word);
  }

  void read_code(std::string_view token) {
    if (depth_ > 0) {
      use(token);
      if (token == "{") ++depth_;
      if (token == "}") --depth_;
    } else if (token == "{" || token == ";" || token == "}") {
      const bool is_scope =
          has(statement_, "namespace") || (!statement_.empty() && statement_.back().starts_with('"'));
      if (token != "}" && !is_scope && !has(statement_, "typedef")) end_statement(token == "{");
      if (token == "{" && !is_scope) depth_ = 1;
      statement_.clear();
    } else {
      statement_.push_back(token);
    }
  }

  void end_statement(bool has_body) {
    const bool is_internal = has(statement_, "static") || has(statement_, "inline");
    const bool is_extern = has(statement_, "extern") && !has(statement_, "=");
    const bool heads_function = has_body && has(statement_, "(") && statement_.back() != "=";
    int nesting = 0;
    bool in_value = false;
    for (std::size_t i = 0; i < statement_.size(); ++i) {
      const std::string_view token = statement_[i];
      const std::string_view next = i + 1 < statement_.size() ? statement_[i + 1] : ";";
      if (token == "(" || token == "[") ++nesting;
      if (token == ")" || token == "]") --nesting;
      if (nesting == 0 && (token == "=" || token == "," || token == ">")) in_value = token == "=";
      if (in_value) use(token);
      if (in_value || nesting != 0 || !is_identifier(token)) continue;
      const bool is_function = next == "(" && !token.starts_with("__");
      const bool is_variable = !heads_function && (next == "=" || next == "[" || next == "," || next == ";");
      if (!is_function && !is_variable) continue;
      const bool is_method = i >= 3 && statement_[i - 1] == ":" && statement_[i - 2] == ":";
      std::string name = (is_method ? std::string(statement_[i - 3]) + "::" : "") + std::string(token);
      std::set<std::string>& defined = is_function ? outline_.functions : outline_.variables;
      const bool is_definition = is_function ? has_body : !is_extern;
      (!is_definition ? outline_.declared
       : is_internal  ? outline_.internal
                      : defined)
          .insert(std::move(name));
    }
  }

  Outline& outline_;
  std::vector<std::string_view> statement_;
  int depth_ = 0;  ///< Namespaces and extern "C" do not count.
  std::vector<int> depths_at_if_;
};

}  // namespace

void Outline::add(const std::filesystem::path& file, std::string_view source) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  if (!is_python(file)) return Reader(*this).read(tokens);
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i - 1] == "def" || tokens[i - 1] == "as") internal.emplace(tokens[i]);
    if (tokens[i] == "=") internal.emplace(tokens[i - 1]);
  }
}

void Outline::add(const Outline& other) {
  for (const auto names :
       {&Outline::functions, &Outline::variables, &Outline::internal, &Outline::declared, &Outline::used})
    (this->*names).insert((other.*names).begin(), (other.*names).end());
}

bool Outline::defines(const std::string& name) const {
  return functions.contains(name) || variables.contains(name) || internal.contains(name);
}

bool Outline::needs(const Outline& other) const {
  const auto lacks = [&](const std::string& name) {
    return !defines(name) && used.contains(name.substr(name.rfind(':') + 1));
  };
  // A local variable may have the name of a global one, or of a function in a test driver.
  const auto lacks_declared = [&](const std::string& name) { return declared.contains(name) && lacks(name); };
  return std::ranges::any_of(other.variables, lacks_declared) ||
         std::ranges::any_of(other.functions, lacks_declared) ||
         (!other.is_program() && std::ranges::any_of(other.functions, lacks));
}

}  // namespace podium::contest

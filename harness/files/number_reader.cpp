#include "harness/files/number_reader.hpp"

#include <fmt/format.h>

#include <cmath>

namespace podium::files {

NumberReader::NumberReader(const Scanner& text, const ReadOptions& options)
    : text_(text),
      too_large_(options.too_large),
      type_name_(options.type_name),
      has_groups_(options.decimal_mark.has_value()) {
  if (options.decimal_mark) settle(*options.decimal_mark, {});
}

Number NumberReader::parse(std::string_view token) {
  const Number value = parse_with_marks(token);
  if (std::isnan(value.re)) {
    text_.fail(token, fmt::format("{} is not finite; a matrix must hold finite numbers", in_quotes(token)));
  }
  if (!(std::fabs(value.re) < too_large_ && std::fabs(value.im) < too_large_))
    text_.fail(token, fmt::format("{} is too large for {}", in_quotes(token), type_name_));
  if (const std::string_view pair = value.is_complex ? unquoted(token) : ""; pair.ends_with(')')) {
    const std::string_view inside = pair.substr(1, pair.size() - 2);
    const bool may_be_negative =
        pair_ != "" && is_digit(inside.front()) && is_digit(inside.back()) && parse_number(inside);
    pair_ = may_be_negative ? pair_.value_or(pair) : "";
  }
  return value;
}

/// As C spells numbers. A mark that is not known to be the file's spoils its cell.
void NumberReader::respell(std::string_view line, char delimiter) {
  line_.assign(line).push_back('\n');
  const char point = mark_ == '.' ? '.' : '?';
  const char comma = mark_ == ',' && delimiter != ',' ? '.' : ',';
  char* const text = line_.data();
  for (std::size_t i = 0; i < line.size(); ++i) {
    char c = text[i];
    const char comma_here = is_digit(text[i + 1]) ? comma : ',';
    c = c == '.' ? point : c;
    c = c == ',' ? comma_here : c;
    text[i] = c == 'D' ? 'e' : c;
  }
}

/// Takes 1.5, "1.5", 1+2j or (1+2j) from the respelled line. Returns its end, or null.
inline const char* NumberReader::take_usual_cell(const char* at, Number& value) {
  const char* const end = line_.data() + line_.size();
  const auto skip = [&](char c) {
    if (*at != c) return false;
    ++at;
    return true;
  };
  const auto take_real = [&](double& real) {
    if (at[0] == '+' && is_digit(at[1])) ++at;
    const LeadingNumber number = leading_number({at, end});
    at += number.length;
    real = number.value;
    return is_usable(number);
  };
  value = {};
  const bool is_quoted = skip('"');
  const bool in_brackets = skip('(');
  if (!take_real(value.re)) return nullptr;
  if (in_brackets || *at == '+' || *at == '-') {
    value.is_complex = (*at == '+' || *at == '-') && take_real(value.im) && (skip('j') || skip('i'));
    if (!value.is_complex || (in_brackets && !skip(')'))) return nullptr;
    if (in_brackets) pair_ = "";
  }
  return !is_quoted || skip('"') ? at : nullptr;
}

bool NumberReader::parse_usual_line(std::string_view line, char delimiter, std::span<Number> values) {
  respell(line, delimiter);
  const char* at = line_.data();
  const auto skip_padding = [&] {
    const char* const start = at;
    while (*at == ' ' || (*at == '\t' && delimiter != '\t')) ++at;
    return at > start;
  };
  bool is_parted = true;
  for (Number& value : values) {
    skip_padding();
    at = is_parted ? take_usual_cell(at, value) : nullptr;
    if (at == nullptr) return false;
    is_parted = *at != delimiter && skip_padding() && delimiter == ' ';
    if (*at != delimiter) continue;
    ++at;
    is_parted = true;
  }
  skip_padding();
  return *at == '\n';
}

Number NumberReader::parse_with_marks(std::string_view token) {
  const bool has_point = token.find('.') != std::string_view::npos;
  const bool has_comma = token.find(',') != std::string_view::npos;
  if ((!has_point || mark_ == '.') && (!has_comma || mark_ == ',')) {
    if (const auto value = parse_number(token, has_comma ? ',' : '.')) return *value;
  }
  const std::optional<Number> by_point = parse_number(token, '.');
  const std::optional<Number> by_comma = parse_number(token, ',');
  if (!by_point && !by_comma) text_.fail(token, fmt::format("{} is not a number", in_quotes(token)));
  const bool marks_matter =
      !by_point || !by_comma || by_point->re != by_comma->re || by_point->im != by_comma->im;
  if (!marks_matter || (by_point && std::isnan(by_point->re))) return *by_point;

  if (mark_ == 0) {
    if (by_point && by_comma && has_comma) {
      if (doubtful_.empty()) doubtful_ = token;
      return *by_comma;
    }
    settle(by_point ? '.' : ',', token);
  }
  const std::optional<Number>& value = mark_ == '.' ? by_point : by_comma;
  const bool is_grouped = mark_ == '.' ? has_comma : has_point;
  if (!value || (is_grouped && by_point && by_comma && !has_groups_)) fail_mixed(token);
  has_groups_ = has_groups_ || is_grouped;
  return *value;
}

void NumberReader::settle(char mark, std::string_view token) {
  mark_ = mark;
  witness_ = token;
  if (mark == '.' && !doubtful_.empty()) fail_mixed(doubtful_);
}

void NumberReader::fail_mixed(std::string_view token) const {
  const auto [decimal, other] = mark_ == '.' ? std::pair("point", "comma") : std::pair("comma", "point");
  if (witness_.empty()) {
    text_.fail(token, fmt::format("{} is not a number with --decimal {}", in_quotes(token), decimal));
  }
  if (token.find(mark_ == '.' ? ',' : '.') == std::string_view::npos) {
    text_.fail(
        token,
        fmt::format("{} is not a number with the decimal {} of {}; if {}s group thousands, give --decimal {}",
                    in_quotes(token), decimal, in_quotes(witness_), decimal, other));
  }
  text_.fail(token,
             fmt::format("{} has a {} but {} has a decimal {}; use one kind of decimal mark, or name it "
                         "with --decimal point or --decimal comma if the other groups thousands",
                         in_quotes(token), other, in_quotes(witness_), decimal));
}

void NumberReader::finish(Reading& reading) const {
  if (mark_ == 0 && !doubtful_.empty()) {
    text_.fail(doubtful_,
               fmt::format("the comma in {} may be a decimal mark or may group thousands; say which "
                           "with --decimal comma or --decimal point",
                           in_quotes(doubtful_)));
  }
  reading.has_decimal_commas = mark_ == ',' && !witness_.empty();
  if (!pair_ || pair_->empty()) return;
  const std::string_view inside = pair_->substr(1, pair_->size() - 2);
  const std::string doubt =
      fmt::format("{} may be a negative number or a complex one; write them as -{} or as 1+2j",
                  in_quotes(*pair_), inside);
  if (mark_ == ',' || parse_number(inside, '.')) text_.fail(*pair_, doubt);
  reading.warnings.push_back(text_.located(text_.offset_of(*pair_), doubt + ". It was read as complex"));
}

}  // namespace podium::files

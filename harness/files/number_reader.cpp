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

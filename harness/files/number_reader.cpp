#include "harness/files/number_reader.hpp"

#include <fmt/format.h>

#include "harness/files/number.hpp"

namespace podium::files {

NumberReader::NumberReader(const Scanner& text, const ReadOptions& options, bool commas_separate)
    : text_(text),
      too_large_(options.too_large),
      type_name_(options.type_name),
      commas_separate_(commas_separate),
      has_groups_(options.decimal_mark.has_value()) {
  if (options.decimal_mark) settle(*options.decimal_mark, {});
}

Number NumberReader::parse(std::string_view token) {
  const Number value = parse_with_marks(token);
  if (std::isnan(value.re)) {
    text_.fail(token, fmt::format("{} is not finite; a matrix must hold finite numbers", in_quotes(token)));
  }
  if (!in_range(value))
    text_.fail(token, fmt::format("{} is too large for {}", in_quotes(token), type_name_));
  return value;
}

Number NumberReader::parse_with_marks(std::string_view token) {
  const std::optional<Number> by_point = parse_number(token, '.');
  const std::optional<Number> by_comma = parse_number(token, ',');
  if (!by_point && !by_comma) text_.fail(token, fmt::format("{} is not a number", in_quotes(token)));
  const bool has_point = token.find('.') != std::string_view::npos;
  const bool has_comma = token.find(',') != std::string_view::npos;
  const bool marks_matter =
      !by_point || !by_comma || by_point->re != by_comma->re || by_point->im != by_comma->im;
  if (!marks_matter || (by_point && std::isnan(by_point->re))) return *by_point;

  if (mark_ == no_mark) {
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
  mark_ = static_cast<unsigned char>(mark);
  bare_mark_ = mark == ',' && commas_separate_ ? no_mark : mark_;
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

bool NumberReader::finish() const {
  if (mark_ == no_mark && !doubtful_.empty()) {
    text_.fail(doubtful_,
               fmt::format("the comma in {} may be a decimal mark or may group thousands; say which "
                           "with --decimal comma or --decimal point",
                           in_quotes(doubtful_)));
  }
  return mark_ == ',' && !witness_.empty();
}

}  // namespace podium::files

#include "harness/contest/moment.hpp"

#include <fmt/chrono.h>

#include <cctype>
#include <ctime>
#include <optional>

namespace podium::contest {
namespace {

using namespace std::chrono;

std::optional<Moment> parse_moment(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (const std::size_t point = text.find('.'); point != std::string::npos)
    text.erase(point, text.find_first_not_of("0123456789", point + 1) - point);
  for (const char* format : {"%FT%T%z", "%FT%R%z", "%F %T%z", "%F %R%z"}) {
    std::tm parts{};
    // %F would take the year 26 for what it says.
    if (strptime(text.c_str(), format, &parts) != text.c_str() + text.size() || text.find('-') != 4) continue;
    const year_month_day date = year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday;
    if (date.ok())
      return sys_days(date) + hours(parts.tm_hour) + minutes(parts.tm_min) +
             seconds(parts.tm_sec - parts.tm_gmtoff);
  }
  return std::nullopt;
}

}  // namespace

Moment now() { return floor<seconds>(system_clock::now()); }

std::string moment_text(Moment moment) {
  return fmt::format("{:%FT%T}Z", fmt::gmtime(std::time_t{moment.time_since_epoch().count()}));
}

Moment read_moment(const JsonNode& node) {
  const auto moment = parse_moment(node.string());
  if (!moment) {
    node.place.refuse(fmt::format(
        R"("{}" is not a date, a time and a zone, as in "2026-06-30T23:59:59Z" or "2026-06-30T23:59+02:00")",
        node.text()));
  }
  return *moment;
}

}  // namespace podium::contest

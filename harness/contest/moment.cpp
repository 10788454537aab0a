#include "harness/contest/moment.hpp"

#include <fmt/format.h>

#include <optional>

namespace podium::contest {
namespace {

using namespace std::chrono;

/// Takes a moment's parts off the front of its text.
class Parts {
 public:
  explicit Parts(std::string_view text) : rest_(text) {}

  bool skip(std::string_view any_of) {
    const bool found = !rest_.empty() && any_of.find(rest_.front()) != std::string_view::npos;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  void expect(std::string_view any_of) { sound_ = skip(any_of) && sound_; }

  int number(int digits, int most) {
    int value = 0;
    for (int i = 0; i < digits; ++i) {
      value = 10 * value + (rest_.empty() ? 0 : rest_.front() - '0');
      expect("0123456789");
    }
    sound_ = sound_ && value <= most;
    return value;
  }

  [[nodiscard]] bool all_read() const { return sound_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool sound_ = true;
};

minutes read_zone(Parts& parts) {
  parts.skip(" ");
  if (parts.skip("Zz")) return {};
  const int sign = parts.skip("-") ? -1 : 1;
  if (sign > 0) parts.expect("+");
  const hours whole(parts.number(2, 23));
  parts.skip(":");
  return sign * (whole + minutes(parts.number(2, 59)));
}

std::optional<Moment> parse_moment(std::string_view text) {
  Parts parts(text);
  const int y = parts.number(4, 9999);
  parts.expect("-");
  const int m = parts.number(2, 12);
  parts.expect("-");
  const year_month_day date = year(y) / m / parts.number(2, 31);
  parts.expect("Tt ");
  seconds time = hours(parts.number(2, 23));
  parts.expect(":");
  time += minutes(parts.number(2, 59));
  if (parts.skip(":")) time += seconds(parts.number(2, 59));
  for (bool fraction = parts.skip("."); fraction;) fraction = parts.skip("0123456789");
  time -= read_zone(parts);
  if (!parts.all_read() || !date.ok()) return std::nullopt;
  return sys_days(date) + time;
}

}  // namespace

Moment now() { return floor<seconds>(system_clock::now()); }

std::string moment_text(Moment moment) {
  const sys_days day = floor<days>(moment);
  const year_month_day date(day);
  const hh_mm_ss time(moment - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count());
}

Moment read_moment(const JsonNode& node) {
  const auto moment = parse_moment(node.string());
  if (!moment) {
    node.place.refuse(fmt::format(
        R"("{}" is not a date, a time and a zone, as in "2026-06-30T23:59:59Z" or "2026-06-30T23:59+02:00")",
        node.text));
  }
  return *moment;
}

}  // namespace podium::contest

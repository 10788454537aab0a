#include "harness/report/text.hpp"

#include <fmt/format.h>

#include "harness/base/unicode.hpp"

namespace podium {

std::string format_interval(const std::optional<Interval>& interval) {
  if (!interval) return "";
  return fmt::format("[{}, {}]", format_number(interval->low), format_number(interval->high));
}

std::string describe_mode(std::string_view mode) {
  if (mode == "cold" || mode == "warm") return fmt::format("{} cache", mode);
  if (mode == "sustained") return "sustained load";
  if (mode == "host") return "host to host";
  return printable(mode);
}

std::string describe_clock(const Record& record) {
  if (!record.clock.empty()) return fmt::format("the {} clock", printable(record.clock));
  return record.kind == "cpu" ? "the wall clock" : "an older clock";
}

std::string title_of(const Case& timed_case) {
  std::string title = fmt::format("{} {} {}", timed_case.problem, timed_case.dtype, timed_case.shape);
  if (!timed_case.op.empty()) title += " " + timed_case.op;
  title += ", " + describe_mode(timed_case.mode);
  if (!timed_case.input.empty()) title += ", input " + timed_case.input;
  if (timed_case.threads) title += ", " + counted(*timed_case.threads, "thread");
  return printable(title);
}

}  // namespace podium

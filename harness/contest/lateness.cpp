#include "harness/contest/lateness.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/format.hpp"

namespace podium::contest {

std::string Dating::text() const {
  if (has_date()) return moment_text(moment) + (by == By::claim ? " (claimed)" : "");
  if (by == By::nothing) return "no date";
  return by == By::late ? "marked LATE" : "on time";
}

Lateness lateness_of(const std::string& team, const Dating& dating, const Rules& rules) {
  const TeamRules facts = rules.team(team);
  const std::optional<Moment> deadline = rules.deadline_of(team);
  const std::optional<Moment> date = dating.has_date() ? dating.moment : facts.submitted;
  if (dating.by == Dating::By::on_time) return {};
  if (!date) {
    const bool imported_in_time = facts.extension && dating.moment <= *facts.extension;
    if (dating.by != Dating::By::late || imported_in_time) return {};
    return {fmt::format("it is marked LATE, which costs {:g}%", rules.late.flat_percent),
            rules.late.flat_percent};
  }
  if (!deadline || *date <= *deadline) return {};

  const auto days = std::chrono::ceil<std::chrono::days>(*date - *deadline).count();
  const double percent = std::min(100.0, rules.late.percent_per_day * static_cast<double>(days));
  if (percent == 100 || (rules.late.days && days > *rules.late.days))
    return {"it came after the deadline, " + moment_text(*deadline), 100};
  return {fmt::format("it is {} late, which costs {:g}%", counted(days, "day"), percent), percent};
}

}  // namespace podium::contest

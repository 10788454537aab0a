// Whether an attempt is late, and what that costs.
#pragma once

#include <cstdint>
#include <string>

#include "harness/contest/rules.hpp"

namespace podium::contest {

/// What is known of when an attempt came.
struct Dating {
  enum class By : std::uint8_t {
    file,     ///< Its modification time.
    claim,    ///< What the team's commit or imported files say.
    on_time,  ///< Canvas did not mark it.
    late,     ///< Canvas marked it LATE.
    nothing,
    server,  ///< When its upload arrived.
  };

  Moment moment;  ///< Without a date, that of the import.
  By by = By::file;

  [[nodiscard]] bool has_date() const { return by == By::file || by == By::claim || by == By::server; }
  [[nodiscard]] std::string text() const;
};

struct Lateness {
  std::string reason;  ///< Empty for an attempt in time.
  double percent = 0;  ///< What it loses.

  [[nodiscard]] bool is_late() const { return !reason.empty(); }
  [[nodiscard]] bool is_judged() const { return percent < 100; }
  [[nodiscard]] double credit() const { return 1 - percent / 100; }
};

Lateness lateness_of(const std::string& team, const Dating& dating, const Rules& rules);

}  // namespace podium::contest

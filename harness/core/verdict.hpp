// What Podium concludes about one variant on one task.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace podium {

enum class Verdict : std::uint8_t {
  passed,
  wrong_answer,
  input_modified,
  memory_error,
  runtime_error,
  compile_error,
  timeout,
  rule_violation,
  unsupported,
  skipped,
};

inline constexpr std::array<std::string_view, 10> verdict_names = {
    "passed",        "wrong_answer", "input_modified", "memory_error", "runtime_error",
    "compile_error", "timeout",      "rule_violation", "unsupported",  "skipped"};

constexpr std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

constexpr std::optional<Verdict> find_verdict(std::string_view name) {
  for (std::size_t i = 0; i < verdict_names.size(); ++i) {
    if (verdict_names.at(i) == name) return static_cast<Verdict>(i);
  }
  return std::nullopt;
}

/// What lies behind a failure, where the harness acts on that.
enum class Cause : std::uint8_t {
  none,
  time_limit,
  resource_limit,  ///< On memory, output or threads.
  killed,          ///< By a signal that the system or a person may have sent.
  missing_header,
};

/// Whether the variant is at fault. One that did not run has neither passed nor failed.
constexpr bool is_failure(Verdict verdict) {
  return verdict != Verdict::passed && verdict != Verdict::unsupported && verdict != Verdict::skipped;
}

}  // namespace podium

// contest.json, which docs/contests.md describes. Reading it needs neither the registry nor any other file.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/contest/json_node.hpp"
#include "harness/contest/moment.hpp"

namespace podium::contest {

/// A word whose meaning is looked up later.
struct Word {
  std::string text;
  Place place;
};

struct ProblemRules {
  std::string letter;
  Word problem;  ///< A built-in problem's name, or the organiser's file.
  bool is_file = false;
  std::vector<Word> types;  ///< Empty for the problem's first.
  std::vector<Word> public_sizes;
  std::vector<Word> hidden_sizes;  ///< Empty if the final uses the public ones.
  Word baseline;
};

struct EntryLimits {
  double call_s = 10;
  double compile_s = 120;
  double sampling_s = 1;  ///< For one entry and the baseline at one size, beyond the minimum of samples.
  std::int64_t source_kib = 1024;
  std::int64_t output_kib = 1024;
  std::int64_t memory_mib = 4096;
  std::int64_t heat_mib = 6144;  ///< Of the card, for all the entries that a final times together.
};

struct Scoring {
  enum class Method : std::uint8_t { geomean, points };

  Method method = Method::geomean;
  double cap = 15;
  int free_attempts = 10;
  double penalty = 1;  ///< For each further attempt at a problem.
};

enum class Counts : std::uint8_t { last, best };

struct TeamRules {
  std::string affiliation;
  std::string disqualified;  ///< The reason, or empty.
  bool withdrawn = false;    ///< It appears nowhere but in the ledger.
};

struct Rules {
  std::string name = "Contest";
  std::vector<ProblemRules> problems;
  EntryLimits limits;
  std::vector<std::string> host_flags;
  std::vector<std::string> cuda_flags;
  std::vector<Word> libraries;
  bool allow_declarations = false;
  bool require_sandbox = false;
  Scoring scoring;
  Counts counts = Counts::last;
  std::optional<Moment> deadline;
  std::map<std::string, TeamRules> teams;

  /// Empty for a team that contest.json does not mention.
  [[nodiscard]] TeamRules team(const std::string& folder) const;
  [[nodiscard]] bool is_late(Moment moment) const { return deadline && moment > *deadline; }
};

/// `bytes` may be in any Unicode encoding. Throws a UsageError that names `file`, the line and the key.
Rules parse_rules(std::string_view bytes, const std::string& file);

/// A contest.json for the teams: without the hidden sizes, and without the teams.
std::string public_rules_json(const Rules& rules);

}  // namespace podium::contest

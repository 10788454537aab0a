#include "harness/contest/copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include "harness/contest/kit.hpp"
#include "harness/contest/source_text.hpp"
#include "harness/report/csv_text.hpp"

namespace podium::contest {
namespace {

constexpr std::size_t run_length = 16;
constexpr std::size_t fewest_runs = 24;
constexpr double likely = 0.7;

/// Braces and qualifiers are the first things that a copier changes.
std::vector<std::string_view> telling_tokens(std::string_view text) {
  static const std::set<std::string_view> idle = {"{",        "}",          "\n",          "const",
                                                  "restrict", "__restrict", "__restrict__"};
  std::vector<std::string_view> tokens = tokens_of(text);
  std::erase_if(tokens, [](std::string_view token) { return idle.contains(token); });
  return tokens;
}

/// A name stands as the place in the run where it first appears.
std::uint64_t hash_of_run(std::span<const std::string_view> run) {
  static const std::set<std::string_view> keywords = {"for",  "while",  "do",     "if",
                                                      "else", "return", "switch", "pragma"};
  std::string shape;
  for (const std::string_view token : run) {
    if (is_identifier(token) && !keywords.contains(token)) {
      shape += static_cast<char>('A' + (std::ranges::find(run, token) - run.begin()));
    } else {
      shape += std::isdigit(static_cast<unsigned char>(token[0])) != 0 || token[0] == '"' ? "0" : token;
    }
  }
  return std::hash<std::string>()(shape);
}

/// The kit's files, and the starters of `podium new`.
Fingerprint given_to_teams(const Contest& contest, const ContestProblem& problem) {
  std::vector<std::string> texts;
  for (const auto& [file, text] : starters_of(contest, problem)) texts.push_back(text);
  for (const auto& [file, sources] : contest.own_files) texts.push_back(sources.text);
  return fingerprint_of(texts);
}

void find_at(const Docket& docket, const ContestProblem& problem, std::vector<LikelyCopy>& copies) {
  const Fingerprint given = given_to_teams(docket.contest, problem);
  std::map<std::string, Fingerprint> prints;
  const auto print_of = [&](const Solution* solution) -> const Fingerprint& {
    const auto [print, is_new] = prints.try_emplace(solution->attempt->hash);
    if (!is_new) return print->second;
    const Sources sources = docket.ledger.sources_of(*solution->attempt);
    std::vector<std::string> texts = {sources.text};
    for (const auto& [path, text] : sources.included) texts.push_back(text);
    return print->second = fingerprint_of(texts, given);
  };
  std::set<std::pair<std::string, std::string>> pairs;
  const auto add = [&](const LikelyCopy& copy) {
    const auto [first, second] = std::minmax(copy.earlier->attempt->team, copy.later->attempt->team);
    if (first != second && pairs.emplace(first, second).second) copies.push_back(copy);
  };

  std::map<std::string, std::vector<const Solution*>> by_hash;
  std::vector<const Solution*> counted;
  for (const Solution& solution : docket.solutions()) {
    if (solution.problem != &problem || docket.is_lost(*solution.attempt)) continue;
    std::vector<const Solution*>& equals = by_hash[solution.attempt->hash];
    for (const Solution* earlier : equals) {
      if (!print_of(earlier).empty()) add({earlier, &solution, true, 1});
    }
    equals.push_back(&solution);
    if (docket.counted(solution.attempt->team, problem) == &solution) counted.push_back(&solution);
  }
  for (std::size_t later = 0; later < counted.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const double share = likeness(print_of(counted[earlier]), print_of(counted[later]));
      if (share >= likely) add({counted[earlier], counted[later], false, share});
    }
  }
}

}  // namespace

Fingerprint fingerprint_of(std::span<const std::string> texts, const Fingerprint& given) {
  Fingerprint print;
  for (const std::string& text : texts) {
    const std::vector<std::string_view> tokens = telling_tokens(text);
    for (std::size_t first = 0; first + run_length <= tokens.size(); ++first) {
      const std::uint64_t hash = hash_of_run(std::span(tokens).subspan(first, run_length));
      if (!std::ranges::binary_search(given, hash)) print.push_back(hash);
    }
  }
  std::ranges::sort(print);
  print.erase(std::ranges::unique(print).begin(), print.end());
  return print;
}

double likeness(const Fingerprint& one, const Fingerprint& other) {
  if (std::min(one.size(), other.size()) < fewest_runs) return 0;
  Fingerprint both;
  std::ranges::set_intersection(one, other, std::back_inserter(both));
  return static_cast<double>(both.size()) / static_cast<double>(one.size() + other.size() - both.size());
}

std::vector<LikelyCopy> find_copies(const Docket& docket) {
  std::vector<LikelyCopy> copies;
  for (const ContestProblem& problem : docket.contest.problems) find_at(docket, problem, copies);
  std::ranges::stable_sort(copies, std::greater(),
                           [](const LikelyCopy& copy) { return std::pair(copy.is_equal, copy.likeness); });
  return copies;
}

std::string copies_csv(std::span<const LikelyCopy> copies) {
  std::string out =
      "problem,kind,likeness,team,file,submitted,source_hash,other_team,other_file,other_submitted,other_"
      "source_hash\n";
  for (const LikelyCopy& copy : copies) {
    const char* const kind = copy.likeness == 1 ? "equal tokens" : "like tokens";
    out += fmt::format("{},{},{:.2f}", copy.later->problem->letter, copy.is_equal ? "equal sources" : kind,
                       copy.likeness);
    for (const Attempt* attempt : {copy.earlier->attempt, copy.later->attempt}) {
      out += fmt::format(",{},{},{},{}", csv_text(attempt->team), csv_text(attempt->file),
                         attempt->submitted.text(), csv_text(attempt->hash));
    }
    out += '\n';
  }
  return out;
}

}  // namespace podium::contest

#include "harness/contest/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <set>

#include "harness/core/sha256.hpp"
#include "harness/results/unicode.hpp"
#include "harness/worker/interrupt.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// A source above the contest's limit is still kept, and gets its verdict, unless it is this large.
constexpr std::uint64_t largest_kept_bytes = std::uint64_t{32} << 20U;

/// Without hidden files, and in the order of their names.
std::vector<fs::path> contents_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error)) {
    if (!item->path().filename().string().starts_with('.')) paths.push_back(item->path());
  }
  if (error) throw UsageError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::ranges::sort(paths);
  return paths;
}

/// A name that JSON can hold. One that is not UTF-8 gets a tag, so that no two become the same.
std::string storable(const std::string& name) {
  constexpr std::size_t longest_mended = 64;
  if (valid_utf8(name) == name) return name;
  return fmt::format("{} {:.6}", valid_utf8(name.substr(0, longest_mended)), sha256_hex(name));
}

bool is_source(const fs::path& file) {
  return file.extension() == ".cu" || file.extension() == ".cpp" || file.extension() == ".c";
}

struct Found {
  std::string file;
  Sources sources;
};

/// The folder's entries, oldest first. A file that another includes is part of that one.
std::vector<Found> find_entries(const fs::path& folder, std::uint64_t most_bytes,
                                std::vector<std::string>& notices) {
  std::vector<Found> found;
  std::vector<fs::path> others;
  for (const fs::path& path : contents_of(folder)) {
    try {
      if (is_source(path)) {
        found.push_back({storable(path.stem()) + path.extension().string(), read_sources(path, most_bytes)});
      } else {
        others.push_back(path.filename());
      }
    } catch (const UsageError& error) {
      notices.emplace_back(error.what());
    }
  }

  std::set<fs::path> parts;
  for (const Found& entry : found) {
    for (const auto& [path, content] : entry.sources.included) parts.insert(*fs::path(path).begin());
  }
  std::erase_if(found, [&](const Found& entry) { return parts.contains(entry.file); });
  for (const fs::path& other : others) {
    if (!parts.contains(other)) {
      notices.push_back(fmt::format("{} was left out: it is no .cu, .cpp or .c file, and none includes it",
                                    other.string()));
    }
  }
  std::ranges::stable_sort(found, {}, [](const Found& entry) { return entry.sources.modified; });
  return found;
}

/// A late file that gets its true date back, after a copy lost it, is entered again.
bool is_new(const Sources& sources, const Attempt* latest, const Rules& rules) {
  if (latest == nullptr || latest->hash != sources.hash()) return true;
  return rules.deadline && latest->submitted > *rules.deadline && sources.modified <= *rules.deadline;
}

}  // namespace

Intake take_submissions(const fs::path& submissions, const Rules& rules, Ledger& ledger) {
  Intake intake;
  std::map<std::pair<std::string, std::string>, const Attempt*> latest;
  for (const Attempt& attempt : ledger.attempts()) {
    intake.teams[attempt.team];
    latest[{attempt.team, attempt.file}] = &attempt;
  }
  const Moment looked = ledger.attempts().empty() ? Moment() : ledger.attempts().back().recorded;
  const std::uint64_t most_bytes =
      std::max<std::uint64_t>(largest_kept_bytes, rules.limits.source_kib * 1024);

  std::error_code ignored;
  for (const fs::path& folder :
       fs::exists(submissions, ignored) ? contents_of(submissions) : std::vector<fs::path>()) {
    throw_if_interrupted();
    if (!fs::is_directory(folder, ignored)) {
      intake.warnings.push_back(
          fmt::format("{} was left out: an entry belongs in a team's folder", folder.string()));
      continue;
    }
    const std::string team = storable(folder.filename());
    std::vector<std::string>& notices = intake.teams[team];
    std::vector<Found> entries;
    try {
      entries = find_entries(folder, most_bytes, notices);
    } catch (const UsageError& error) {
      notices.emplace_back(error.what());
    }
    for (const Found& entry : entries) {
      if (!is_new(entry.sources, latest[{team, entry.file}], rules)) continue;
      ledger.add_attempt(team, entry.file, entry.sources);
      if (rules.deadline && entry.sources.modified <= *rules.deadline && looked > *rules.deadline) {
        intake.warnings.push_back(fmt::format("{}/{} is dated before the deadline, but was not there at {}",
                                              team, entry.file, moment_text(looked)));
      }
    }
    for (const std::string& notice : notices) intake.warnings.push_back(fmt::format("{}: {}", team, notice));
  }

  for (const auto& [team, notices] : intake.teams)
    ledger.set_disqualified(team, rules.team(team).disqualified);
  for (const auto& [team, facts] : rules.teams) {
    if (!facts.disqualified.empty() && !intake.teams.contains(team))
      intake.warnings.push_back(
          fmt::format("contest.json disqualifies '{}', and there is no such team", team));
  }
  return intake;
}

}  // namespace podium::contest

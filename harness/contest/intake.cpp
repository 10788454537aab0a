#include "harness/contest/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <ranges>
#include <set>
#include <span>

#include "harness/base/interrupt.hpp"
#include "harness/base/sha256.hpp"
#include "harness/base/unicode.hpp"
#include "harness/judge/toolchain.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// A source above the contest's limit is still kept, and gets its verdict, unless it is this large.
constexpr std::uint64_t largest_kept_bytes = std::uint64_t{32} << 20U;

/// Without hidden files or what macOS adds to archives, and in the order of their names.
std::vector<fs::path> contents_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error)) {
    const std::string name = item->path().filename();
    if (!name.starts_with('.') && name != "__MACOSX") paths.push_back(item->path());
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
      if (language_of(path)) {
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
      notices.push_back(
          fmt::format("{} was left out: it is no source file, and none includes it", other.string()));
    }
  }
  std::ranges::stable_sort(found, {}, [](const Found& entry) { return entry.sources.modified; });
  return found;
}

/// `earlier` are the team's attempts, oldest first, and `present` the files in its folder.
bool is_new(const Found& entry, std::span<const Attempt* const> earlier, std::span<const Found> present,
            const Rules& rules) {
  const Moment date = entry.sources.modified;
  const bool is_newest = std::ranges::all_of(
      present, [&](const Found& other) { return other.file == entry.file || other.sources.modified < date; });
  bool follows_removed_file = false;
  bool was_replaced = false;
  for (const Attempt* attempt : std::views::reverse(earlier)) {
    if (attempt->file != entry.file) {
      const bool is_present = std::ranges::count(present, attempt->file, &Found::file) > 0;
      was_replaced = was_replaced || is_present;
      follows_removed_file = follows_removed_file || (!is_present && date > attempt->submitted);
      continue;
    }
    // A team takes back a stray file by removing it and delivering the right one again. A fresh copy of the
    // whole folder must not revive a file that another has replaced.
    const bool is_revived = follows_removed_file && date > attempt->submitted && (is_newest || !was_replaced);
    if (attempt->hash != entry.sources.hash() || is_revived) return true;
    // A late file may get its true date back, after a copy lost it.
    return rules.is_late(attempt->submitted) && !rules.is_late(date);
  }
  return true;
}

}  // namespace

std::string doubt_about_date(const Attempt& attempt, const Rules& rules) {
  if (rules.is_late(attempt.submitted) || !rules.is_late(attempt.absent_at)) return "";
  return fmt::format("{}/{} is dated before the deadline, but was not there with that date at {}.",
                     attempt.team, attempt.file, moment_text(attempt.absent_at));
}

Intake take_submissions(const fs::path& submissions, const Rules& rules, Ledger& ledger) {
  Intake intake;
  std::map<std::string, std::vector<const Attempt*>> earlier;
  for (const Attempt& attempt : ledger.attempts()) earlier[attempt.team].push_back(&attempt);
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
    if (rules.team(team).withdrawn) continue;
    std::vector<std::string>& notices = intake.teams[team];
    std::vector<Found> entries;
    try {
      entries = find_entries(folder, most_bytes, notices);
    } catch (const UsageError& error) {
      notices.emplace_back(error.what());
    }
    for (const Found& entry : entries) {
      if (!is_new(entry, earlier[team], entries, rules)) continue;
      ledger.add_attempt(team, entry.file, entry.sources);
      if (std::string doubt = doubt_about_date(ledger.attempts().back(), rules); !doubt.empty())
        intake.warnings.push_back(std::move(doubt));
    }
    for (const std::string& notice : notices) intake.warnings.push_back(fmt::format("{}: {}", team, notice));
  }

  if (rules.deadline) ledger.add_closing(*rules.deadline);
  for (const auto& [team, attempts] : earlier) {
    if (rules.team(team).withdrawn || !intake.teams.try_emplace(team).second) continue;
    intake.warnings.push_back(fmt::format(
        R"({} has no folder, but stays on the board; "withdrawn": true in contest.json takes it off)", team));
  }
  for (const auto& [team, notices] : intake.teams)
    ledger.set_disqualified(team, rules.team(team).disqualified);
  for (const auto& [team, facts] : rules.teams) {
    if (!facts.disqualified.empty() && !facts.withdrawn && !intake.teams.contains(team))
      intake.warnings.push_back(
          fmt::format("contest.json disqualifies '{}', and there is no such team", team));
  }
  return intake;
}

}  // namespace podium::contest

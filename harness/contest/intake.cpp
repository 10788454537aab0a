#include "harness/contest/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "harness/base/format.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/read_file.hpp"
#include "harness/contest/placement.hpp"
#include "harness/contest/team_folder.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// `earlier` are the attempts from the team's folder, oldest first, and `present` the files in it now.
/// `last_uploaded` is the number of its last attempt from an upload.
bool is_new(const Entry& entry, Dating::By by, std::span<const Attempt* const> earlier, int last_uploaded,
            std::span<const Entry> present, const Rules& rules) {
  const Moment date = entry.sources.modified;
  const bool is_newest = std::ranges::all_of(
      present, [&](const Entry& other) { return other.file == entry.file || other.sources.modified < date; });
  bool follows_removed_file = false;
  bool was_replaced = false;
  for (const Attempt* attempt : std::views::reverse(earlier)) {
    if (attempt->file != entry.file) {
      const bool is_present = std::ranges::count(present, attempt->file, &Entry::file) > 0;
      was_replaced = was_replaced || is_present;
      follows_removed_file = follows_removed_file || (!is_present && date > attempt->submitted.moment);
      continue;
    }
    // A team takes back a stray file by removing it and delivering the right one again. A fresh copy of the
    // whole folder must not revive a file that another, or an upload, has replaced.
    const Moment submitted = attempt->submitted.moment;
    const bool is_revived = follows_removed_file && date > submitted && (is_newest || !was_replaced) &&
                            attempt->number > last_uploaded;
    if (attempt->hash != entry.sources.hash() || is_revived) return true;
    // A late file may get its true date back, after a copy lost it.
    return lateness_of(attempt->team, attempt->submitted, rules).is_late() &&
           !lateness_of(attempt->team, {date, by}, rules).is_late();
  }
  return true;
}

/// An import knows better than a file's date, until the file is changed.
Dating::By dated_by(const Entry& entry, std::span<const Delivery> deliveries) {
  const bool is_imported = !deliveries.empty() && deliveries.back().dating.moment == entry.sources.modified;
  return is_imported ? deliveries.back().dating.by : Dating::By::file;
}

/// Of the entries for a problem, or for none, only the last: one upload must not hold the judge for long.
void keep_last_for_each_problem(std::vector<Entry>& entries, const Contest& contest) {
  std::set<const ContestProblem*> entered;
  for (std::size_t i = entries.size(); i-- > 0;) {
    const std::size_t before = entered.size();
    const Placement placement = place_entry(contest, entries[i].file, entries[i].sources);
    entered.insert(placement.problems.begin(), placement.problems.end());
    if (placement.problems.empty()) entered.insert(nullptr);
    if (entered.size() == before) entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

/// Every upload becomes an attempt, so that its team gets a verdict.
void take_upload(const Upload& upload, const fs::path& folder, const Contest& contest, Ledger& ledger) {
  std::vector<Entry> entries = find_entries(contest, folder).entries;
  if (entries.empty()) entries.push_back(read_entry(contest, folder / upload.files.at(0)));
  keep_last_for_each_problem(entries, contest);
  for (Entry& entry : entries) {
    const auto taken = std::ranges::find_if(ledger.attempts(), [&](const Attempt& attempt) {
      return attempt.upload == upload.id && attempt.team == upload.team && attempt.file == entry.file;
    });
    entry.sources.modified = upload.submitted;
    if (taken == ledger.attempts().end()) {
      ledger.add_attempt(upload.team, entry.file, entry.sources, Dating::By::server, upload.id);
    } else if (taken->hash == entry.sources.hash()) {
      ledger.restore(*taken, entry.sources);
    }
  }
}

/// A team's last upload in the ledger is looked at again, since a kill may have cut its taking short.
void take_uploads(const Contest& contest, Ledger& ledger, const std::function<bool(const Upload&)>& is_due,
                  Intake& intake) {
  std::map<std::string, int> last_taken;
  for (const Attempt& attempt : ledger.attempts()) {
    if (attempt.upload > 0) last_taken[attempt.team] = attempt.upload;
  }
  const Spool spool(ledger.folder());
  for (const std::string& team : spool.teams()) {
    if (contest.rules.team(team).withdrawn) continue;
    intake.teams.try_emplace(team);
    for (const Upload& upload : spool.uploads_of(team, last_taken[team])) {
      if (upload.id > last_taken[team] && is_due && !is_due(upload)) break;
      try {
        take_upload(upload, spool.folder_of(upload), contest, ledger);
      } catch (const Unreadable& error) {
        intake.warnings.push_back(fmt::format("upload {} of {} is lost: {}", upload.id, team, error.what()));
      }
    }
  }
}

/// The organiser hears of them in every run, and of each file once.
void tell_of_late_attempts(const Ledger& ledger, const Rules& rules, Intake& intake) {
  std::map<std::string, std::string> late;
  std::set<std::string> undated;
  for (const Attempt& attempt : ledger.attempts()) {
    const TeamRules facts = rules.team(attempt.team);
    if (facts.withdrawn) continue;
    if (attempt.submitted.by == Dating::By::nothing && !facts.submitted && rules.deadline)
      undated.insert(attempt.team);
    const Lateness lateness = lateness_of(attempt.team, attempt.submitted, rules);
    if (!lateness.is_late()) continue;
    std::string& words = late[attempt.team + "/" + attempt.file] = lateness.reason;
    if (!lateness.is_judged()) words += ", and is not judged";
    if (!attempt.submitted.has_date() && !facts.submitted)
      words += R"(; "submitted" under "teams" gives it a date)";
  }
  for (const auto& [file, words] : late)
    intake.warnings.push_back(fmt::format("{} is late: {}", file, words));
  if (!undated.empty()) {
    intake.warnings.push_back(fmt::format(
        R"(the download had no date for {}, taken as on time; "submitted" under "teams" gives one)",
        counted(undated.size(), "team")));
  }
}

}  // namespace

std::string doubt_about_date(const Attempt& attempt, const Rules& rules) {
  const std::optional<Moment> deadline = rules.deadline_of(attempt.team);
  if (!deadline || attempt.upload > 0 || !attempt.submitted.has_date() ||
      attempt.submitted.moment > *deadline || attempt.absent_at <= *deadline)
    return "";
  return fmt::format("{}/{} is dated before the deadline, but was not there with that date at {}.",
                     attempt.team, attempt.file, moment_text(attempt.absent_at));
}

void take_team(const fs::path& folder, const Contest& contest, Ledger& ledger, Intake& intake) {
  const std::string team = storable(folder.filename());
  if (contest.rules.team(team).withdrawn) return;
  std::vector<const Attempt*> earlier;
  std::set<std::string> stored;
  int last_uploaded = 0;
  for (const Attempt& attempt : ledger.attempts()) {
    if (attempt.team == team && attempt.upload > 0) last_uploaded = attempt.number;
    if (attempt.team != team || attempt.upload > 0) continue;
    earlier.push_back(&attempt);
    stored.insert(attempt.hash);
  }

  const TeamFolder found = find_entries(contest, folder, stored);
  for (const Entry& entry : found.entries) {
    const std::string hash = entry.sources.hash();
    for (const Attempt* attempt : earlier) {
      if (attempt->hash == hash && attempt->file == entry.file) ledger.restore(*attempt, entry.sources);
    }
    const Dating::By by = dated_by(entry, ledger.deliveries(team));
    if (!is_new(entry, by, earlier, last_uploaded, found.entries, contest.rules)) continue;
    ledger.add_attempt(team, entry.file, entry.sources, by);
    if (std::string doubt = doubt_about_date(ledger.attempts().back(), contest.rules); !doubt.empty())
      intake.warnings.push_back(std::move(doubt));
  }

  // Beside an entry, a Makefile or a report is nothing for the organiser to hear about.
  std::vector<std::string>& notices = intake.teams[team] = found.faults;
  notices.insert(notices.end(), found.left_out.begin(), found.left_out.end());
  for (const std::string& notice : found.entries.empty() ? notices : found.faults)
    intake.warnings.push_back(fmt::format("{}: {}", team, notice));
  if (notices.empty() && found.entries.empty()) intake.warnings.push_back(team + ": the folder is empty");
}

Intake take_submissions(const fs::path& submissions, const Contest& contest, Ledger& ledger,
                        const std::function<bool(const Upload&)>& is_due) {
  const Rules& rules = contest.rules;
  Intake intake;
  std::error_code ignored;
  for (const fs::path& folder :
       fs::exists(submissions, ignored) ? contents_of(submissions) : std::vector<fs::path>()) {
    throw_if_interrupted();
    if (fs::is_directory(folder, ignored)) {
      take_team(folder, contest, ledger, intake);
    } else {
      intake.warnings.push_back(
          fmt::format("{} was left out: an entry belongs in a team's folder", folder.string()));
    }
  }
  take_uploads(contest, ledger, is_due, intake);
  tell_of_late_attempts(ledger, rules, intake);

  if (rules.deadline) ledger.add_closing(*rules.deadline);
  for (const Attempt& attempt : ledger.attempts()) {
    const std::string& team = attempt.team;
    if (rules.team(team).withdrawn || !intake.teams.try_emplace(team).second) continue;
    intake.warnings.push_back(fmt::format(
        R"({} has no folder, but stays on the board; "withdrawn": true in contest.json takes it off)", team));
  }
  for (const auto& [team, notices] : intake.teams)
    ledger.set_disqualified(team, rules.team(team).disqualified);
  for (const auto& [team, facts] : rules.teams) {
    if (facts.extension) ledger.add_closing(*facts.extension);
    if ((facts.extension || facts.submitted) && !facts.withdrawn && !intake.teams.contains(team))
      intake.warnings.push_back(
          fmt::format("contest.json has a date for '{}', and there is no such team", team));
    if (!facts.disqualified.empty() && !facts.withdrawn && !intake.teams.contains(team))
      intake.warnings.push_back(
          fmt::format("contest.json disqualifies '{}', and there is no such team", team));
  }
  return intake;
}

}  // namespace podium::contest

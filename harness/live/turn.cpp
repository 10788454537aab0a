#include "harness/live/turn.hpp"

#include <algorithm>

#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/feedback.hpp"
#include "harness/contest/kit.hpp"
#include "harness/contest/leaderboard.hpp"
#include "harness/contest/public_board.hpp"
#include "harness/contest/records.hpp"
#include "harness/contest/standings.hpp"
#include "harness/live/page/assets.hpp"
#include "harness/live/page/best_times.hpp"
#include "harness/live/page/page.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

bool lacks_judgement(const Solution& solution, const Ledger& ledger) {
  return solution.wanted && !ledger.has_judgement(solution.key);
}

AttemptView view_of(const Solution& solution, const Ledger& ledger) {
  const Attempt& attempt = *solution.attempt;
  const Outcome& outcome = solution.outcome;
  AttemptView view{.number = attempt.number,
                   .ordinal = attempt.ordinal,
                   .upload = attempt.upload,
                   .unjudged = lacks_judgement(solution, ledger),
                   .file = attempt.file,
                   .included = attempt.included,
                   .submitted = attempt.submitted.has_date() ? moment_text(attempt.submitted.moment) : "",
                   .problem = solution.problem != nullptr ? solution.problem->letter : "",
                   .verdict = std::string(name_of(outcome.verdict)),
                   .reason = outcome.reason.empty() ? solution.lateness.reason : outcome.reason,
                   .summary = summary_of(outcome)};
  if (outcome.verdict == Verdict::passed) {
    view.time_ms = outcome.time_s * 1e3;
    view.speedup = outcome.speedup.value;
  }
  if (!solution.key.empty() && ledger.has_judgement(solution.key)) {
    view.feedback = as_terminal_text(
        judgement_section(solution.problem->title, ledger.judgement(solution.key), solution.name()));
  }
  return view;
}

/// A final that was held before the last deadline was a trial. And one that names a team otherwise than the
/// `running` board would betray an alias or a withdrawn team.
bool shows_final(const fs::path& folder, const Rules& rules, const Board& running) {
  const fs::path data = final_board_of(folder) / "leaderboard.json";
  std::error_code missing;
  const auto written = fs::last_write_time(data, missing);
  if (missing || rules.freeze || !rules.deadline ||
      !fs::exists(final_board_of(folder) / "index.html", missing))
    return false;
  Moment last = *rules.deadline;
  for (const auto& [team, facts] : rules.teams) last = std::max(last, facts.extension.value_or(last));
  return floor<std::chrono::seconds>(std::chrono::file_clock::to_sys(written)) > last &&
         std::ranges::all_of(parse_json(read_file(data), data).at("teams").items(), [&](const JsonNode& row) {
           return std::ranges::count(running.standings, row.at("team").string(), &Standing::team) > 0;
         });
}

void add_resources(View& view, const fs::path& folder, const Docket& docket, const Board& board) {
  constexpr const char* text = "text/plain; charset=utf-8";
  constexpr const char* html = "text/html; charset=utf-8";
  const auto add = [&](const std::string& path, const char* type, const std::string& body) {
    view.resources[path] = {type, body, sha256_hex(body)};
  };
  const Contest& contest = docket.contest;
  const Kit kit = kit_of(contest);
  view.warnings.insert(view.warnings.end(), kit.cautions.begin(), kit.cautions.end());
  std::string listing;
  for (const auto& [file, body] : kit.files) {
    add("/kit/" + file, is_text(body) ? text : "application/octet-stream", body);
    listing += file + '\n';
  }
  add("/kit/", text, listing);

  const Board shown = public_board(board);
  const bool with_final = shows_final(folder, contest.rules, shown);
  if (with_final) {
    add("/final.html", html, read_file(final_board_of(folder) / "index.html"));
    add("/final.json", "application/json", read_file(final_board_of(folder) / "leaderboard.json"));
  }
  const Document document = leaderboard_document(shown);
  add("/", html, live_page(contest.rules, kit, document, best_times(docket, board), with_final));
  add("/live.js", "text/javascript; charset=utf-8", std::string(assets::live_js));
  add("/leaderboard.json", "application/json", leaderboard_json(shown));
  add("/leaderboard.txt", text, as_terminal_text(document));
}

}  // namespace

fs::path final_board_of(const fs::path& folder) { return folder / "results/final/public"; }

View take_turn(const fs::path& folder, const Contest& contest, Ledger& ledger, Referee& referee,
               const Ticket& ticket) {
  // Uploads join the ledger one by one, so a team's result stays on the board until its next is judged.
  const Intake intake = take_submissions(folder / "submissions", contest, ledger, [&](const Upload& upload) {
    return upload.team == ticket.team && upload.id <= ticket.upload;
  });
  Docket docket(contest, ledger, referee);
  std::vector<const Solution*> pending;
  for (const Solution& solution : docket.solutions()) {
    const Attempt& attempt = *solution.attempt;
    const bool is_named =
        ticket.upload > 0 ? attempt.upload == ticket.upload : attempt.number == ticket.attempt;
    if (attempt.team == ticket.team && is_named && lacks_judgement(solution, ledger))
      pending.push_back(&solution);
  }
  docket.judge(pending);
  // A race for a record would hold up the verdict. So it waits for an idle turn, which this view asks for.
  const bool is_idle = ticket.team.empty();
  if (is_idle) update_records(docket);

  const Rules& rules = contest.rules;
  View view{.warnings = intake.warnings,
            .rules_files = contest.files,
            .takes_python = rules.takes_python(),
            .upload_bytes = contest.build_rules.limits.source_bytes,
            .queued = rules.limits.queued,
            .uploads_per_hour = rules.limits.uploads_per_hour,
            .expires = is_idle ? INT64_MAX : 0};
  view.warnings.insert(view.warnings.end(), docket.losses().begin(), docket.losses().end());
  for (const std::optional<Moment>& moment : {rules.freeze, rules.deadline}) {
    if (moment && *moment >= now()) view.expires = std::min(view.expires, moment->time_since_epoch().count());
  }
  for (const auto& [team, facts] : rules.teams) {
    view.teams[team] = {.withdrawn = facts.withdrawn,
                        .extension = facts.extension ? moment_text(*facts.extension) : ""};
  }
  for (const Solution& solution : docket.solutions())
    view.teams[solution.attempt->team].attempts.push_back(view_of(solution, ledger));
  const Board board = board_for_teams(docket, intake);
  for (const Standing& standing : board.standings) view.teams[standing.team].alias = standing.facts.alias;
  add_resources(view, folder, docket, board);
  return view;
}

}  // namespace podium::contest

#include "harness/contest/publication.hpp"

#include <climits>

#include "harness/base/atomic_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/feedback.hpp"
#include "harness/contest/grades.hpp"
#include "harness/contest/leaderboard.hpp"
#include "harness/contest/public_board.hpp"
#include "harness/results/results_file.hpp"

namespace podium::contest {
namespace {

/// A team's name is that of a folder, so it suits a file, unless the extension makes it too long.
std::string page_name(const std::string& team) {
  const std::string name = team + ".html";
  return name.size() <= NAME_MAX ? name : sha256_hex(team) + ".html";
}

}  // namespace

void publish(const Docket& docket, const Intake& intake, const Result& result,
             std::span<const LikelyCopy> copies, const std::filesystem::path& out, bool final_copy) {
  const Board& board = result.board;
  const Document document = leaderboard_document(board);
  write_atomically(out / "leaderboard.html", as_html(document));
  write_atomically(out / "leaderboard.md", as_markdown(document));
  write_atomically(out / "leaderboard.csv", leaderboard_csv(board));
  write_atomically(out / "leaderboard.json", leaderboard_json(board));
  write_atomically(out / "records.csv", records_csv(board));
  write_results(result.run, out / "results.json");
  write_atomically(out / "grades.csv", grades_csv(board, docket.contest.rules));
  write_atomically(out / "copies.csv", copies_csv(copies));
  for (const auto& [file, text] : public_rules(docket.contest)) write_atomically(out / "rules" / file, text);

  const Board told = final_copy || !docket.contest.rules.freeze ? board : board_for_teams(docket, intake);
  const Board shown = public_board(told);
  write_atomically(out / "public/index.html", as_html(leaderboard_document(shown)));
  write_atomically(out / "public/leaderboard.csv", leaderboard_csv(shown));
  write_atomically(out / "public/leaderboard.json", leaderboard_json(shown));

  std::map<std::string, std::vector<const Solution*>> by_team;
  for (const Solution& solution : docket.solutions()) by_team[solution.attempt->team].push_back(&solution);
  for (const Standing& standing : told.standings) {
    const std::string& team = standing.team;
    write_atomically(
        out / "feedback" / page_name(team),
        as_html(feedback_document(told, standing, by_team[team], intake.teams.at(team), docket.ledger)));
  }
}

}  // namespace podium::contest

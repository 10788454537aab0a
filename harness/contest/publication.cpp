#include "harness/contest/publication.hpp"

#include <climits>

#include "harness/base/atomic_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/feedback.hpp"
#include "harness/contest/leaderboard.hpp"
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
             const std::filesystem::path& out) {
  const Board& board = result.board;
  const Document document = leaderboard_document(board);
  write_atomically(out / "leaderboard.html", as_html(document));
  write_atomically(out / "leaderboard.md", as_markdown(document));
  write_atomically(out / "leaderboard.csv", leaderboard_csv(board));
  write_atomically(out / "leaderboard.json", leaderboard_json(board));
  write_atomically(out / "records.csv", records_csv(board));
  write_results(result.run, out / "results.json");

  write_atomically(out / "rules/contest.json", public_rules_json(docket.contest.rules));
  for (const auto& [file, sources] : docket.contest.own_files) {
    const std::filesystem::path path = out / "rules" / file;
    sources.write(path.parent_path(), path.filename());
  }

  std::map<std::string, std::vector<const Solution*>> by_team;
  for (const Solution& solution : docket.solutions()) by_team[solution.attempt->team].push_back(&solution);
  for (const Standing& standing : board.standings) {
    const std::string& team = standing.team;
    write_atomically(
        out / "feedback" / page_name(team),
        as_html(feedback_document(board, standing, by_team[team], intake.teams.at(team), docket.ledger)));
  }
}

}  // namespace podium::contest

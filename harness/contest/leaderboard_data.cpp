// The formats of a board that programs read. Their numbers are not rounded.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/contest/leaderboard.hpp"
#include "harness/report/csv_text.hpp"

namespace podium::contest {
namespace {

constexpr int board_schema = 1;

template <class Number>
std::string csv_number(const std::optional<Number>& number) {
  return number ? fmt::to_string(*number) : "";
}

std::string csv_cell(const Cell& cell, bool with_points) {
  const std::optional<Interval> interval = cell.outcome.speedup.interval();
  const auto number = [](bool given, double value) { return given ? fmt::to_string(value) : ""; };
  return fmt::format(
      "{},{},{},{},{},{},{},{},{}", cell.attempts, csv_text(cell.counted.file),
      cell.attempts > 0 ? name_of(cell.outcome.verdict) : "", csv_number(cell.rank),
      number(cell.outcome.time_s > 0, cell.outcome.time_s * 1e3),
      number(cell.solved(), cell.outcome.speedup.value), interval ? fmt::to_string(interval->low) : "",
      interval ? fmt::to_string(interval->high) : "", number(with_points && !cell.unjudged(), cell.points));
}

void write_cell(JsonWriter& json, const Cell& cell, bool with_points) {
  const Outcome& outcome = cell.outcome;
  json.field("attempts", cell.attempts);
  json.field("attempt", cell.counted.number);
  json.field("file", cell.counted.file);
  json.field("source_hash", cell.counted.hash);
  json.field("verdict", name_of(outcome.verdict));
  json.field("reason", outcome.reason);
  json.field("rank", cell.rank);
  if (outcome.time_s > 0) json.field("time_ms", outcome.time_s * 1e3);
  if (cell.solved()) json.field("speedup", outcome.speedup.value);
  json.field("speedup_interval", outcome.speedup.interval());
  json.field("shared_speedup", cell.shared_speedup);
  if (outcome.rate.per_s > 0)
    json.field(outcome.rate.in_bytes ? "bytes_per_s" : "flops_per_s", outcome.rate.per_s);
  if (cell.lateness.is_late()) json.field("late_percent", cell.lateness.percent);
  if (with_points && !cell.unjudged()) {
    json.field("penalty", cell.penalty);
    json.field("points", cell.points);
  }
  json.field("warnings", outcome.warnings);
}

}  // namespace

std::string leaderboard_csv(const Board& board) {
  std::string out = "rank,team,affiliation,score,solved,disqualified";
  for (const BoardProblem& problem : board.problems) {
    for (const char* column : {"attempts", "file", "verdict", "rank", "time_ms", "speedup", "speedup_low",
                               "speedup_high", "points"})
      out += fmt::format(",{}_{}", problem.letter, column);
  }
  for (const Standing& standing : board.standings) {
    out += fmt::format("\n{},{},{},{},{},{}", csv_number(standing.rank), csv_text(standing.team),
                       csv_text(standing.facts.affiliation), csv_number(standing.score), standing.solved,
                       csv_text(standing.facts.disqualified));
    for (const Cell& cell : standing.cells) out += "," + csv_cell(cell, board.scoring.gives_points());
  }
  return out + '\n';
}

std::string records_csv(const Board& board) {
  std::string out = "problem,machine,holder,affiliation,date,time_ms,baseline,speedup,source_hash\n";
  for (const Holder& record : board.records) {
    out += fmt::format("{},{},{},{},{},{},{},{},{}\n", csv_text(record.task), csv_text(record.machine),
                       csv_text(record.team), csv_text(record.affiliation), moment_text(record.date),
                       record.time_ms, csv_text(record.baseline), record.speedup, csv_text(record.hash));
  }
  return out;
}

std::string leaderboard_json(const Board& board) {
  const bool with_points = board.scoring.gives_points();
  JsonWriter json(2);
  json.object([&] {
    json.field("schema", board_schema);
    json.field("name", board.name);
    json.field("final", board.final);
    if (board.frozen) json.field("frozen", moment_text(*board.frozen));
    json.field("machine", board.machine);
    json.field("scoring", board.scoring.name());
    json.field("warnings", board.all_warnings());
    json.key("problems").array(board.problems, [&](const BoardProblem& problem) {
      json.object([&] {
        json.field("letter", problem.letter);
        json.field("title", problem.title);
        json.field("baseline", problem.baseline);
      });
    });
    json.key("teams").array(board.standings, [&](const Standing& standing) {
      json.object([&] {
        json.field("rank", standing.rank);
        json.field("team", standing.team);
        json.field("alias", standing.facts.alias);
        json.field("affiliation", standing.facts.affiliation);
        json.field("disqualified", standing.facts.disqualified);
        json.field("score", standing.score);
        json.field("solved", standing.solved);
        json.key("problems").object([&] {
          for (std::size_t i = 0; i < board.problems.size(); ++i) {
            const Cell& cell = standing.cells[i];
            if (cell.attempts > 0)
              json.key(board.problems[i].letter).object([&] { write_cell(json, cell, with_points); });
          }
        });
      });
    });
    json.key("records").array(
        board.records, [&](const Holder& record) { json.object([&] { write_members(json, record); }); });
  });
  return std::move(json).text();
}

}  // namespace podium::contest

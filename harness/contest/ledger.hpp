// All that a contest must never lose. Nothing in its folder is rewritten or removed:
//   ledger.jsonl     one event on each line: imports, attempts, records, disqualifications and closings
//   sources/HASH/    each attempt's files
//   judgements/      each finished piece of judging, as a results file named after all that it depends on
//   uploads/         what teams sent to a server: see spool.hpp
//   secret           what the aliases are made from
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/base/posix.hpp"
#include "harness/contest/lateness.hpp"
#include "harness/contest/sources.hpp"
#include "harness/results/json_writer.hpp"
#include "harness/results/record.hpp"

namespace podium::contest {

/// One version of one of a team's files.
struct Attempt {
  int number = 0;   ///< From 1, across all teams.
  int ordinal = 0;  ///< From 1, among its team's.
  std::string team;
  std::string file;  ///< Its path in the team's folder.
  std::string hash;
  Dating submitted;
  std::vector<std::string> included;  ///< The paths of its other files.
  std::set<std::string> linked;       ///< Those of them that are compiled by themselves.
  bool by_definition = false;         ///< See place_entry.
  Moment absent_at;                   ///< The last closing before it was recorded, if there was one.
  int upload = 0;                     ///< The team's upload that brought it, if one did.
};

/// One version of a team's folder, as an import wrote it.
struct Delivery {
  std::string team;
  std::string id;      ///< What the download calls the team, if anything.
  std::string digest;  ///< Of its files.
  Dating dating;       ///< Its moment is the modification time that they were given.
};

/// An attempt that set a record.
struct Holder {
  std::string task;  ///< The problem, its types and its public sizes.
  std::string machine;
  std::string team;
  std::string affiliation;
  int attempt = 0;
  std::string hash;
  Moment date;
  double time_ms = 0;
  std::string baseline;
  double speedup = 0;
  std::optional<std::string> conditions;  ///< The problem's.
  Dating submitted;                       ///< Its attempt's, which the ledger fills in, like the next.
  int ordinal = 0;
};

void write_members(JsonWriter& json, const Holder& holder);

class Ledger {
 public:
  /// Waits until no other process is adding to this ledger, and keeps others waiting until `close`. Throws
  /// UsageError for a folder that cannot be written and for a damaged line.
  explicit Ledger(std::filesystem::path folder);
  /// After this, no more events may be added.
  void close() { file_ = FileDescriptor(); }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const std::deque<Attempt>& attempts() const { return attempts_; }
  /// Oldest first.
  [[nodiscard]] const std::vector<Holder>& holders() const { return holders_; }
  /// The team's, oldest first.
  [[nodiscard]] std::span<const Delivery> deliveries(const std::string& team) const;
  /// The team that an import knew by this id; empty if there is none.
  [[nodiscard]] std::string team_with_id(const std::string& id) const;
  /// It is made when it is first asked for.
  [[nodiscard]] std::string secret() const;
  /// Where the attempt's files lie.
  [[nodiscard]] std::filesystem::path folder_of(const Attempt& attempt) const;
  /// Throws UsageError if one of its files was changed or lost.
  [[nodiscard]] Sources sources_of(const Attempt& attempt) const;

  void add_attempt(const std::string& team, const std::string& file, const Sources& sources, Dating::By by,
                   int upload = 0);
  /// Writes a lost or changed source again.
  void restore(const Attempt& attempt, const Sources& sources) const;
  void add_delivery(const Delivery& delivery);
  void add_holder(const Holder& holder);
  /// Notes, once, that the teams' folders have been taken after this deadline.
  void add_closing(Moment deadline);
  /// Adds an event if the reason is new. An empty one reinstates the team.
  void set_disqualified(const std::string& team, const std::string& reason);

  [[nodiscard]] std::filesystem::path judgement_path(const std::string& key) const;
  [[nodiscard]] bool has_judgement(const std::string& key) const;
  [[nodiscard]] Run judgement(const std::string& key) const;
  void keep_judgement(const std::string& key, const Run& run) const;

 private:
  void read_events();
  void apply(const JsonNode& event);
  void append(std::string_view event, const std::function<void(JsonWriter&)>& write);
  void write_out(std::string_view text) const;

  std::filesystem::path folder_;
  std::string path_;
  FileDescriptor file_;
  std::deque<Attempt> attempts_;
  std::map<std::string, int> attempts_by_team_;
  std::map<std::string, std::vector<Delivery>> deliveries_;
  std::vector<Holder> holders_;
  std::map<std::string, std::string> disqualified_;
  Moment closed_;
};

}  // namespace podium::contest

// What the server knows between turns: the latest view, the uploads and the queue. Any thread may call it.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <stdexcept>

#include "harness/contest/spool.hpp"
#include "harness/live/fair_queue.hpp"
#include "harness/live/view.hpp"
#include "harness/results/json_writer.hpp"

namespace podium::contest {

/// A request that is turned down, with HTTP's status for it.
struct Refused : std::runtime_error {
  Refused(int code, const std::string& why, int wait_s = 0)
      : std::runtime_error(why), status(code), retry_after_s(wait_s) {}

  int status;
  int retry_after_s;
};

/// A name as the client gave it, and the contents.
using SentFiles = std::vector<std::pair<std::string, std::string>>;

class Desk {
 public:
  explicit Desk(const std::filesystem::path& ledger);

  // For the judge.

  [[nodiscard]] std::optional<Ticket> next() const;
  /// The turn succeeded. What it could not settle is not tried again until `forget_tries`.
  void finish(const Ticket& ticket, View view);
  /// The turn failed, and the ticket waits for `resume`. The empty ticket stands for all.
  void pause(const Ticket& ticket);
  void resume();
  void forget_tries();

  // For the teams, once a turn has finished. These give JSON, and throw Refused.

  [[nodiscard]] std::shared_ptr<const View> view() const;
  [[nodiscard]] std::string team_with(const std::string& token) const;
  [[nodiscard]] std::string describe(const std::string& team) const;
  [[nodiscard]] std::string attempts_of(const std::string& team) const;
  /// Returns once the upload is on disk.
  std::string accept(const std::string& team, SentFiles files);
  /// Gives the file's own bytes.
  [[nodiscard]] std::string source(const std::string& team, int upload, const std::string& name) const;

 private:
  struct Team {
    std::vector<Upload> uploads;
    std::mutex storing;
  };

  // These need the lock.
  [[nodiscard]] const TeamView& seen(const std::string& team) const;
  [[nodiscard]] std::span<const Upload> uploads_of(const std::string& team) const;
  void enqueue(const std::string& team);
  void require_room(const std::string& team, Moment at) const;
  void write_item(JsonWriter& json, const Upload* upload, const AttemptView* attempt,
                  const Ticket& ticket) const;

  std::filesystem::path ledger_;
  Spool spool_;
  mutable std::mutex mutex_;
  std::shared_ptr<const View> view_;
  std::map<std::string, Team> teams_;
  FairQueue queue_;
  std::set<Ticket> tried_;
  std::set<Ticket> paused_;
};

}  // namespace podium::contest

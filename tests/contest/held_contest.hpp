// A small contest in a scratch folder, run through the program.
#pragma once

#include <string>

#include "harness/contest/json_node.hpp"
#include "tests/program/driver.hpp"

namespace podium::driver {

/// An entry for `add` that also runs `extra`, in which PUBLIC and HIDDEN tell the timed sizes.
std::string adding(const std::string& extra = "");

/// It sleeps so long at the timed sizes that no load on the machine makes it tie with one that does not.
std::string slowly_adding();

/// Its folder is `c`.
class HeldContest : public Sandbox {
 public:
  /// `members` are added to contest.json.
  explicit HeldContest(const std::string& members = "", bool with_gpu = false) : Sandbox(with_gpu) {
    set_rules(members);
  }

  void set_rules(const std::string& members) const;
  void submit(const std::string& file, const std::string& text) const;
  /// Throws unless the status is 0.
  Outcome hold(const std::string& options = "");

  [[nodiscard]] contest::JsonNode board() const;
  [[nodiscard]] contest::JsonNode standing(const std::string& team) const;
  /// A member of the team's result at a problem, as text; empty if there is none.
  [[nodiscard]] std::string result(const std::string& team, const std::string& member,
                                   const std::string& letter = "A") const;
  [[nodiscard]] std::string record_holder() const;
  [[nodiscard]] int judgements() const;
};

}  // namespace podium::driver

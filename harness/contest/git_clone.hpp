// Reads a team's clone through a repository of Podium's own, which shares only its objects and references. So
// git sees none of its settings and hooks.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/base/temporary_folder.hpp"
#include "harness/contest/moment.hpp"

namespace podium::contest {

struct Commit {
  std::string id;
  Moment date;  ///< The committer's, who can set any.
};

/// Its methods throw Unreadable, or MachineError if there is no git.
class GitClone {
 public:
  explicit GitClone(std::filesystem::path folder);

  /// The last commit of the checked-out branch, or the last up to a date.
  [[nodiscard]] std::optional<Commit> last_commit(std::optional<Moment> up_to = {}) const;
  /// A tar file of the commit's tree, which lasts until the next call.
  [[nodiscard]] std::filesystem::path pack(const Commit& commit) const;

 private:
  [[nodiscard]] std::string git(std::vector<std::string> words) const;

  std::filesystem::path folder_;
  TemporaryFolder own_;
};

}  // namespace podium::contest

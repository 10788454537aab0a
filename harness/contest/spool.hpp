// Uploads on disk. They lie in the ledger's folder but outside its lock, and stay there:
//   uploads/TEAM/ID/files/        what the team sent
//   uploads/TEAM/ID/upload.json   its date. It is written last, so without it there was no upload.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/contest/moment.hpp"

namespace podium::contest {

struct Upload {
  std::string team;
  int id = 0;  ///< From 1, among its team's.
  Moment submitted;
  std::vector<std::string> files;  ///< A source comes first.
};

/// Why this cannot be the name of a team or of an uploaded file, as in "is empty"; empty if it can.
std::string name_fault(const std::string& name);

class Spool {
 public:
  explicit Spool(const std::filesystem::path& ledger) : folder_(ledger / "uploads") {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::vector<std::string> teams() const;
  /// Those from the id `first` on, oldest first. Throws UsageError if one's upload.json is damaged.
  [[nodiscard]] std::vector<Upload> uploads_of(const std::string& team, int first = 1) const;
  /// Where its files lie.
  [[nodiscard]] std::filesystem::path folder_of(const Upload& upload) const;

  /// These throw UsageError for a folder that cannot be written.
  void create() const;
  void add_team(const std::string& team) const;
  /// When this returns, the upload outlasts a loss of power. `contents` are its files', by their names.
  void add(const Upload& upload, const std::map<std::string, std::string>& contents) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace podium::contest

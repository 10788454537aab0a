// Libraries that were built before, by a hash of all that went into them.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

namespace podium {

struct Built {
  std::filesystem::path library;
  std::string output;                      ///< What the compilers printed.
  std::set<std::filesystem::path> inputs;  ///< Files that they read, but for the system's.
  std::set<std::filesystem::path> absent;  ///< Headers that they would have read in place of those.
};

/// Several threads and processes may share one. Entries that go unused for a month are removed.
class BuildCache {
 public:
  /// Without a folder it uses the user's, or failing that one that lasts as long as this process.
  explicit BuildCache(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// Nothing if one of the entry's inputs has changed, or an absent file has appeared.
  [[nodiscard]] std::optional<Built> find(const std::string& key) const;
  /// Returns the entry with the cache's own copy of the library. It will not be found again if an input
  /// has changed since the build `began`.
  [[nodiscard]] Built store(const std::string& key, Built built, std::filesystem::file_time_type began) const;

 private:
  void remove_stale() const;

  std::filesystem::path folder_;
};

}  // namespace podium

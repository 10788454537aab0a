#include "harness/contest/sources.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <vector>

#include "harness/base/atomic_file.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/base/unicode.hpp"
#include "harness/judge/code_scan.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

bool lies_within(const fs::path& file, const fs::path& folder) {
  std::error_code error;
  return lies_in(fs::canonical(file, error), fs::canonical(folder, error));
}

Moment modified_at(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? Moment(std::chrono::seconds(status.st_mtime)) : now();
}

}  // namespace

std::string Sources::hash() const {
  std::string all = sha256_hex(text);
  if (included.empty()) return all;
  for (const auto& [path, content] : included) all += fmt::format("\n{} {}", sha256_hex(content), path);
  return sha256_hex(all);
}

void Sources::write(const fs::path& folder, const std::string& file) const {
  for (const auto& [path, content] : included) write_atomically(folder / path, content);
  write_atomically(folder / file, text);
}

Sources read_sources(const fs::path& file, std::uint64_t most_bytes) {
  constexpr std::size_t most_files = 1000;
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  Sources sources{.text = read_file(file, most_bytes), .modified = modified_at(file)};
  if (!lies_within(file, folder)) throw Unreadable(file, "it is a link that leads out of its folder");

  const auto is_local = [&](const fs::path& path) {
    std::error_code ignored;
    return path.is_relative() && *path.begin() != ".." && path != file.filename() &&
           valid_utf8(path.string()) == path.string() && fs::is_regular_file(folder / path, ignored) &&
           lies_within(folder / path, folder);
  };
  std::uint64_t bytes = sources.text.size();
  std::vector<std::pair<fs::path, const std::string*>> unscanned = {{"", &sources.text}};
  while (!unscanned.empty()) {
    const auto [from, text] = unscanned.back();
    unscanned.pop_back();
    for (const std::string& name : quoted_includes(*text)) {
      fs::path path = (from / name).lexically_normal();
      if (!is_local(path)) path = fs::path(name).lexically_normal();
      if (!is_local(path) || sources.included.contains(path)) continue;
      if (sources.included.size() == most_files) throw Unreadable(file, "it includes too many files");
      const std::string& content = sources.included[path] = read_file(folder / path, most_bytes - bytes);
      bytes += content.size();
      sources.modified = std::max(sources.modified, modified_at(folder / path));
      unscanned.emplace_back(path.parent_path(), &content);
    }
  }
  return sources;
}

}  // namespace podium::contest

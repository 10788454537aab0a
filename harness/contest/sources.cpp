#include "harness/contest/sources.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "harness/base/atomic_file.hpp"
#include "harness/base/encoding.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/base/unicode.hpp"
#include "harness/judge/code_scan.hpp"
#include "harness/judge/language.hpp"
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

/// Compilers cannot read UTF-16, which Windows saves as "Unicode". Anything else stays byte for byte.
std::string read_source(const fs::path& file, std::uint64_t most_bytes) {
  std::string bytes = read_file(file, most_bytes);
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return bytes;
  std::string converted;
  return std::string(files::as_utf8(bytes, converted));
}

struct Location {
  fs::path found;  ///< In the team's folder.
  fs::path kept;   ///< In the attempt's.
};

/// Where to look for an included file, in order.
std::vector<Location> places_of(const std::string& name, const Location& includer, const fs::path& source,
                                std::span<const fs::path> others) {
  const auto beside = [&](const fs::path& file) { return (file.parent_path() / name).lexically_normal(); };
  std::vector<Location> places = {{beside(includer.found), beside(includer.kept)},
                                  {beside(source), beside(source)}};
  for (const fs::path& other : others) {
    if (other == name || other.native().ends_with("/" + name)) places.push_back({other, beside(source)});
  }
  return places;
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

Sources read_sources(const fs::path& folder, const fs::path& file, std::uint64_t most_bytes,
                     std::span<const fs::path> others) {
  constexpr std::size_t most_files = 1000;
  Sources sources{.text = read_source(folder / file, most_bytes), .modified = modified_at(folder / file)};
  if (!lies_within(folder / file, folder))
    throw Unreadable(folder / file, "it is a link that leads out of its folder");

  const auto is_local = [&](const Location& part) {
    std::error_code ignored;
    return part.kept.is_relative() && *part.kept.begin() != ".." && part.kept != file &&
           valid_utf8(part.kept.string()) == part.kept.string() &&
           part.kept.native().find('\0') == std::string::npos &&
           fs::is_regular_file(folder / part.found, ignored) && lies_within(folder / part.found, folder);
  };
  std::uint64_t bytes = sources.text.size();
  std::vector<std::pair<Location, const std::string*>> unscanned = {{{file, file}, &sources.text}};
  while (!unscanned.empty()) {
    const auto [from, text] = unscanned.back();
    unscanned.pop_back();
    for (const std::string& name : is_python(file) ? imported_files(*text) : quoted_includes(*text)) {
      const std::vector<Location> places = places_of(name, from, file, others);
      const auto part = std::ranges::find_if(places, is_local);
      if (part == places.end() || sources.included.contains(part->kept)) continue;
      if (sources.included.size() == most_files)
        throw Unreadable(folder / file, "it includes too many files");
      const std::string& content = sources.included[part->kept] =
          read_source(folder / part->found, most_bytes - std::min(bytes, most_bytes));
      bytes += content.size();
      sources.origins.insert(part->found);
      sources.modified = std::max(sources.modified, modified_at(folder / part->found));
      unscanned.emplace_back(*part, &content);
    }
  }
  return sources;
}

bool is_hidden(const fs::path& name) { return name.string().starts_with('.') || name == "__MACOSX"; }

std::vector<fs::path> contents_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error)) {
    if (!is_hidden(item->path().filename())) paths.push_back(item->path());
  }
  if (error) throw UsageError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::ranges::sort(paths);
  return paths;
}

std::string storable(const std::string& name) {
  constexpr std::size_t longest_mended = 64;
  if (valid_utf8(name) == name) return name;
  return fmt::format("{} {:.6}", valid_utf8(name.substr(0, longest_mended)), sha256_hex(name));
}

}  // namespace podium::contest

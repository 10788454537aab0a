#include "harness/contest/shares.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "harness/base/atomic_file.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/unicode.hpp"
#include "harness/results/results_file.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

constexpr int share_schema = 1;
constexpr const char* marker = "share.json";

/// The share itself, the shares in it, or those in its `shares`.
std::vector<fs::path> find_shares(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder / marker, error)) return {folder};
  const fs::path parent = fs::exists(folder / "shares", error) ? folder / "shares" : folder;
  std::vector<fs::path> found;
  for (fs::directory_iterator item(parent, error), end; !error && item != end; item.increment(error)) {
    if (std::error_code ignored; fs::exists(item->path() / marker, ignored)) found.push_back(item->path());
  }
  if (found.empty()) throw UsageError(fmt::format("{} holds no finished share", folder.string()));
  std::ranges::sort(found);
  return found;
}

Share read_share(const Docket& docket, const fs::path& folder) {
  const JsonNode root = parse_json(read_file(folder / marker), folder / marker);
  root.require_schema(share_schema);
  if (root.at("contest_hash").string() != docket.contest.hash)
    throw UsageError(fmt::format("{} was judged under another contest.json", folder.string()));

  Environment there;
  for (const JsonNode& fact : root.at("environment").members()) there[fact.name] = fact.string();
  Environment here = docket.referee.environment();
  std::set<std::string> differences;
  for (const Environment& facts : {here, there}) {
    for (const auto& [name, value] : facts) {
      if (here[name] != there[name])
        differences.insert(fmt::format("{} is '{}' there and '{}' here", name, there[name], here[name]));
    }
  }
  if (!differences.empty()) {
    throw UsageError(printable(fmt::format("{} was judged on unlike hardware or software: {}",
                                           folder.string(), fmt::join(differences, "; "))));
  }
  const auto count = root.at("shares").integer(1, most_shares);
  return {static_cast<int>(root.at("share").integer(1, count)), static_cast<int>(count)};
}

}  // namespace

Share parse_share(std::string_view text) {
  const auto number = [](std::string_view digits) {
    int value = 0;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
  };
  const std::size_t slash = text.find('/');
  const Share share{number(text.substr(0, slash)), number(text.substr(slash + 1))};
  if (slash == std::string_view::npos || share.index < 1 || share.index > share.count ||
      share.count > most_shares)
    throw UsageError(fmt::format("--shard '{}' is not I/N with 1 <= I <= N <= {}", text, most_shares));
  return share;
}

fs::path share_folder(const fs::path& out, Share share) {
  return out / "shares" / fmt::format("{}-of-{}", share.index, share.count);
}

void write_share(const Docket& docket, Share share, const fs::path& out) {
  const fs::path folder = share_folder(out, share);
  for (const Solution* solution : docket.wanted(share)) {
    const fs::path judgement = docket.ledger.judgement_path(solution->key);
    if (docket.ledger.has_judgement(solution->key))
      write_atomically(folder / judgement.filename(), read_file(judgement));
  }
  JsonWriter json(2);
  json.object([&] {
    json.field("schema", share_schema);
    json.field("share", share.index);
    json.field("shares", share.count);
    json.field("contest_hash", docket.contest.hash);
    json.field("environment", docket.referee.environment());
  });
  write_atomically(folder / marker, std::move(json).text());
}

void merge_shares(const Docket& docket, std::span<const fs::path> folders) {
  std::map<int, fs::path> by_index;
  int count = 0;
  for (const fs::path& named : folders) {
    for (const fs::path& folder : find_shares(named)) {
      const Share share = read_share(docket, folder);
      if (count != 0 && share.count != count) {
        throw UsageError(
            fmt::format("{} is one of {} shares, and {} one of {}: name those that belong together",
                        by_index.begin()->second.string(), count, folder.string(), share.count));
      }
      count = share.count;
      if (!by_index.try_emplace(share.index, folder).second)
        throw UsageError(fmt::format("{} and {} are both share {}", by_index[share.index].string(),
                                     folder.string(), share.index));
    }
  }
  for (int index = 1; index <= count; ++index) {
    if (!by_index.contains(index))
      throw UsageError(fmt::format("share {}/{} is missing or unfinished", index, count));
  }

  for (const Solution* solution : docket.wanted()) {
    for (const auto& [index, folder] : by_index) {
      const fs::path judgement = folder / docket.ledger.judgement_path(solution->key).filename();
      if (std::error_code ignored; fs::exists(judgement, ignored))
        docket.ledger.keep_judgement(solution->key, read_results(judgement));
    }
  }
}

}  // namespace podium::contest

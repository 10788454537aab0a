#include "harness/contest/team_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <tuple>

#include "harness/base/error.hpp"
#include "harness/base/format.hpp"
#include "harness/contest/kit.hpp"
#include "harness/contest/outline.hpp"
#include "harness/contest/placement.hpp"
#include "harness/judge/language.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;
using By = Placement::By;

constexpr std::size_t most_files = 5000;
/// A source above the contest's limit is still kept, and gets its verdict, unless it is this large.
constexpr std::uint64_t largest_kept_bytes = std::uint64_t{32} << 20U;

struct SourceFile {
  fs::path path;
  Sources sources;
  Outline outline;  ///< With what it includes.
  Placement placement;
  bool is_named = false;   ///< After a problem.
  bool is_driver = false;  ///< It has main, and leaves the function to another source.

  [[nodiscard]] bool is_sure() const { return placement.by <= By::definition && !is_driver; }
};

using Chosen = std::vector<const SourceFile*>;

std::uint64_t bytes_of(const Sources& sources) {
  std::uint64_t bytes = sources.text.size();
  for (const auto& [path, text] : sources.included) bytes += text.size();
  return bytes;
}

class Survey {
 public:
  Survey(const Contest& contest, fs::path folder)
      : contest_(contest),
        folder_(std::move(folder)),
        most_bytes_(std::max<std::uint64_t>(largest_kept_bytes, contest.rules.limits.source_kib * 1024)) {
    list_files();
  }

  [[nodiscard]] SourceFile read(const fs::path& path) const {
    SourceFile file{.path = path, .sources = read_sources(folder_, path, most_bytes_, files_)};
    file.placement = place_entry(contest_, path, file.sources);
    file.is_named = std::ranges::any_of(contest_.problems, [&](const ContestProblem& problem) {
      return path.stem() == problem.problem->info.name || path.stem() == problem.letter;
    });
    file.outline.add(path, file.sources.text);
    const bool has_main = file.outline.is_program();
    for (const auto& [part, text] : file.sources.included) {
      if (language_of(part) == nullptr) file.outline.add(part, text);
    }
    file.is_driver = has_main && file.placement.by > By::letter && !defines_function(file.outline, file);
    for (const auto& [part, text] : file.sources.included) {
      if (language_of(part) != nullptr) file.outline.add(part, text);
    }
    return file;
  }

  /// The kit's own sources are no part of an entry, if a team sends them back.
  void read_all(const std::set<std::string>& stored) {
    std::uint64_t bytes = 0;
    for (const fs::path& path : files_) {
      if (!is_source(path, contest_.rules.takes_python())) continue;
      if (bytes > 4 * most_bytes_) {
        faults.push_back(
            fmt::format("there is too much code: {} and what follows were not read", path.string()));
        break;
      }
      try {
        SourceFile file = read(path);
        bytes += bytes_of(file.sources);
        if (file.placement.by == By::definition && stored.contains(file.sources.hash()))
          file.is_driver = false;
        const auto is_same = [&](const auto& own) { return own.second.text == file.sources.text; };
        if (std::ranges::none_of(contest_.own_files, is_same)) sources_.push_back(std::move(file));
      } catch (const UsageError& error) {
        faults.emplace_back(error.what());
      }
    }
  }

  /// The file with the sources that it needs. Of two that would do, it takes the one whose header it
  /// includes, or else the newer.
  [[nodiscard]] Entry link(const SourceFile& file) const {
    Entry entry{.sources = file.sources};
    Sources& all = entry.sources;
    for (Outline outline = file.outline;;) {
      const auto merit = [&](const SourceFile* other) {
        const auto is_its_header = [&](const auto& part) {
          return fs::path(part.first).stem() == other->path.stem();
        };
        return std::tuple(!other->is_driver, std::ranges::any_of(all.included, is_its_header),
                          other->sources.modified);
      };
      Chosen useful;
      for (const SourceFile& other : sources_) {
        if (other.path != file.path && !all.included.contains(other.path) && outline.needs(other.outline) &&
            !defines_function(other.outline, file) && storable(other.path) == other.path)
          useful.push_back(&other);
      }
      if (useful.empty()) break;
      const SourceFile& best = **std::ranges::max_element(useful, {}, merit);
      outline.add(best.outline);
      all.linked.insert(best.path);
      all.included[best.path] = best.sources.text;
      all.included.insert(best.sources.included.begin(), best.sources.included.end());
      all.included.erase(file.path);
      all.origins.insert(best.path);
      all.origins.insert(best.sources.origins.begin(), best.sources.origins.end());
      all.modified = std::max(all.modified, best.sources.modified);
    }
    for (const fs::path& name : file.path.parent_path()) entry.file += storable(name) + "/";
    entry.file += storable(file.path.stem()) + file.path.extension().string();
    return entry;
  }

  /// If no file is surely an entry, the doubtful ones are kept, so that their team hears what is wrong.
  [[nodiscard]] Chosen choose() const {
    Chosen chosen = topmost([](const SourceFile& f) { return f.is_sure() || (f.is_named && !f.is_driver); });
    if (chosen.empty()) chosen = topmost([](const SourceFile& f) { return f.placement.by != By::nothing; });
    if (chosen.empty()) chosen = topmost([](const SourceFile& /*any*/) { return true; });

    std::set<fs::path> folders;
    std::set<const ContestProblem*> entered;
    for (const SourceFile* file : chosen) {
      folders.insert(file->path.parent_path());
      entered.insert(file->placement.problems.begin(), file->placement.problems.end());
    }
    for (const SourceFile& file : sources_) {
      const auto is_new = [&](const ContestProblem* problem) { return !entered.contains(problem); };
      if (folders.contains(file.path.parent_path()) && (file.is_named || !file.is_driver) &&
          std::ranges::any_of(file.placement.problems, is_new))
        chosen.push_back(&file);
    }

    std::set<fs::path> parts;
    for (const SourceFile* file : chosen) {
      for (const auto& [path, text] : file->sources.included) parts.insert(path);
      for (const std::string& path : link(*file).sources.linked) {
        if (file->is_sure() && !std::ranges::find(sources_, fs::path(path), &SourceFile::path)->is_sure())
          parts.insert(path);
      }
    }
    std::erase_if(chosen, [&](const SourceFile* file) { return parts.contains(file->path); });
    return chosen;
  }

  [[nodiscard]] std::vector<std::string> left_out(const std::set<fs::path>& taken) const {
    constexpr std::size_t most_named = 20;
    std::vector<std::string> sentences;
    for (const fs::path& path : files_) {
      if (taken.contains(path)) continue;
      const auto file = std::ranges::find(sources_, path, &SourceFile::path);
      std::string why = sources_.empty()
                            ? "a source must end in " + source_extensions(contest_.rules.takes_python())
                            : "no entry needs it";
      if (file != sources_.end() && file->placement.problems.empty())
        why += ", and " + file->placement.obstacle;
      if (file != sources_.end() && file->is_sure()) why = "a folder above it has an entry";
      sentences.push_back(fmt::format("{} was left out: {}", path.string(), why));
    }
    if (sentences.size() <= most_named) return sentences;
    sentences[most_named] = counted(sentences.size() - most_named, "more file") + " that no entry needs";
    sentences.resize(most_named + 1);
    return sentences;
  }

  std::vector<std::string> faults;

 private:
  /// Each folder's files come before those of its subfolders.
  void list_files() {
    for (std::deque<fs::path> waiting = {folder_}; !waiting.empty(); waiting.pop_front()) {
      if (files_.size() + waiting.size() > most_files) {
        faults.push_back(
            fmt::format("there are more than {} files, and the deeper ones were not read", most_files));
        return;
      }
      try {
        for (const fs::path& path : contents_of(waiting.front())) {
          if (std::error_code ignored; fs::is_directory(fs::symlink_status(path, ignored))) {
            waiting.push_back(path);
          } else {
            files_.push_back(path.lexically_relative(folder_));
          }
        }
      } catch (const UsageError& error) {
        faults.emplace_back(error.what());
      }
    }
  }

  static bool defines_function(const Outline& outline, const SourceFile& of) {
    return std::ranges::any_of(of.placement.problems, [&](const ContestProblem* problem) {
      return std::ranges::any_of(problem->functions,
                                 [&](const std::string& name) { return outline.defines(name); });
    });
  }

  /// The matching files, but for those below a folder that has one.
  template <class Predicate>
  [[nodiscard]] Chosen topmost(const Predicate& matches) const {
    Chosen found;
    for (const SourceFile& file : sources_) {
      const auto is_above = [&](const SourceFile* other) {
        const fs::path folder = other->path.parent_path();
        return folder != file.path.parent_path() && lies_in(file.path, folder);
      };
      if (matches(file) && std::ranges::none_of(found, is_above)) found.push_back(&file);
    }
    return found;
  }

  const Contest& contest_;
  fs::path folder_;
  std::uint64_t most_bytes_;
  std::vector<fs::path> files_;
  std::vector<SourceFile> sources_;
};

}  // namespace

TeamFolder find_entries(const Contest& contest, const fs::path& folder, const std::set<std::string>& stored) {
  Survey survey(contest, folder);
  survey.read_all(stored);
  std::vector<std::pair<const SourceFile*, Entry>> found;
  for (const SourceFile* file : survey.choose()) found.emplace_back(file, survey.link(*file));

  // An import gives all files one date. Then the last is the one that was worked on, and has the problem's
  // name.
  const auto order = [&](const std::pair<const SourceFile*, Entry>& item) {
    const SourceFile& file = *item.first;
    const bool is_untouched =
        std::ranges::any_of(file.placement.problems, [&](const ContestProblem* problem) {
          return std::ranges::any_of(starters_of(contest, *problem), [&](const auto& starter) {
            return starter.second == file.sources.text;
          });
        });
    return std::tuple(item.second.sources.modified, !is_untouched, file.is_named);
  };
  std::ranges::stable_sort(found, {}, order);

  TeamFolder result{.faults = survey.faults};
  std::set<fs::path> taken;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto& [file, entry] = found[i];
    const SourceFile& previous = *found[i == 0 ? 0 : i - 1].first;
    if (i > 0 && file->is_sure() && previous.placement.problems == file->placement.problems &&
        order(found[i - 1]) == order(found[i])) {
      result.faults.push_back(
          fmt::format("{0} and {1} are for one problem and have one date: {1} is taken as the later",
                      previous.path.string(), file->path.string()));
    }
    taken.insert(file->path);
    taken.insert(entry.sources.origins.begin(), entry.sources.origins.end());
    result.entries.push_back(entry);
  }
  result.left_out = survey.left_out(taken);
  return result;
}

Entry read_entry(const Contest& contest, const fs::path& file) {
  const fs::path real = fs::weakly_canonical(fs::absolute(file));
  Survey survey(contest, real.parent_path());
  const SourceFile source = survey.read(real.filename());
  survey.read_all({});
  return survey.link(source);
}

}  // namespace podium::contest

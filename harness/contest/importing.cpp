#include "harness/contest/importing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "harness/base/atomic_file.hpp"
#include "harness/base/format.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/contest/announce.hpp"
#include "harness/contest/archive.hpp"
#include "harness/contest/download.hpp"
#include "harness/contest/git_clone.hpp"
#include "harness/contest/intake.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// One team's files in memory, with its archives unpacked.
class Contents {
 public:
  Contents(std::string team, std::uint64_t most_bytes, std::vector<std::string>& refusals)
      : team_(std::move(team)), most_bytes_(most_bytes), left_(most_bytes), refusals_(refusals) {}

  void add_file(const fs::path& path, const fs::path& stored) {
    if (const std::string fault = path_fault(path); !fault.empty()) return refuse(path, fault);
    if (is_hidden_path(path)) return;
    if (is_archive(path)) return add_archive(path, stored, 1);
    try {
      keep(path, read_file(stored, left_));
    } catch (const Unreadable& error) {
      refuse(path, error);
    }
  }

  /// Its members go beside it. If they are too much together, none is taken.
  void add_archive(const fs::path& path, const fs::path& stored, int depth) {
    constexpr int deepest = 3;
    constexpr std::size_t most_members = 20000;
    if (depth > deepest) return refuse(path, "it lies in too many archives");
    std::vector<std::pair<fs::path, std::string>> members;
    std::uint64_t bytes = 0;
    try {
      read_archive(stored, [&](const Member& member) {
        const fs::path inner = (path.parent_path() / member.path).lexically_normal();
        const std::string named = fmt::format("{} in {}", member.path, path.string());
        if (++members_ > most_members)
          throw Unreadable(path, fmt::format("a team may send {} files", most_members));
        for (const std::string& fault : {path_fault(member.path), path_fault(inner)}) {
          if (!fault.empty()) return refuse(named, fault);
        }
        if (is_hidden_path(inner)) return;
        if (!member.is_file) return refuse(named, "it is a link, or no regular file");
        try {
          std::string content = member.read(left_ - bytes);
          bytes += content.size();
          members.emplace_back(inner, std::move(content));
        } catch (const Unreadable& error) {
          // A commit's tree is no archive of the team's making, and a data file in it spoils nothing else.
          if (depth > 0) throw;
          refuse(inner, error);
        }
      });
    } catch (const Unreadable& error) {
      return refuse(path, error);
    }
    // The archives among them come last, so that they cannot take the others' room.
    std::ranges::stable_partition(members, [](const auto& member) { return !is_archive(member.first); });
    for (auto& [inner, content] : members) {
      if (!is_archive(inner)) {
        keep(inner, std::move(content));
        continue;
      }
      const TemporaryFolder folder;
      write_atomically(folder.path() / "archive", content);
      add_archive(inner, folder.path() / "archive", depth + 1);
    }
  }

  /// Canvas calls a file that is sent again "kernel-1.h", which its includers do not know.
  void undo_numbering() {
    for (auto file = files_.begin(); file != files_.end();) {
      const auto current = file++;
      const std::string name = current->first;
      const std::string stem = current->first.stem();
      const std::size_t dash = stem.find_last_not_of("0123456789");
      if (current->first.has_parent_path() || dash == 0 || dash >= stem.size() - 1 || stem[dash] != '-')
        continue;
      const fs::path plain = stem.substr(0, dash) + current->first.extension().string();
      const auto names_it = [&](const auto& other) {
        return other.second.find('"' + name + '"') != std::string::npos;
      };
      if (!is_free(plain) || std::ranges::any_of(files_, names_it)) continue;
      files_[plain] = std::move(current->second);
      files_.erase(current);
    }
  }

  [[nodiscard]] std::string digest() const {
    std::string all;
    for (const auto& [path, content] : files_)
      all += fmt::format("{} {}\n", sha256_hex(content), path.string());
    return sha256_hex(all);
  }

  void write(const fs::path& folder, Moment modified) const {
    fs::create_directories(folder);
    for (const auto& [path, content] : files_) {
      fs::create_directories((folder / path).parent_path());
      if (!(std::ofstream(folder / path, std::ios::binary) << content).flush())
        throw MachineError("cannot write " + printable((folder / path).string()));
      fs::last_write_time(folder / path, std::chrono::file_clock::from_sys(modified));
    }
  }

 private:
  void refuse(const std::string& what, const std::string& why) {
    refusals_.push_back(fmt::format("{}: {} was refused: {}", team_, what, why));
  }

  void refuse(const std::string& what, const Unreadable& error) {
    refuse(what, error.is_too_long ? too_large(most_bytes_) : error.cause);
  }

  /// No file is at the path, below it or above it.
  [[nodiscard]] bool is_free(const fs::path& path) const {
    const auto next = files_.lower_bound(path);
    return (next == files_.end() || !lies_in(next->first, path)) &&
           (next == files_.begin() || !lies_in(path, std::prev(next)->first));
  }

  void keep(const fs::path& named, std::string content) {
    const fs::path path = valid_utf8(named.native());
    if (const auto same = files_.find(path); same != files_.end() && same->second == content) return;
    if (!is_free(path)) return refuse(path, "another of the team's files has its name");
    left_ -= content.size();
    files_[path] = std::move(content);
  }

  std::string team_;
  std::uint64_t most_bytes_;
  std::uint64_t left_;
  std::size_t members_ = 0;
  std::vector<std::string>& refusals_;
  std::map<fs::path, std::string> files_;
};

class Importer {
 public:
  Importer(const fs::path& submissions, const Contest& contest, Ledger& ledger)
      : submissions_(submissions), contest_(contest), ledger_(ledger) {}

  void run(const fs::path& download) {
    const TemporaryFolder scratch;
    const std::vector<Parcel> parcels = read_download(download, scratch.path(), most_bytes(), refusals_);
    std::size_t changed = 0;
    for (const Parcel& parcel : parcels) {
      throw_if_interrupted();
      const std::string team = name_team(parcel, std::ranges::count(parcels, parcel.name, &Parcel::name) > 1);
      if (!team.empty() &&
          (parcel.clone.empty() ? import_files(team, parcel) : import_clone(team, parcel.clone)))
        ++changed;
    }
    std::set<std::string> told;
    for (const std::string& refusal : refusals_) {
      if (told.insert(refusal).second) announce("Warning: " + refusal);
    }
    announce(fmt::format("{} holds {}, of which {} brought something new.", download.string(),
                         counted(parcels.size(), "team"), changed));
  }

 private:
  [[nodiscard]] std::uint64_t most_bytes() const {
    return static_cast<std::uint64_t>(contest_.rules.limits.import_mib) << 20U;
  }

  /// A team is known by its id, and has that in its name only where the name alone will not do.
  std::string name_team(const Parcel& parcel, bool has_namesake) {
    if (std::string known = ledger_.team_with_id(parcel.id); !known.empty()) return known;
    const auto is_taken = [&](const std::string& team) {
      const std::span<const Delivery> earlier = ledger_.deliveries(team);
      std::error_code ignored;
      return earlier.empty() ? fs::exists(submissions_ / team, ignored) : earlier.back().id != parcel.id;
    };
    std::string team = parcel.name;
    if (!parcel.id.empty() && (has_namesake || is_taken(team))) team += "_" + parcel.id;
    if (!is_taken(team)) return team;
    refusals_.push_back(fmt::format("{} was refused: {} is there already, and is not from this download",
                                    parcel.name, (submissions_ / team).string()));
    return "";
  }

  bool import_files(const std::string& team, const Parcel& parcel) {
    Contents contents(team, most_bytes(), refusals_);
    // Small files first, so that it is the large one that is refused.
    std::vector<Parcel::File> files = parcel.files;
    std::ranges::stable_sort(files, {}, [](const Parcel::File& file) {
      std::error_code ignored;
      return std::pair(is_archive(file.path), fs::file_size(file.stored, ignored));
    });
    for (const Parcel::File& file : files) contents.add_file(file.path, file.stored);
    if (parcel.dating.by == Dating::By::on_time || parcel.dating.by == Dating::By::late)
      contents.undo_numbering();
    return deliver({team, parcel.id, contents.digest(), parcel.dating}, contents);
  }

  /// If the last commit is late, the last one in time becomes an attempt before it.
  bool import_clone(const std::string& team, const fs::path& folder) {
    try {
      const GitClone clone(folder);
      const auto import_commit = [&](const Commit& commit) {
        Contents contents(team, most_bytes(), refusals_);
        contents.add_archive("commit " + commit.id.substr(0, 12), clone.pack(commit), 0);
        return deliver({team, "", commit.id + "+" + contents.digest(), {commit.date, Dating::By::claim}},
                       contents);
      };
      const std::optional<Commit> last = clone.last_commit();
      if (!last) throw Unreadable(folder, "it has no commit");
      const std::optional<Commit> in_time = clone.last_commit(contest_.rules.deadline_of(team));
      const auto is_that = [&](const Delivery& delivery) { return delivery.digest.starts_with(in_time->id); };
      if (in_time && in_time->id != last->id && std::ranges::none_of(ledger_.deliveries(team), is_that)) {
        import_commit(*in_time);
        Intake unread;
        take_team(submissions_ / team, contest_, ledger_, unread);
      }
      return import_commit(*last);
    } catch (const Unreadable& error) {
      refusals_.push_back(fmt::format("{} was refused: {}", team, error.cause));
      const Contents nothing(team, 0, refusals_);
      return ledger_.deliveries(team).empty() &&
             deliver({team, "", "none", {now(), Dating::By::claim}}, nothing);
    }
  }

  /// The ledger hears of it first, and the folder appears whole. If the run dies between the two, the folder
  /// lacks the mark of its delivery, and the next import writes it.
  bool deliver(Delivery delivery, const Contents& contents) {
    const fs::path folder = submissions_ / delivery.team;
    const std::span<const Delivery> earlier = ledger_.deliveries(delivery.team);
    const bool is_known = !earlier.empty() && earlier.back().digest == delivery.digest &&
                          earlier.back().dating.by == delivery.dating.by;
    const fs::path mark = ".import-" + fmt::to_string(earlier.size() + (is_known ? 0 : 1));
    if (is_known && fs::exists(folder / mark)) return false;
    delivery.dating.moment =
        is_known ? earlier.back().dating.moment : std::clamp(delivery.dating.moment, Moment(), now());
    if (!is_known) ledger_.add_delivery(delivery);

    const fs::path staged = submissions_ / ".importing";
    fs::remove_all(staged);
    contents.write(staged, delivery.dating.moment);
    write_atomically(staged / mark, "");
    if (fs::exists(fs::symlink_status(folder))) {
      fs::path old = submissions_ / ".replaced" / delivery.team / "1";
      for (int number = 2; fs::exists(old); ++number) old.replace_filename(fmt::to_string(number));
      fs::create_directories(old.parent_path());
      fs::rename(folder, old);
    }
    fs::rename(staged, folder);
    return true;
  }

  const fs::path& submissions_;
  const Contest& contest_;
  Ledger& ledger_;
  std::vector<std::string> refusals_;
};

}  // namespace

void import_download(const fs::path& download, const fs::path& submissions, const Contest& contest,
                     Ledger& ledger) {
  if (lies_in(fs::weakly_canonical(fs::absolute(submissions)), fs::weakly_canonical(fs::absolute(download))))
    throw UsageError(
        fmt::format("{} holds the contest's own submissions, which need no import", download.string()));
  Importer(submissions, contest, ledger).run(download);
}

}  // namespace podium::contest

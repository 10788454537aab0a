#include "harness/contest/git_clone.hpp"

#include <fmt/format.h>

#include <sstream>

#include "harness/base/atomic_file.hpp"
#include "harness/base/process.hpp"
#include "harness/base/read_file.hpp"

namespace podium::contest {

namespace fs = std::filesystem;

GitClone::GitClone(fs::path folder) : folder_(std::move(folder)) {
  if (find_program("git").empty()) throw MachineError("importing clones needs git, which is not in PATH");
  const fs::path theirs = fs::absolute(folder_) / ".git";
  std::error_code ignored;
  for (const char* part : {"objects", "refs", "packed-refs", "shallow"}) {
    if (fs::is_symlink(theirs, ignored) || fs::is_symlink(theirs / part, ignored))
      throw Unreadable(folder_, "its repository is behind a link");
    fs::create_symlink(theirs / part, own_.path() / part);
  }
  write_atomically(own_.path() / "HEAD", read_file(theirs / "HEAD", 4096));
  // These come before the tree's .gitattributes, so that each file arrives as it was committed.
  write_atomically(own_.path() / "info/attributes",
                   "* -export-ignore -export-subst -filter -text -ident !eol !working-tree-encoding\n");
}

std::string GitClone::git(std::vector<std::string> words) const {
  words.insert(words.begin(), {find_program("git"), "--bare", "--no-replace-objects"});
  const std::string own = own_.path();
  const Completion done =
      run_process({words, {{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + own, "TMPDIR=" + own, "LC_ALL=C"}}, own},
                  {.memory_bytes = std::uint64_t{1} << 30U});
  if (done.exceeded != Completion::Limit::none) throw Unreadable(folder_, "it is too large", true);
  if (!done.succeeded())
    throw Unreadable(folder_, "git says " + done.output.substr(0, done.output.find('\n')));
  return done.output;
}

std::optional<Commit> GitClone::last_commit(std::optional<Moment> up_to) const {
  std::vector<std::string> words = {"rev-list", "-1", "--timestamp", "--first-parent", "--ignore-missing"};
  if (up_to) words.push_back(fmt::format("--min-age={}", up_to->time_since_epoch().count()));
  words.insert(words.end(), {"HEAD", "--"});
  std::int64_t seconds = 0;
  std::string id;
  if (!(std::istringstream(git(words)) >> seconds >> id)) return std::nullopt;
  return Commit{id, Moment(std::chrono::seconds(seconds))};
}

fs::path GitClone::pack(const Commit& commit) const {
  std::ignore = git({"archive", "--format=tar", "--output=tree.tar", commit.id});
  return own_.path() / "tree.tar";
}

}  // namespace podium::contest

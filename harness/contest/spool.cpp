#include "harness/contest/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "harness/base/atomic_file.hpp"
#include "harness/base/posix.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/unicode.hpp"
#include "harness/contest/sources.hpp"
#include "harness/results/json_writer.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

constexpr int upload_schema = 1;

/// A file that is on disk may yet lose its name, unless its folder is synced too.
void sync_folder(const fs::path& folder) {
  const FileDescriptor handle(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (fsync(handle.get()) != 0) throw_system_error("write " + folder.string());
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw UsageError(fmt::format("cannot write {}: {}", folder.string(), error.message()));
  sync_folder(folder.parent_path());
}

Upload read_upload(const std::string& team, const fs::path& file) {
  const JsonNode root = parse_json(read_file(file), file);
  root.require_schema(upload_schema);
  Upload upload{team, static_cast<int>(root.at("id").integer(1, INT_MAX)), read_moment(root.at("submitted"))};
  for (const JsonNode& name : root.at("files").items()) upload.files.push_back(name.word());
  if (upload.files.empty()) root.at("files").place.refuse("must list a file");
  return upload;
}

}  // namespace

std::string name_fault(const std::string& name) {
  constexpr std::size_t longest = 200;
  if (name.empty()) return "is empty";
  if (name.size() > longest) return fmt::format("may have {} bytes at most", longest);
  if (is_hidden(name) || name.find('/') != std::string::npos)
    return "may not start with a dot, or hold a slash";
  return printable(name) == name ? "" : "must be UTF-8, without control characters";
}

std::vector<std::string> Spool::teams() const {
  std::vector<std::string> teams;
  if (std::error_code ignored; !fs::exists(folder_, ignored)) return teams;
  for (const fs::path& path : contents_of(folder_)) {
    if (fs::is_directory(path)) teams.push_back(path.filename());
  }
  return teams;
}

std::vector<Upload> Spool::uploads_of(const std::string& team, int first) const {
  std::vector<Upload> uploads;
  for (const fs::path& path : contents_of(folder_ / team)) {
    const fs::path file = path / "upload.json";
    if (std::error_code ignored;
        std::strtol(path.filename().c_str(), nullptr, 10) >= first && fs::exists(file, ignored))
      uploads.push_back(read_upload(team, file));
  }
  std::ranges::sort(uploads, {}, &Upload::id);
  return uploads;
}

fs::path Spool::folder_of(const Upload& upload) const {
  return folder_ / upload.team / std::to_string(upload.id) / "files";
}

void Spool::create() const { make_folder(folder_); }

void Spool::add_team(const std::string& team) const {
  create();
  make_folder(folder_ / team);
}

void Spool::add(const Upload& upload, const std::map<std::string, std::string>& contents) const {
  const fs::path files = folder_of(upload);
  const fs::path own = files.parent_path();
  // What is there was never acknowledged.
  fs::remove_all(own);
  for (const auto& [name, text] : contents) write_atomically(files / name, text);
  sync_folder(files);

  JsonWriter json(0);
  json.object([&] {
    json.field("schema", upload_schema);
    json.field("id", upload.id);
    json.field("submitted", moment_text(upload.submitted));
    json.field("files", upload.files);
  });
  write_atomically(own / "upload.json", std::move(json).text());
  for (const fs::path& folder : {own, own.parent_path()}) sync_folder(folder);
}

}  // namespace podium::contest

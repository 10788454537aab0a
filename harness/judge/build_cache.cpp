#include "harness/judge/build_cache.hpp"

#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <iterator>
#include <mutex>

#include "harness/base/atomic_file.hpp"
#include "harness/base/process.hpp"
#include "harness/base/sha256.hpp"
#include "harness/base/temporary_folder.hpp"
#include "harness/judge/source_files.hpp"

namespace podium {
namespace {

namespace fs = std::filesystem;

// KEY.txt holds the library's hash, a line "HASH PATH" for each input, an empty line, and the compilers'
// output. The library is HASH.so. An absent file has blanks for a hash.
constexpr std::size_t hash_length = 64;

fs::path users_folder() {
  if (const fs::path own = environment_variable("PODIUM_CACHE_DIR"); !own.empty()) return own;
  if (const fs::path caches = environment_variable("XDG_CACHE_HOME"); caches.is_absolute())
    return caches / "podium";
  const fs::path home = environment_variable("HOME");
  return home.empty() ? "" : home / ".cache/podium";
}

void touch(const fs::path& file) {
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
}

}  // namespace

BuildCache::BuildCache(const fs::path& folder) {
  const fs::path root = folder.empty() ? users_folder() : folder;
  std::error_code error;
  if (!root.empty()) fs::create_directories(root / "builds", error);
  if (root.empty() || access((root / "builds").c_str(), W_OK | X_OK) != 0) {
    static const TemporaryFolder stand_in;
    folder_ = stand_in.path();
    return;
  }
  folder_ = fs::canonical(root / "builds");
  remove_stale();
}

std::optional<Built> BuildCache::find(const std::string& key) const {
  std::ifstream entry(folder_ / (key + ".txt"));
  std::string hash;
  std::getline(entry, hash);
  Built built{.library = folder_ / (hash + ".so")};
  if (hash.size() != hash_length || hash_of(built.library) != hash) return std::nullopt;
  for (std::string line; std::getline(entry, line) && !line.empty();) {
    const fs::path input = line.substr(std::min(hash_length + 1, line.size()));
    const bool was_absent = line.starts_with(' ');
    if (hash_of(input) != (was_absent ? "" : line.substr(0, hash_length))) return std::nullopt;
    (was_absent ? built.absent : built.inputs).insert(input);
  }
  built.output.assign(std::istreambuf_iterator<char>(entry), {});
  touch(folder_ / (key + ".txt"));
  touch(built.library);
  return built;
}

Built BuildCache::store(const std::string& key, Built built, fs::file_time_type began) const {
  const std::string library = read_bounded(built.library);
  std::string entry = sha256_hex(library);
  built.library = folder_ / (entry + ".so");
  bool is_current = true;
  for (const fs::path& input : built.inputs) {
    entry += fmt::format("\n{:{}} {}", hash_of(input), hash_length, input.string());
    std::error_code error;
    const fs::file_time_type changed = fs::last_write_time(input, error);
    // A date in the future is another machine's clock.
    if (error || (changed >= began && changed <= fs::file_time_type::clock::now())) is_current = false;
  }
  for (const fs::path& file : built.absent)
    entry += fmt::format("\n{:{}} {}", "", hash_length, file.string());

  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  try {
    write_atomically(built.library, library);
    if (is_current) write_atomically(folder_ / (key + ".txt"), entry + "\n\n" + built.output);
  } catch (const UsageError& error) {
    throw MachineError(error.what());
  }
  return built;
}

void BuildCache::remove_stale() const {
  const auto cut_off = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code error;
  for (const auto& file : fs::directory_iterator(folder_, error)) {
    const bool is_ours = file.path().stem().string().size() == hash_length;
    if (is_ours && file.last_write_time(error) < cut_off && !error) fs::remove(file, error);
  }
}

}  // namespace podium

#include "harness/judge/source_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/judge/code_scan.hpp"
#include "harness/judge/refusal.hpp"
#include "harness/judge/toolchain.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium {
namespace {

namespace fs = std::filesystem;

constexpr std::array header_extensions = {".h",   ".hh",  ".hpp", ".hxx", ".cuh",
                                          ".inc", ".inl", ".ipp", ".tpp", ".def"};

std::optional<std::string> read_if_possible(const fs::path& file) {
  try {
    return read_bounded(file);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

bool is_code(const fs::path& file) {
  std::error_code error;
  return (language_of(file) || std::ranges::count(header_extensions, file.extension()) > 0) &&
         fs::is_regular_file(file, error);
}

}  // namespace

std::string read_bounded(const fs::path& file, std::uint64_t most_bytes) {
  try {
    return read_file(file, most_bytes);
  } catch (const Unreadable& error) {
    if (!error.is_too_long) throw Refusal(Verdict::compile_error, "cannot be read: " + error.cause);
    throw Refusal(Verdict::rule_violation,
                  fmt::format("has {} bytes, and the limit is {}", fs::file_size(file), most_bytes));
  }
}

std::string hash_of(const fs::path& file) {
  const std::optional<std::string> text = read_if_possible(file);
  return text ? sha256_hex(*text) : "";
}

void add_local_headers(const fs::path& source, const std::set<fs::path>& foreign,
                       std::set<fs::path>& headers) {
  const fs::path root = source.parent_path();
  for (std::vector<fs::path> waiting = {source}; !waiting.empty();) {
    const fs::path file = waiting.back();
    waiting.pop_back();
    for (const std::string& name : quoted_includes(read_if_possible(file).value_or(""))) {
      for (const fs::path& folder : {file.parent_path(), root}) {
        std::error_code error;
        const fs::path header = (folder / name).lexically_normal();
        const fs::path real = fs::canonical(header, error);
        if (error || !is_code(real) || !lies_in(real, root) || !lies_in(header, root) ||
            foreign.contains(real))
          continue;
        if (headers.insert(header).second) waiting.push_back(header);
      }
    }
  }
}

std::set<fs::path> parse_make_rule(const std::string& rule) {
  std::set<fs::path> files;
  std::string name;
  for (std::size_t i = rule.find(':') + 1; i <= rule.size(); ++i) {
    const char c = i < rule.size() ? rule[i] : ' ';
    const char next = i + 1 < rule.size() ? rule[i + 1] : ' ';
    if ((c == '\\' && (next == ' ' || next == '#')) || (c == '$' && next == '$')) {
      name += next;
      ++i;
    } else if (c == ' ' || c == '\t' || c == '\n' || (c == '\\' && next == '\n')) {
      if (!name.empty()) files.insert(std::exchange(name, ""));
    } else {
      name += c;
    }
  }
  return files;
}

}  // namespace podium

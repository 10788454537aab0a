// Reads a text as a user's file would be read.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/base/error.hpp"
#include "harness/files/matrix_source.hpp"

namespace podium::reading {

using Values = std::vector<double>;

inline constexpr std::uint64_t ample_bytes = std::uint64_t{1} << 30;

class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view content) { std::ofstream(path_, std::ios::binary) << content; }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::filesystem::remove(path_); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_ = testing::TempDir() + "podium-" + std::to_string(getpid()) + "-A.mat";
};

inline Reading read_fully(std::string_view content, const ReadOptions& options = {},
                          std::uint64_t max_bytes = ample_bytes) {
  return MatrixSource("A.mat", content, max_bytes).read(options);
}

inline FileMatrix read_text(std::string_view content, std::uint64_t max_bytes = ample_bytes) {
  return read_fully(content, {}, max_bytes).matrix;
}

/// The message with which `read` is refused, after the name with which it must begin.
inline std::string refusal_by(const std::string& name, const std::function<void()>& read) {
  try {
    read();
  } catch (const UsageError& error) {
    const std::string message = error.what();
    return message.starts_with(name + ":") ? message.substr(name.size() + 1) : "(the file is not named)";
  }
  return "(accepted)";
}

inline FileMatrix read_path(const std::string& path, std::uint64_t max_bytes = ample_bytes) {
  return MatrixSource(path, max_bytes).read().matrix;
}

inline std::string refusal_of_path(const std::string& path, std::uint64_t max_bytes = ample_bytes) {
  return refusal_by(path, [&] { read_path(path, max_bytes); });
}

inline std::string refusal(std::string_view content, std::uint64_t max_bytes = ample_bytes,
                           const ReadOptions& options = {}) {
  return refusal_by("A.mat", [&] { read_fully(content, options, max_bytes); });
}

struct Accepted {
  std::string text;
  Values values;
};

struct Refused {
  std::string text;
  std::string message;  ///< How the message begins, after the path.
};

inline void expect_accepted(const std::vector<Accepted>& cases, const std::string& prefix = "",
                            const ReadOptions& options = {}) {
  for (const auto& [text, values] : cases) {
    SCOPED_TRACE(testing::PrintToString(text));
    EXPECT_NO_THROW(EXPECT_EQ(read_fully(prefix + text, options).matrix.values, values));
  }
}

inline void expect_refused(const std::vector<Refused>& cases, const std::string& prefix = "",
                           const ReadOptions& options = {}) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal(prefix + text, ample_bytes, options), testing::StartsWith(message))
        << testing::PrintToString(text);
  }
}

}  // namespace podium::reading

// Reads a text as a user's file would be read.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/error.hpp"
#include "harness/files/matrix_file.hpp"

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

inline FileMatrix read_text(std::string_view content, std::uint64_t max_bytes = ample_bytes) {
  return read_matrix_file(TemporaryFile(content).path(), max_bytes);
}

/// The message with which a file is refused, after the path with which it must begin.
inline std::string refusal_of_path(const std::string& path, std::uint64_t max_bytes = ample_bytes) {
  try {
    read_matrix_file(path, max_bytes);
  } catch (const UsageError& error) {
    const std::string message = error.what();
    return message.starts_with(path + ":") ? message.substr(path.size() + 1) : "(the file is not named)";
  }
  return "(accepted)";
}

inline std::string refusal(std::string_view content, std::uint64_t max_bytes = ample_bytes) {
  return refusal_of_path(TemporaryFile(content).path(), max_bytes);
}

struct Accepted {
  std::string text;
  Values values;
};

struct Refused {
  std::string text;
  std::string message;  ///< How the message begins, after the path.
};

inline void expect_accepted(const std::vector<Accepted>& cases, const std::string& prefix = "") {
  for (const auto& [text, values] : cases) {
    SCOPED_TRACE(testing::PrintToString(text));
    EXPECT_NO_THROW(EXPECT_EQ(read_text(prefix + text).values, values));
  }
}

inline void expect_refused(const std::vector<Refused>& cases, const std::string& prefix = "") {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal(prefix + text), testing::StartsWith(message)) << testing::PrintToString(text);
  }
}

}  // namespace podium::reading

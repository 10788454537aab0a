// The bytes of a file: mapped if it is a regular one, read to its end if it is a pipe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace podium::files {

/// What messages call the file. The path "-" is standard input.
std::string name_of_file(const std::filesystem::path& path);

class FileBytes {
 public:
  /// Throws UsageError if the file cannot be read, or cannot be mapped and goes on past `max_stream_bytes`.
  FileBytes(const std::filesystem::path& path, std::uint64_t max_stream_bytes);

  [[nodiscard]] std::string_view view() const {
    return mapping_ ? std::string_view(mapping_.get(), mapping_.get_deleter().size) : copy_;
  }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(char* address) const;
  };

  std::unique_ptr<char, Unmap> mapping_;
  std::string copy_;
};

}  // namespace podium::files

// Writing a file so that a reader, or a crash, finds either the old contents or the new.
#pragma once

#include <filesystem>
#include <string_view>

namespace podium {

/// Whether the path is a device, a pipe or an open descriptor such as /dev/stdout, which cannot be replaced.
bool is_stream(const std::filesystem::path& path);

/// Creates missing directories and writes through a symbolic link. A stream is written in place. Throws
/// UsageError for a path that cannot be written, MachineError for a failing disk.
void write_atomically(const std::filesystem::path& path, std::string_view contents);

}  // namespace podium

// Writing a file so that a reader, or a crash, finds either the old contents or the new.
#pragma once

#include <filesystem>
#include <string_view>

namespace podium {

/// Creates missing directories and writes through a symbolic link. A device or pipe, such as /dev/stdout, is
/// written in place. Throws UsageError for a path that cannot be written, MachineError for a failing disk.
void write_atomically(const std::filesystem::path& path, std::string_view contents);

}  // namespace podium

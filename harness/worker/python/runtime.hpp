// What Podium runs in a Python interpreter. The program carries it, so that it works wherever it is copied.
#pragma once

#include <filesystem>

namespace podium {

/// A folder with the scripts and their library, which lasts as long as this process.
const std::filesystem::path& python_runtime();

}  // namespace podium

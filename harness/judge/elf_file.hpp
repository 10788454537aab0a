// What an object file or a shared library defines and needs, read without loading it.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace podium {

struct ElfFile {
  std::set<std::string> functions;  ///< Those that others can call.
  std::set<std::string> imports;
  std::vector<std::string> needed;  ///< Shared libraries.
  bool has_gpu_code = false;
};

/// Throws Refusal unless the bytes are a sound 64-bit file of that kind.
ElfFile read_elf(std::string_view bytes, bool shared);

}  // namespace podium

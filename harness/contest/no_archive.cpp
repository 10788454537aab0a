// Stands in for archive.cpp where libarchive is missing.
#include "harness/base/error.hpp"
#include "harness/contest/archive.hpp"

namespace podium::contest {

void read_archive(const std::filesystem::path& /*file*/,
                  const std::function<void(const Member&)>& /*visit*/) {
  throw MachineError("this Podium was built without libarchive: install libarchive-dev, and build it afresh");
}

}  // namespace podium::contest

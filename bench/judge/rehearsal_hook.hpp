// What `podium judge --contest DIR FILE...` hands over to.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/gpu_options.hpp"

namespace podium {

/// Judges files as a contest would, and returns the exit status. It goes in the registry.
struct Rehearsal {
  std::function<int(const std::string& contest, const std::vector<std::string>& files, const GpuOptions& gpu,
                    const std::string& out)>
      run;
};

}  // namespace podium

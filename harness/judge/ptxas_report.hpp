#pragma once

#include <string>
#include <vector>

#include "harness/measure/submission.hpp"

namespace podium {

/// Takes the lines of `ptxas -v` out of a compiler's output, and returns what they say. Its warnings stay.
std::vector<KernelResources> extract_kernel_resources(std::string& output);

}  // namespace podium

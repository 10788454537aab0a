// OpenBLAS and OpenMP count the processors that they can see, and know nothing of a container's CPU quota.
#pragma once

namespace podium {

/// Under a quota, keeps both to usable_threads(), here and in every worker started from now on.
void follow_cpu_quota();

}  // namespace podium

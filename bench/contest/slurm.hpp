// Hands a contest to Slurm: a job array of shards, and a merge that depends on it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace podium::contest {

struct SlurmRequest {
  int shares = 0;
  std::vector<std::string> arguments;       ///< For `podium contest`, in every job.
  std::vector<std::string> sbatch_options;  ///< Unless they differ, each job asks for a whole node.
  std::filesystem::path out;                ///< The scripts and logs go in its folder `slurm`.
  int gpus = 0;                             ///< How many cards a job must see.
};

/// Prints the jobs' numbers, and does not wait for them. Throws MachineError if sbatch is missing or refuses.
void submit_to_slurm(const SlurmRequest& request);

}  // namespace podium::contest

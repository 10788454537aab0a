#include "bench/contest/venue.hpp"

#include "bench/build_info.hpp"
#include "harness/measure/card_lock.hpp"
#include "reference/openblas.hpp"

namespace podium::contest {
namespace {

RigOptions rig_options(const Contest& contest, const GpuOptions& gpu) {
  RigOptions options = gpu.rig;
  options.time_limit_s = contest.rules.limits.call_s;
  return options;
}

FileDescriptor take_card(const Rig& rig, const GpuOptions& gpu) {
  gpu.require_card(rig);
  return rig.has_gpu() ? lock_card(rig.card().uuid) : FileDescriptor();
}

Run stamp_of(Rig& rig, const GpuOptions& gpu) {
  Run stamp{.started = moment_text(now()),
            .seed = gpu.choose_seed(),
            .machine = rig.machine(),
            .build = this_build()};
  stamp.machine.libraries["openblas"] = openblas_description();
  if (std::string warning = openblas_warning(); !warning.empty())
    stamp.warnings.push_back(std::move(warning));
  return stamp;
}

}  // namespace

Venue::Venue(const Contest& contest, const GpuOptions& gpu)
    : rig_(rig_options(contest, gpu)),
      card_lock_(take_card(rig_, gpu)),
      referee_(contest, rig_, stamp_of(rig_, gpu)) {}

}  // namespace podium::contest

// The machine, made ready to judge a contest.
#pragma once

#include "bench/gpu_options.hpp"
#include "harness/contest/referee.hpp"

namespace podium::contest {

/// Waits for the card, and holds it.
class Venue {
 public:
  Venue(const Contest& contest, const GpuOptions& gpu);

  Referee& referee() { return referee_; }

 private:
  Rig rig_;
  FileDescriptor card_lock_;
  Referee referee_;
};

}  // namespace podium::contest

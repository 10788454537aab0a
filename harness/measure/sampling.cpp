#include "harness/measure/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "harness/base/host.hpp"
#include "harness/base/sha256.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/measure/round.hpp"

namespace podium {
namespace {

constexpr double slow_call_s = 0.05;
constexpr std::size_t slow_minimum_samples = 5;
constexpr std::size_t most_samples = 200;
constexpr double tight_interval = 1.01;  // The ratio of its ends.

bool is_submission(const Rival& rival) { return rival.variant->submission != nullptr; }

std::size_t minimum_samples(const Rival& rival) {
  return rival.call_s > slow_call_s ? slow_minimum_samples : usual_minimum_samples;
}

bool is_tight(const Rival& rival) {
  const auto interval = estimate_median(rival.samples_s).interval();
  return interval && interval->high <= interval->low * tight_interval;
}

class Rounds {
 public:
  Rounds(Rig& rig, std::span<Rival> rivals, Mode mode, const SamplingRules& rules, std::uint64_t seed,
         std::span<const FileMatrix> files)
      : rig_(rig),
        rivals_(rivals),
        mode_(mode),
        rules_(rules),
        seed_(seed),
        files_(files),
        with_submissions_(std::ranges::any_of(rivals, is_submission)) {}

  void run() {
    const bool one_input = mode_ == Mode::warm || mode_ == Mode::sustained || !files_.empty();
    for (std::size_t round = 0;; ++round) {
      const std::vector<Rival*> players = next_players();
      if (players.empty()) return;
      const std::uint64_t seed = derive_seed(seed_, "round " + std::to_string(one_input ? 0 : round));
      const bool verified = is_verified(round);
      const bool judged =
          std::ranges::any_of(players, [](const Rival* rival) { return is_submission(*rival); });
      if (one_input ? round == 0 : verified || judged || !rig_.generates_in_place()) {
        const Stopwatch clock;
        rig_.stage(seed, files_);
        wait_until_idle();
        // Where every round needs a reference, that is most of what a round costs.
        const double share_s = verified ? 0 : clock.elapsed_s() / static_cast<double>(players.size());
        for (Rival* rival : players) rival->spent_s += share_s;
      }
      std::vector<Turn> turns;
      turns.reserve(players.size());
      for (Rival* rival : players) {
        // Sustained load cannot be interleaved: a rival takes all its samples in one turn.
        const int samples = mode_ == Mode::sustained ? static_cast<int>(minimum_samples(*rival)) : 1;
        const auto sample = [=, this](int number) {
          return take_sample(*rival, seed, number, samples, verified || is_submission(*rival));
        };
        turns.push_back({sample, samples});
      }
      run_round(turns);
    }
  }

 private:
  /// A submission is verified in every round. Built-ins are in two: one that even the slowest rival plays,
  /// and a later one. Workers cannot tell which.
  [[nodiscard]] bool is_verified(std::size_t round) const {
    constexpr std::size_t later_rounds = usual_minimum_samples - slow_minimum_samples;
    return mode_ == Mode::sustained || round == derive_seed(seed_, "early") % slow_minimum_samples ||
           round == slow_minimum_samples + derive_seed(seed_, "late") % later_rounds;
  }

  /// Those short of their minimum play; and while one wants more, so do all that have not used up their share
  /// of the budget, so that rivals meet the same conditions.
  [[nodiscard]] std::vector<Rival*> next_players() const {
    const auto must_play = [](const Rival& rival) {
      return rival.alive() && rival.samples_s.size() < minimum_samples(rival);
    };
    const auto may_play = [&](const Rival& rival) {
      return rival.alive() && mode_ != Mode::sustained && rival.samples_s.size() < most_samples &&
             rival.spent_s < rules_.budget_s / static_cast<double>(rivals_.size());
    };
    const bool wanted = std::ranges::any_of(rivals_, [&](const Rival& rival) {
      return must_play(rival) || (may_play(rival) && !is_tight(rival));
    });
    std::vector<Rival*> players;
    for (Rival& rival : rivals_) {
      if (must_play(rival) || (wanted && may_play(rival))) players.push_back(&rival);
    }
    return players;
  }

  std::optional<double> take_sample(Rival& rival, std::uint64_t seed, int number, int samples,
                                    bool verified) {
    const Content fresh = rig_.generates_in_place() ? Content::generated : Content::staged;
    const bool first = number == 0;
    const bool settles = first && mode_ == Mode::sustained && rival.variant->on_gpu();
    const Stopwatch clock;
    const Reply reply =
        rig_.sample(rival.entry(), {.mode = mode_,
                                    .content = first ? fresh : Content::kept,
                                    .seed = seed,
                                    .warm_up = first && rival.call_s < slow_call_s && rig_.takes_uniform(),
                                    .calls = calls_per_sample(mode_, rival.call_s),
                                    .settle_s = settles ? rules_.settle_s : 0,
                                    .device_wide = with_submissions_});
    if (reply.verdict != Verdict::passed) {
      rival.note({reply.verdict, reply.reason});
      return std::nullopt;
    }
    if (rival.variant->on_gpu()) rival.readings.push_back(rig_.monitor().read());
    rival.spent_s += clock.elapsed_s();
    rival.samples_s.push_back(reply.seconds);
    rival.workspace_bytes = reply.workspace_bytes;
    if (is_submission(rival)) {
      // Only its fastest verified call says that a submission is slow, so it cannot talk its way out of
      // samples.
      rival.call_s = std::ranges::min(rival.samples_s);
      if (const auto witness = rig_.witness(rival.entry())) rival.witnesses.push_back(*witness);
    }
    if (number + 1 == samples) {
      if (verified) rival.note(rig_.verify(rival.entry(), rival.route));
      if (is_submission(rival)) wait_until_idle();
      rig_.rest(rival.entry());
    }
    return reply.seconds;
  }

  Rig& rig_;
  std::span<Rival> rivals_;
  Mode mode_;
  SamplingRules rules_;
  std::uint64_t seed_;
  std::span<const FileMatrix> files_;
  bool with_submissions_;
};

}  // namespace

void take_samples(Rig& rig, std::span<Rival> rivals, Mode mode, const SamplingRules& rules,
                  std::uint64_t seed, std::span<const FileMatrix> files) {
  for (Rival& rival : rivals) {
    rival.samples_s.clear();
    rival.witnesses.clear();
    rival.warnings.clear();
    rival.readings.clear();
    rival.spent_s = 0;
    if (rival.alive()) rival.finding = {};
  }
  Rounds(rig, rivals, mode, rules, seed, files).run();
}

int calls_per_sample(Mode mode, double call_s) {
  if ((mode != Mode::warm && mode != Mode::sustained) || call_s <= 0) return 1;
  const double block_s = mode == Mode::warm ? 2e-3 : 50e-3;
  return static_cast<int>(std::clamp(std::ceil(block_s / call_s), 1.0, 5000.0));
}

}  // namespace podium

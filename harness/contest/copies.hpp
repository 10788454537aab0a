// Finds entries that look copied, for the organiser to read. No score depends on it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/contest/docket.hpp"

namespace podium::contest {

/// The sorted hashes of all short runs of tokens. Comments, layout, numbers and the choice of names do not
/// change it.
using Fingerprint = std::vector<std::uint64_t>;

/// Without what the `given` texts have.
Fingerprint fingerprint_of(std::span<const std::string> texts, const Fingerprint& given = {});

/// The part of their union that both have; 0 if one is too short to tell.
double likeness(const Fingerprint& one, const Fingerprint& other);

struct LikelyCopy {
  const Solution* earlier = nullptr;
  const Solution* later = nullptr;
  bool is_equal = false;  ///< Byte for byte.
  double likeness = 0;
};

/// At most one for each problem and pair of teams, the surest first. Equal sources are sought among all
/// attempts, and like ones among those that count.
std::vector<LikelyCopy> find_copies(const Docket& docket);

std::string copies_csv(std::span<const LikelyCopy> copies);

}  // namespace podium::contest

#include "harness/compare/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/unicode.hpp"
#include "harness/report/warnings.hpp"
#include "harness/results/identity.hpp"

namespace podium::regression {
namespace {

using Key = std::pair<Case, std::string>;
using Keyed = std::vector<std::pair<Key, const Record*>>;

/// Records that share a key are paired in order.
std::vector<Pair> match(const Keyed& before, const Keyed& after) {
  std::vector<Pair> pairs;
  std::multimap<Key, std::size_t> waiting;
  for (const auto& [key, record] : before) {
    waiting.emplace(key, pairs.size());
    pairs.push_back({.before = record});
  }
  for (const auto& [key, record] : after) {
    if (const auto partner = waiting.lower_bound(key); partner != waiting.end() && partner->first == key) {
      pairs[partner->second].after = record;
      waiting.erase(partner);
    } else {
      pairs.push_back({.after = record});
    }
  }
  return pairs;
}

Keyed all_records(const Run& run) {
  Keyed keyed;
  for (const Record& record : run.records)
    keyed.emplace_back(Key(case_of(record), entry_name(record)), &record);
  return keyed;
}

/// A bare variant's name takes all its defines, which must then match too.
Keyed records_named(const Run& run, std::string_view name) {
  Keyed keyed;
  std::set<std::string> known;
  for (const Record& record : run.records) {
    const std::string rival = entry_name(record);
    if (rival == name || record.variant == name)
      keyed.emplace_back(Key(case_of(record), rival.substr(name.size())), &record);
    known.insert(rival);
  }
  if (keyed.empty()) {
    throw UsageError(printable(
        fmt::format("the results have no variant '{}'; they have: {}", name, fmt::join(known, ", "))));
  }
  return keyed;
}

std::map<std::string, std::string> conditions_of(const Run& run) {
  std::map<std::string, std::string> conditions = run.machine.libraries;
  conditions["GPU"] = run.machine.gpu;
  conditions["--max-arch"] = run.machine.max_arch > 0 ? std::to_string(run.machine.max_arch) : "";
  conditions["power limit"] =
      run.machine.power_limit_w ? fmt::format("{:.0f} W", *run.machine.power_limit_w) : "";
  conditions["CPU"] = run.machine.cpu;
  conditions["thread count"] = std::to_string(run.machine.cpu_threads);
  conditions["system"] = run.machine.os;
  conditions["Podium's version"] = run.build.version;
  conditions["compiler"] = run.build.compiler;
  conditions["CUDA compiler"] = run.build.cuda_compiler;
  conditions["set of compiler flags"] = run.build.flags;
  std::set<std::string> modes;
  for (const Record& record : run.records) modes.insert(record.mode);
  conditions["timing mode"] = fmt::format("{}", fmt::join(modes, ","));
  return conditions;
}

}  // namespace

std::vector<Pair> match_runs(const Run& before, const Run& after) {
  return match(all_records(before), all_records(after));
}

std::vector<Pair> match_variants(const Run& before, std::string_view old_name, const Run& after,
                                 std::string_view new_name) {
  return match(records_named(before, old_name), records_named(after, new_name));
}

std::vector<std::string> comparability_warnings(const Run& before, const Run& after) {
  if (&before == &after) return warnings_about(before);
  std::map<std::string, std::pair<std::string, std::string>> conditions;
  for (const auto& [name, value] : conditions_of(before)) conditions[name].first = value;
  for (const auto& [name, value] : conditions_of(after)) conditions[name].second = value;

  std::vector<std::string> warnings;
  for (const auto& [name, values] : conditions) {
    if (values.first == values.second) continue;
    warnings.push_back(
        printable(fmt::format("{} differs: '{}', then '{}'", name, values.first, values.second)));
  }
  for (const std::string& warning : warnings_about(before)) warnings.push_back("old run: " + warning);
  for (const std::string& warning : warnings_about(after)) warnings.push_back("new run: " + warning);
  return warnings;
}

}  // namespace podium::regression

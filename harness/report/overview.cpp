#include "harness/report/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "harness/base/unicode.hpp"

namespace podium {
namespace {

void mark_current(std::vector<Measured>& cases) {
  std::map<std::pair<std::string, Case>, std::set<std::string>> later_entries;
  for (std::size_t i = cases.size(); i-- > 0;) {
    Measured& measured = cases[i];
    auto& later = later_entries[{machine_name(measured.run->machine), measured.rivals.timed_case}];
    const std::size_t known = later.size();
    for (const Record* record : measured.rivals.records) later.insert(entry_name(*record));
    measured.current = later.size() > known;
  }
}

auto interest(const Measured& measured) {
  const Rivals& rivals = measured.rivals;
  const Case& timed_case = rivals.timed_case;
  const Record* champion = rivals.champion();
  const Record* baseline = rivals.baseline();
  return std::tuple(champion != nullptr, champion != nullptr && champion->kind.starts_with("own"),
                    timed_case.mode == "cold", timed_case.input.empty(), timed_case.op.empty(),
                    square_size(timed_case.shape).has_value(), baseline != nullptr && baseline->kind == "cpu",
                    rivals.records.size() > 1 && seconds_of(*rivals.records[1]));
}

}  // namespace

Overview::Overview(std::span<const Run> unsorted_runs) {
  for (const Run& run : unsorted_runs) runs.push_back(&run);
  std::ranges::stable_sort(runs, {}, &Run::started);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    for (Rivals& rivals : group_rivals(runs[index]->records)) {
      cases.push_back({.rivals = std::move(rivals), .run = runs[index], .run_index = index});
    }
  }
  mark_current(cases);
}

std::vector<const Measured*> Overview::current() const {
  std::vector<const Measured*> found;
  for (const Measured& measured : cases) {
    if (measured.current) found.push_back(&measured);
  }
  return found;
}

const Measured* Overview::headline() const {
  const Measured* chosen = nullptr;
  for (const auto& of_type : split_by_type(current())) {
    const Measured* candidate = most_telling(of_type);
    if (candidate != nullptr && (chosen == nullptr || interest(*candidate) > interest(*chosen)))
      chosen = candidate;
  }
  return chosen;
}

std::string Overview::run_name(std::size_t run_index) const {
  const Run& run = *runs.at(run_index);
  std::string name;
  for (const auto& [key, value] : run.labels)
    name += fmt::format("{}{}={}", name.empty() ? "" : " ", key, value);
  if (name.empty()) name = run.build.commit.empty() ? run.started : run.build.commit;
  return printable(runs.size() > 1 ? fmt::format("({}) {}", run_index + 1, name) : name);
}

const Measured* most_telling(std::span<const Measured* const> cases) {
  const auto best = std::ranges::max_element(cases, {}, [](const Measured* measured) {
    return std::tuple(interest(*measured), measured->rivals.records.front()->flops, measured->run_index);
  });
  return best == cases.end() || (*best)->rivals.champion() == nullptr ? nullptr : *best;
}

std::vector<std::vector<const Measured*>> split_by_type(std::span<const Measured* const> cases) {
  std::vector<std::vector<const Measured*>> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  for (const Measured* measured : cases) {
    const Case& timed_case = measured->rivals.timed_case;
    const auto [position, is_new] =
        positions.try_emplace({timed_case.problem, timed_case.dtype}, groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(measured);
  }
  return groups;
}

bool same_series(const Measured& one, const Measured& other) {
  Case reshaped = other.rivals.timed_case;
  reshaped.shape = one.rivals.timed_case.shape;
  return one.run == other.run && reshaped == one.rivals.timed_case;
}

std::optional<std::int64_t> square_size(std::string_view shape) {
  const std::string first(shape.substr(0, shape.find('x')));
  std::string repeated = first;
  while (repeated.size() < shape.size()) repeated += 'x' + first;
  if (repeated != shape || first.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  std::int64_t size = 0;
  std::from_chars(first.data(), first.data() + first.size(), size);
  return size > 0 ? std::optional(size) : std::nullopt;
}

std::string machine_name(const Machine& machine) {
  if (machine.gpu.empty()) return printable(machine.cpu);
  return printable(machine.gpu) +
         (machine.max_arch > 0 ? fmt::format(" held to sm_{}", machine.max_arch) : "");
}

}  // namespace podium

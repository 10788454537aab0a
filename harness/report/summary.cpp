#include "harness/report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr std::size_t most_sizes = 6;

struct Size {
  std::string label;
  std::int64_t order = 0;  ///< Zero unless the shape is square.
  std::size_t cases = 0;
};

Size size_of(const Case& timed_case) {
  if (!timed_case.input.empty()) return {.label = timed_case.input};
  const auto order = square_size(timed_case.shape);
  return {.label = order ? std::to_string(*order) : timed_case.shape, .order = order.value_or(0)};
}

/// Prefers square shapes, then those that most types have, then large ones.
std::vector<Size> choose_sizes(std::span<const Measured* const> cases) {
  std::map<std::string, Size> by_label;
  for (const Measured* measured : cases) {
    const Size size = size_of(measured->rivals.timed_case);
    ++by_label.try_emplace(size.label, size).first->second.cases;
  }
  std::vector<Size> sizes;
  sizes.reserve(by_label.size());
  for (const auto& [label, size] : by_label) sizes.push_back(size);
  std::ranges::stable_sort(sizes, std::greater(),
                           [](const Size& s) { return std::tuple(s.order > 0, s.cases, s.order); });
  sizes.resize(std::min(sizes.size(), most_sizes));
  std::ranges::stable_sort(sizes, {}, [](const Size& s) { return std::tuple(s.order == 0, s.order); });
  return sizes;
}

/// Keeps the order within a problem, and that in which the problems first appear.
void gather_problems(std::vector<const Measured*>& cases) {
  std::map<std::string, std::size_t> places;
  for (const Measured* measured : cases)
    places.try_emplace(measured->rivals.timed_case.problem, places.size());
  std::ranges::stable_sort(
      cases, {}, [&](const Measured* measured) { return places.at(measured->rivals.timed_case.problem); });
}

/// `best` where it was entered, since no other variant may stand in for it when it fails.
const Record* shown_record(const Rivals& rivals) {
  const auto best = std::ranges::find_if(
      rivals.records, [](const Record* r) { return r->variant == "best" && is_failure(r->verdict); });
  return best != rivals.records.end() ? *best : rivals.champion();
}

class Cells {
 public:
  explicit Cells(std::string usual_entry) : usual_entry_(std::move(usual_entry)) {}

  std::string write(const Rivals& rivals) {
    const Record* record = shown_record(rivals);
    if (record == nullptr) return "not timed";
    const auto seconds = seconds_of(*record);
    if (!seconds) return std::string(name_of(record->verdict));

    std::string cell = rate_text(*record).value_or(format_seconds(*seconds));
    if (entry_name(*record) != usual_entry_) cell = entry_name(*record) + ": " + cell;
    bool doubtful = !doubts_about(*record).empty();
    const Record* vendor = rivals.vendor();
    if (const auto ratio =
            vendor != nullptr && vendor != record ? ratio_to(*record, *vendor) : std::nullopt) {
      cell += fmt::format(" ({})", format_ratio(ratio->value));
      if (std::ranges::count(vendors_, entry_name(*vendor)) == 0) vendors_.push_back(entry_name(*vendor));
      doubtful = doubtful || !doubts_about(*vendor).empty();
    }
    emulated_ = emulated_ || record->emulated;
    doubtful_ = doubtful_ || doubtful;
    return cell + (record->emulated ? "*" : "") + (doubtful ? " †" : "");
  }

  /// Explains the cells written so far.
  [[nodiscard]] std::string caption(const std::string& conditions) const {
    std::string text = fmt::format("The speed of {} by size ({})", usual_entry_, conditions);
    if (!vendors_.empty())
      text += fmt::format(", and in brackets its ratio to {}", fmt::join(vendors_, " or "));
    return text + '.' + (emulated_ ? " * Emulated arithmetic." : "") +
           (doubtful_ ? " † Its case has a warning." : "");
  }

 private:
  std::string usual_entry_;
  std::vector<std::string> vendors_;
  bool emulated_ = false;
  bool doubtful_ = false;
};

}  // namespace

Summary summarise(const Overview& overview) {
  const Measured* headline = overview.headline();
  if (headline == nullptr) return {};
  const Case& lead = headline->rivals.timed_case;
  const std::string machine = machine_name(headline->run->machine);

  std::vector<const Measured*> cases = overview.current();
  std::erase_if(cases, [&](const Measured* measured) {
    const Case& other = measured->rivals.timed_case;
    return other.mode != lead.mode || other.op != lead.op || other.input.empty() != lead.input.empty() ||
           machine_name(measured->run->machine) != machine;
  });
  gather_problems(cases);
  const std::vector<Size> sizes = choose_sizes(cases);

  Summary summary{.table = {.columns = {{.title = "problem", .align = Align::left}}}};
  for (const Size& size : sizes) summary.table.columns.push_back({.title = size.label});
  Cells cells(entry_name(*headline->rivals.champion()));
  for (const auto& of_type : split_by_type(cases)) {
    const Case& type = of_type.front()->rivals.timed_case;
    std::vector<std::string> row = {type.problem + ' ' + type.dtype};
    for (const Size& size : sizes) {
      const auto latest = std::find_if(of_type.rbegin(), of_type.rend(), [&](const Measured* measured) {
        return size_of(measured->rivals.timed_case).label == size.label;
      });
      row.push_back(latest == of_type.rend() ? "" : cells.write((*latest)->rivals));
    }
    if (std::ranges::count(row, "") < std::ssize(sizes)) summary.table.rows.push_back(std::move(row));
  }
  summary.caption = cells.caption((machine.empty() ? "" : machine + ", ") + describe_mode(lead.mode) +
                                  (lead.op.empty() ? "" : ", transposes " + lead.op));
  return summary;
}

}  // namespace podium

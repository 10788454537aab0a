#include "harness/contest/ledger.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <climits>
#include <random>
#include <thread>

#include "harness/base/atomic_file.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/read_file.hpp"
#include "harness/contest/announce.hpp"
#include "harness/results/results_file.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

constexpr int ledger_schema = 1;

void lock(int descriptor, const std::string& path) {
  constexpr int polls_before_notice = 20;
  for (int polls = 1; flock(descriptor, LOCK_EX | LOCK_NB) != 0; ++polls) {
    if (errno != EWOULDBLOCK) throw_system_error("lock " + path);
    if (polls == polls_before_notice) announce("Waiting for another run of this contest to finish.");
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

/// These become parts of paths.
std::string file_name(const JsonNode& node) {
  std::string name = node.word();
  if (name.find('/') != std::string::npos || name.starts_with('.')) node.place.refuse("is not a file's name");
  return name;
}

std::string inner_path(const JsonNode& node) {
  const fs::path path = fs::path(node.string()).lexically_normal();
  if (path.empty() || path.is_absolute() || *path.begin() == "..")
    node.place.refuse("leads out of the attempt's folder");
  return path;
}

template <class Paths>
Paths inner_paths(const std::optional<JsonNode>& list) {
  Paths paths;
  for (const JsonNode& node : list ? list->items() : std::vector<JsonNode>())
    paths.insert(paths.end(), inner_path(node));
  return paths;
}

const std::initializer_list<std::string_view> kinds_of_dating = {"file", "claim",   "on_time",
                                                                 "late", "nothing", "server"};

Dating read_dating(const JsonNode& event) {
  const auto by = event.find("dated_by");
  return {read_moment(event.at("submitted")), static_cast<Dating::By>(by ? by->choice(kinds_of_dating) : 0)};
}

void write_dating(JsonWriter& json, const Dating& dating) {
  json.field("submitted", moment_text(std::clamp(dating.moment, Moment(), now())));
  if (dating.by != Dating::By::file)
    json.field("dated_by", std::data(kinds_of_dating)[static_cast<int>(dating.by)]);
}

std::optional<std::string> optional_text(const std::optional<JsonNode>& node) {
  return node ? std::optional(node->string()) : std::nullopt;
}

}  // namespace

void write_members(JsonWriter& json, const Holder& holder) {
  json.key("task").value(holder.task);
  json.key("machine").value(holder.machine);
  json.key("team").value(holder.team);
  json.key("affiliation").value(holder.affiliation);
  json.key("attempt").value(holder.attempt);
  json.key("source_hash").value(holder.hash);
  json.key("date").value(moment_text(holder.date));
  json.key("time_ms").value(holder.time_ms);
  json.key("baseline").value(holder.baseline);
  json.key("speedup").value(holder.speedup);
  json.field("conditions", holder.conditions);
}

Ledger::Ledger(fs::path folder) : folder_(std::move(folder)), path_(folder_ / "ledger.jsonl") {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (!error) file_ = FileDescriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!error && file_.get() < 0) error.assign(errno, std::generic_category());
  if (error == std::errc::no_space_on_device) throw_system_error("write " + path_, error.value());
  if (error)
    throw UsageError(
        fmt::format("cannot write {}: {}; --ledger names another folder", path_, error.message()));
  lock(file_.get(), path_);
  read_events();
}

void Ledger::read_events() {
  const std::string text = read_file(path_);
  int number = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    const bool blank = line.find_first_not_of(" \r") == std::string_view::npos;
    std::optional<JsonNode> event;
    try {
      ++number;
      if (!blank) event = parse_json(line, path_, number);
    } catch (const UsageError&) {
      if (end < text.size()) throw;
      // The writer died in the middle of this line, so the event never happened.
      if (ftruncate(file_.get(), static_cast<off_t>(start)) != 0) throw_system_error("repair " + path_);
      return;
    }
    if (event) apply(*event);
    if (end == text.size()) write_out("\n");
    start = end + 1;
  }
}

void Ledger::apply(const JsonNode& event) {
  constexpr double huge = 1e300;
  event.require_schema(ledger_schema);
  const std::size_t kind =
      event.at("event").choice({"attempt", "record", "disqualified", "reinstated", "closed", "imported"});
  if (kind == 4) {
    closed_ = read_moment(event.at("recorded"));
    return;
  }
  const std::string team = file_name(event.at("team"));
  const auto known = static_cast<std::int64_t>(attempts_.size());
  if (kind == 0) {
    const auto upload = event.find("upload");
    attempts_.push_back({.number = static_cast<int>(event.at("attempt").integer(known + 1, known + 1)),
                         .ordinal = ++attempts_by_team_[team],
                         .team = team,
                         .file = inner_path(event.at("file")),
                         .hash = file_name(event.at("source_hash")),
                         .submitted = read_dating(event),
                         .included = inner_paths<std::vector<std::string>>(event.find("included")),
                         .linked = inner_paths<std::set<std::string>>(event.find("linked")),
                         .by_definition = event.find("by_definition") && event.at("by_definition").boolean(),
                         .absent_at = closed_,
                         .upload = upload ? static_cast<int>(upload->integer(1, INT_MAX)) : 0});
  } else if (kind == 1) {
    holders_.push_back({.task = event.at("task").string(),
                        .machine = event.at("machine").string(),
                        .team = team,
                        .affiliation = event.at("affiliation").string(),
                        .attempt = static_cast<int>(event.at("attempt").integer(1, known)),
                        .hash = event.at("source_hash").string(),
                        .date = read_moment(event.at("date")),
                        .time_ms = event.at("time_ms").number(0, huge),
                        .baseline = event.at("baseline").string(),
                        .speedup = event.at("speedup").number(0, huge),
                        .conditions = optional_text(event.find("conditions"))});
    const Attempt& attempt = attempts_.at(holders_.back().attempt - 1);
    holders_.back().submitted = attempt.submitted;
    holders_.back().ordinal = attempt.ordinal;
  } else if (kind == 5) {
    deliveries_[team].push_back({team, optional_text(event.find("id")).value_or(""),
                                 event.at("digest").string(), read_dating(event)});
  } else {
    disqualified_[team] = kind == 2 ? event.at("reason").string() : "";
  }
}

void Ledger::write_out(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = write(file_.get(), text.data(), text.size());
    if (written < 0 && errno != EINTR) throw_system_error("write " + path_);
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  if (fsync(file_.get()) != 0) throw_system_error("write " + path_);
}

void Ledger::append(std::string_view event, const std::function<void(JsonWriter&)>& write) {
  JsonWriter json(0);
  json.object([&] {
    json.field("schema", ledger_schema);
    json.field("event", event);
    write(json);
    json.field("recorded", moment_text(now()));
  });
  const std::string line = std::move(json).text();
  apply(parse_json(line, path_));
  write_out(line);
}

std::span<const Delivery> Ledger::deliveries(const std::string& team) const {
  const auto found = deliveries_.find(team);
  return found == deliveries_.end() ? std::span<const Delivery>() : found->second;
}

std::string Ledger::team_with_id(const std::string& id) const {
  const auto found =
      std::ranges::find(deliveries_, id, [](const auto& team) { return team.second.back().id; });
  return id.empty() || found == deliveries_.end() ? "" : found->first;
}

std::string Ledger::secret() const {
  const fs::path path = folder_ / "secret";
  if (std::error_code ignored; !fs::exists(path, ignored)) {
    std::random_device random;
    write_atomically(path, fmt::format("{:08x}{:08x}{:08x}{:08x}\n", random(), random(), random(), random()));
  }
  return read_file(path);
}

fs::path Ledger::folder_of(const Attempt& attempt) const { return folder_ / "sources" / attempt.hash; }

Sources Ledger::sources_of(const Attempt& attempt) const {
  const fs::path folder = folder_of(attempt);
  Sources sources{.text = read_file(folder / attempt.file), .linked = attempt.linked};
  for (const std::string& name : attempt.included) sources.included[name] = read_file(folder / name);
  if (sources.hash() != attempt.hash)
    throw UsageError(fmt::format("the ledger is damaged: {} is not what attempt {} submitted",
                                 (folder / attempt.file).string(), attempt.number));
  return sources;
}

void Ledger::restore(const Attempt& attempt, const Sources& sources) const {
  try {
    std::ignore = sources_of(attempt);
  } catch (const UsageError&) {
    sources.write(folder_of(attempt), attempt.file);
  }
}

void Ledger::add_delivery(const Delivery& delivery) {
  append("imported", [&](JsonWriter& json) {
    json.field("team", delivery.team);
    json.field("id", delivery.id);
    json.field("digest", delivery.digest);
    write_dating(json, delivery.dating);
  });
}

void Ledger::add_closing(Moment deadline) {
  if (closed_ <= deadline && now() > deadline) append("closed", [](JsonWriter&) {});
}

void Ledger::add_attempt(const std::string& team, const std::string& file, const Sources& sources,
                         Dating::By by, int upload) {
  const std::string hash = sources.hash();
  sources.write(folder_of({.hash = hash}), file);
  append("attempt", [&](JsonWriter& json) {
    json.field("attempt", attempts_.size() + 1);
    json.field("team", team);
    json.field("file", file);
    json.field("source_hash", hash);
    if (!sources.included.empty())
      json.key("included").array(sources.included, [&](const auto& part) { json.value(part.first); });
    json.field("linked", std::vector(sources.linked.begin(), sources.linked.end()));
    json.field("by_definition", true);
    if (upload > 0) json.field("upload", upload);
    write_dating(json, {sources.modified, by});
  });
}

void Ledger::add_holder(const Holder& holder) {
  append("record", [&](JsonWriter& json) { write_members(json, holder); });
}

void Ledger::set_disqualified(const std::string& team, const std::string& reason) {
  if (disqualified_[team] == reason) return;
  append(reason.empty() ? "reinstated" : "disqualified", [&](JsonWriter& json) {
    json.field("team", team);
    json.field("reason", reason);
  });
}

fs::path Ledger::judgement_path(const std::string& key) const {
  return folder_ / "judgements" / (key + ".json");
}

bool Ledger::has_judgement(const std::string& key) const {
  std::error_code ignored;
  return fs::exists(judgement_path(key), ignored);
}

Run Ledger::judgement(const std::string& key) const { return read_results(judgement_path(key)); }

void Ledger::keep_judgement(const std::string& key, const Run& run) const {
  if (!has_judgement(key)) write_results(run, judgement_path(key));
}

}  // namespace podium::contest

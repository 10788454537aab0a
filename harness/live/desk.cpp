#include "harness/live/desk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "harness/base/format.hpp"
#include "harness/base/read_file.hpp"
#include "harness/judge/language.hpp"
#include "harness/live/tokens.hpp"

namespace podium::contest {
namespace {

/// The team's last upload that has joined the ledger.
int last_taken(const TeamView& team) {
  return team.attempts.empty() ? 0 : std::ranges::max(team.attempts, {}, &AttemptView::upload).upload;
}

/// The files of an upload that none of its attempts has.
std::vector<std::string> left_out(const Upload& upload, const TeamView& team) {
  std::vector<std::string> files = upload.files;
  for (const AttemptView& attempt : team.attempts) {
    if (attempt.upload != upload.id) continue;
    std::erase(files, attempt.file);
    for (const std::string& part : attempt.included) std::erase(files, part);
  }
  return files;
}

/// A client may send a whole path, of which only the end counts.
std::map<std::string, std::string> by_name(SentFiles files) {
  std::map<std::string, std::string> contents;
  for (auto& [path, text] : files) {
    const std::string name = path.substr(path.find_last_of("/\\") + 1);
    if (const std::string fault = name_fault(name); !fault.empty())
      throw Refused(400, "a file's name " + fault);
    if (!contents.emplace(name, std::move(text)).second) throw Refused(400, "two files are called " + name);
  }
  return contents;
}

}  // namespace

Desk::Desk(const std::filesystem::path& ledger) : ledger_(ledger), spool_(ledger) {
  for (const std::string& team : spool_.teams()) teams_[team].uploads = spool_.uploads_of(team);
}

const TeamView& Desk::seen(const std::string& team) const {
  static const TeamView newcomer;
  const auto found = view_->teams.find(team);
  return found == view_->teams.end() ? newcomer : found->second;
}

std::span<const Upload> Desk::uploads_of(const std::string& team) const {
  const auto found = teams_.find(team);
  return found == teams_.end() ? std::span<const Upload>() : found->second.uploads;
}

/// Uploads come first, in their order. Then the attempts that a kill or new rules left unjudged, newest
/// first.
void Desk::enqueue(const std::string& team) {
  std::vector<Ticket> tickets;
  const int taken = last_taken(seen(team));
  for (const Upload& upload : uploads_of(team)) {
    if (upload.id > taken && !seen(team).withdrawn) tickets.push_back({.team = team, .upload = upload.id});
  }
  for (const AttemptView& attempt : std::views::reverse(seen(team).attempts)) {
    if (attempt.unjudged) tickets.push_back({.team = team, .attempt = attempt.number});
  }
  tickets.erase(std::unique(tickets.begin(), tickets.end()), tickets.end());
  std::erase_if(tickets, [&](const Ticket& ticket) { return tried_.contains(ticket); });
  queue_.set(team, std::move(tickets));
}

std::optional<Ticket> Desk::next() const {
  const std::scoped_lock lock(mutex_);
  return queue_.front(paused_);
}

void Desk::finish(const Ticket& ticket, View view) {
  std::shared_ptr<const View> other = std::make_shared<View>(std::move(view));
  const std::scoped_lock lock(mutex_);
  view_.swap(other);
  tried_.insert(ticket);
  queue_.send_to_end(ticket.team);
  for (const auto& [team, facts] : view_->teams) enqueue(team);
}

void Desk::pause(const Ticket& ticket) {
  const std::scoped_lock lock(mutex_);
  paused_.insert(ticket);
  queue_.send_to_end(ticket.team);
}

void Desk::resume() {
  const std::scoped_lock lock(mutex_);
  paused_.clear();
}

void Desk::forget_tries() {
  const std::scoped_lock lock(mutex_);
  tried_.clear();
}

std::shared_ptr<const View> Desk::view() const {
  const std::scoped_lock lock(mutex_);
  return view_;
}

std::string Desk::team_with(const std::string& token) const {
  std::string team = team_with_token(ledger_, token);
  if (team.empty())
    throw Refused(
        401, token.empty() ? "send the header 'Authorization: Bearer TOKEN'" : "this token is no team's");
  const std::scoped_lock lock(mutex_);
  if (seen(team).withdrawn) throw Refused(403, "the team is withdrawn");
  return team;
}

std::string Desk::describe(const std::string& team) const {
  const std::scoped_lock lock(mutex_);
  JsonWriter json(1);
  json.object([&] {
    json.field("team", team);
    json.field("alias", seen(team).alias);
    json.field("deadline", seen(team).extension);
  });
  return std::move(json).text();
}

void Desk::write_item(JsonWriter& json, const Upload* upload, const AttemptView* attempt,
                      const Ticket& ticket) const {
  json.object([&] {
    if (upload != nullptr) json.field("id", upload->id);
    if (attempt != nullptr) json.field("attempt", attempt->ordinal);
    json.field("file", attempt != nullptr ? attempt->file : upload->files.front());
    if (upload != nullptr) json.field("files", upload->files);
    if (upload != nullptr && attempt != nullptr) json.field("left_out", left_out(*upload, seen(ticket.team)));
    json.field("submitted", attempt != nullptr ? attempt->submitted : moment_text(upload->submitted));
    if (attempt != nullptr) json.field("problem", attempt->problem);
    if (const int place = queue_.place_of(ticket); place > 0) {
      json.field("place", place);
      if (paused_.contains(ticket) || paused_.contains(Ticket())) json.field("paused", true);
    } else if (attempt == nullptr) {
      json.key("verdict").value("skipped");
      json.key("reason").value("the server has lost its files");
    } else {
      json.field("verdict", attempt->verdict);
      json.field("reason", attempt->reason);
      json.field("summary", attempt->summary);
      if (attempt->speedup > 0) json.field("speedup", attempt->speedup);
      if (attempt->time_ms > 0) json.field("time_ms", attempt->time_ms);
      json.field("feedback", attempt->feedback);
    }
  });
}

std::string Desk::attempts_of(const std::string& team) const {
  const std::scoped_lock lock(mutex_);
  const std::span<const Upload> uploads = uploads_of(team);
  std::vector<std::pair<const Upload*, const AttemptView*>> items;
  std::set<int> taken;
  for (const AttemptView& attempt : seen(team).attempts) {
    const auto upload = std::ranges::find(uploads, attempt.upload, &Upload::id);
    items.emplace_back(upload == uploads.end() ? nullptr : &*upload, &attempt);
    taken.insert(attempt.upload);
  }
  for (const Upload& upload : uploads) {
    if (!taken.contains(upload.id)) items.emplace_back(&upload, nullptr);
  }
  JsonWriter json(2);
  json.array(items, [&](const auto& item) {
    const auto [upload, attempt] = item;
    write_item(json, upload, attempt,
               attempt != nullptr ? Ticket{.team = team, .attempt = attempt->unjudged ? attempt->number : 0}
                                  : Ticket{.team = team, .upload = upload->id});
  });
  return std::move(json).text();
}

void Desk::require_room(const std::string& team, Moment at) const {
  const std::span<const Upload> uploads = uploads_of(team);
  if (std::ssize(uploads) >= view_->uploads_per_hour) {
    const auto wait = uploads.end()[-view_->uploads_per_hour].submitted + std::chrono::hours(1) - at;
    if (wait.count() > 0) {
      throw Refused(429,
                    fmt::format("a team may send {} an hour; try again in {} s",
                                counted(view_->uploads_per_hour, "upload"), wait.count()),
                    static_cast<int>(wait.count()));
    }
  }
  const auto waits = [&](const Upload& upload) {
    return queue_.place_of({.team = team, .upload = upload.id}) > 0;
  };
  constexpr int usual_turn_s = 10;
  if (std::ranges::count_if(uploads, waits) >= view_->queued)
    throw Refused(429,
                  fmt::format("a team may have {} waiting; try again after a verdict",
                              counted(view_->queued, "upload")),
                  usual_turn_s);
}

std::string Desk::accept(const std::string& team, SentFiles files) {
  const std::map<std::string, std::string> contents = by_name(std::move(files));
  Upload upload{.team = team};
  for (const auto& [name, text] : contents) upload.files.push_back(name);
  const bool with_python = view()->takes_python;
  const auto is_code = [&](const std::string& name) { return is_source(name, with_python); };
  if (std::ranges::stable_partition(upload.files, is_code).size() == upload.files.size())
    throw Refused(400, fmt::format("send a {} file, not packed, in the form's field 'file'",
                                   source_extensions(with_python)));

  // The disk holds up this team alone.
  std::unique_lock lock(mutex_);
  Team& own = teams_[team];
  lock.unlock();
  const std::scoped_lock one_at_a_time(own.storing);
  lock.lock();
  upload.submitted = now();
  require_room(team, upload.submitted);
  upload.id = std::max(own.uploads.empty() ? 0 : own.uploads.back().id, last_taken(seen(team))) + 1;
  lock.unlock();
  spool_.add(upload, contents);
  lock.lock();
  own.uploads.push_back(upload);
  enqueue(team);

  JsonWriter json(1);
  write_item(json, &upload, nullptr, {.team = team, .upload = upload.id});
  return std::move(json).text();
}

std::string Desk::source(const std::string& team, int upload, const std::string& name) const {
  std::unique_lock lock(mutex_);
  const std::span<const Upload> uploads = uploads_of(team);
  const auto found = std::ranges::find(uploads, upload, &Upload::id);
  if (found == uploads.end() || std::ranges::count(found->files, name) == 0)
    throw Refused(404, "the team has sent no such file");
  const std::filesystem::path file = spool_.folder_of(*found) / name;
  lock.unlock();
  return read_file(file);
}

}  // namespace podium::contest

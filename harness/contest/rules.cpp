#include "harness/contest/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "harness/base/encoding.hpp"
#include "harness/results/json_writer.hpp"

namespace podium::contest {
namespace {

constexpr int rules_schema = 1;
constexpr double day_s = 86400;
constexpr std::int64_t million = 1'000'000;

std::vector<Word> read_words(const std::optional<JsonNode>& list) {
  std::vector<Word> words;
  if (!list) return words;
  for (const JsonNode& item : list->items()) words.push_back({item.word(), item.place});
  return words;
}

std::string read_letter(const JsonNode& node, std::size_t position) {
  constexpr std::size_t alphabet = 26;
  constexpr std::size_t longest = 16;
  const auto given = node.find("letter");
  if (!given && position < alphabet) return {static_cast<char>('A' + position)};
  std::string letter = node.at("letter").word();
  if (letter.size() > longest ||
      !std::ranges::all_of(letter, [](unsigned char c) { return std::isalnum(c); }))
    node.at("letter").place.refuse(fmt::format("must be up to {} plain letters or digits", longest));
  for (char& c : letter) c = static_cast<char>(std::toupper(c));
  return letter;
}

bool leaves_folder(const std::filesystem::path& file) {
  return file.is_absolute() || std::ranges::count(file, "..") > 0;
}

ProblemRules read_problem(const JsonNode& node, std::size_t position) {
  node.allow_only({"letter", "problem", "file", "types", "public", "hidden", "baseline"});
  const auto file = node.find("file");
  if (file && node.find("problem")) file->place.refuse("a problem has either 'problem' or 'file', not both");
  if (file && leaves_folder(file->string())) file->place.refuse("must lie in the contest's folder");
  const JsonNode& named = file ? *file : node.at("problem");
  const auto baseline = node.find("baseline");
  ProblemRules problem{
      .letter = read_letter(node, position),
      .problem = {named.word(), named.place},
      .is_file = file.has_value(),
      .types = read_words(node.find("types")),
      .public_sizes = read_words(node.at("public")),
      .hidden_sizes = read_words(node.find("hidden")),
      .baseline = baseline ? Word{baseline->word(), baseline->place} : Word{"sequential", node.place}};
  if (problem.public_sizes.empty()) node.at("public").place.refuse("must list at least one size");
  return problem;
}

std::vector<ProblemRules> read_problems(const JsonNode& list) {
  std::vector<ProblemRules> problems;
  for (const JsonNode& node : list.items()) {
    ProblemRules problem = read_problem(node, problems.size());
    if (std::ranges::count(problems, problem.letter, &ProblemRules::letter) > 0) {
      const auto letter = node.find("letter");
      (letter ? *letter : node).place.refuse("another problem has the letter " + problem.letter);
    }
    problems.push_back(std::move(problem));
  }
  if (problems.empty()) list.place.refuse("must list at least one problem");
  return problems;
}

EntryLimits read_limits(const JsonNode& node) {
  node.allow_only(
      {"call_s", "compile_s", "sampling_s", "source_kib", "output_kib", "memory_mib", "heat_mib"});
  EntryLimits limits;
  if (const auto value = node.find("call_s")) limits.call_s = value->number(0.001, day_s);
  if (const auto value = node.find("compile_s")) limits.compile_s = value->number(0.001, day_s);
  if (const auto value = node.find("sampling_s")) limits.sampling_s = value->number(0, day_s);
  if (const auto value = node.find("source_kib")) limits.source_kib = value->integer(1, million);
  if (const auto value = node.find("output_kib")) limits.output_kib = value->integer(1, million);
  if (const auto value = node.find("memory_mib")) limits.memory_mib = value->integer(1, 100 * million);
  if (const auto value = node.find("heat_mib")) limits.heat_mib = value->integer(1, 100 * million);
  return limits;
}

Scoring read_scoring(const JsonNode& node) {
  const bool in_full = node.is_object();
  if (in_full) node.allow_only({"method", "cap", "free_attempts", "penalty"});
  const JsonNode& method = in_full ? node.at("method") : node;
  Scoring scoring{.method = static_cast<Scoring::Method>(method.choice({"geomean", "points"}))};
  if (!in_full) return scoring;
  for (const JsonNode& member : node.members()) {
    if (scoring.method == Scoring::Method::geomean && member.name != "method")
      member.place.refuse(R"(applies only to the method "points")");
  }
  if (const auto value = node.find("cap")) scoring.cap = value->number(0.001, million);
  if (const auto value = node.find("penalty")) scoring.penalty = value->number(0, million);
  if (const auto value = node.find("free_attempts"))
    scoring.free_attempts = static_cast<int>(value->integer(1, million));
  return scoring;
}

std::vector<std::string> read_flags(const std::optional<JsonNode>& list) {
  std::vector<std::string> flags;
  for (const Word& flag : read_words(list)) {
    if (flag.text.find(" -") != std::string::npos)
      flag.place.refuse(R"(give each flag on its own, as in ["-O2", "-ffast-math"])");
    flags.push_back(flag.text);
  }
  return flags;
}

TeamRules read_team(const JsonNode& node) {
  node.allow_only({"affiliation", "disqualified", "withdrawn"});
  TeamRules team;
  if (const auto value = node.find("affiliation")) team.affiliation = value->string();
  if (const auto value = node.find("disqualified")) {
    if (!value->is_string()) value->place.refuse("must be the reason, in quotes");
    team.disqualified = value->word();
  }
  if (const auto value = node.find("withdrawn")) team.withdrawn = value->boolean();
  return team;
}

void write_words(JsonWriter& json, std::string_view key, const std::vector<Word>& words) {
  json.key(key).array(words, [&](const Word& word) { json.value(word.text); });
}

}  // namespace

TeamRules Rules::team(const std::string& folder) const {
  const auto found = teams.find(folder);
  return found == teams.end() ? TeamRules() : found->second;
}

Rules parse_rules(std::string_view bytes, const std::string& file) {
  std::string converted;
  const JsonNode root = parse_json(files::as_utf8(bytes, converted), file);
  root.require_schema(rules_schema);
  root.allow_only({"schema", "name", "problems", "limits", "flags", "libraries", "allow_declarations",
                   "require_sandbox", "scoring", "counts", "deadline", "teams"});

  Rules rules{.problems = read_problems(root.at("problems")),
              .libraries = read_words(root.find("libraries"))};
  if (const auto value = root.find("name")) rules.name = value->word();
  if (const auto value = root.find("limits")) rules.limits = read_limits(*value);
  if (const auto value = root.find("flags")) {
    value->allow_only({"host", "cuda"});
    rules.host_flags = read_flags(value->find("host"));
    rules.cuda_flags = read_flags(value->find("cuda"));
  }
  if (const auto value = root.find("allow_declarations")) rules.allow_declarations = value->boolean();
  if (const auto value = root.find("require_sandbox")) rules.require_sandbox = value->boolean();
  if (const auto value = root.find("scoring")) rules.scoring = read_scoring(*value);
  if (const auto value = root.find("counts"))
    rules.counts = static_cast<Counts>(value->choice({"last", "best"}));
  if (const auto value = root.find("deadline")) rules.deadline = read_moment(*value);
  if (const auto value = root.find("teams")) {
    for (const JsonNode& team : value->members()) rules.teams[team.name] = read_team(team);
  }
  return rules;
}

std::string public_rules_json(const Rules& rules) {
  JsonWriter json(2);
  json.object([&] {
    json.field("schema", rules_schema);
    json.field("name", rules.name);
    json.key("problems").array(rules.problems, [&](const ProblemRules& problem) {
      json.object([&] {
        json.field("letter", problem.letter);
        json.field(problem.is_file ? "file" : "problem", problem.problem.text);
        if (!problem.types.empty()) write_words(json, "types", problem.types);
        write_words(json, "public", problem.public_sizes);
        json.field("baseline", problem.baseline.text);
      });
    });
    json.key("limits").object([&] {
      json.field("call_s", rules.limits.call_s);
      json.field("compile_s", rules.limits.compile_s);
      json.field("sampling_s", rules.limits.sampling_s);
      json.field("source_kib", rules.limits.source_kib);
      json.field("output_kib", rules.limits.output_kib);
      json.field("memory_mib", rules.limits.memory_mib);
    });
    json.key("flags").object([&] {
      json.field("host", rules.host_flags);
      json.field("cuda", rules.cuda_flags);
    });
    json.field("allow_declarations", rules.allow_declarations);
    write_words(json, "libraries", rules.libraries);
    json.key("scoring").object([&] {
      const bool points = rules.scoring.method == Scoring::Method::points;
      json.key("method").value(points ? "points" : "geomean");
      if (!points) return;
      json.field("cap", rules.scoring.cap);
      json.field("free_attempts", rules.scoring.free_attempts);
      json.field("penalty", rules.scoring.penalty);
    });
    json.key("counts").value(rules.counts == Counts::last ? "last" : "best");
    if (rules.deadline) json.field("deadline", moment_text(*rules.deadline));
  });
  return std::move(json).text();
}

}  // namespace podium::contest

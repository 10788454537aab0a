#include "bench/matrices/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "bench/option_types.hpp"
#include "harness/base/error.hpp"
#include "harness/files/number.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr const char* reading_group = "Where a text file leaves doubt (one value for all files, or A's,B's)";

template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

template <class T>
std::optional<T> choose(std::string_view option, std::string_view value, const Choices<T>& choices) {
  if (value == "auto") return std::nullopt;
  std::string known;
  for (const auto& [word, meaning] : choices) {
    if (word == value) return meaning;
    known += fmt::format("{}, ", word);
  }
  throw UsageError(fmt::format("{} '{}' is not one of {}auto", option, value, known));
}

}  // namespace

void InputOptions::declare(CLI::App& app) {
  const auto add = [&](const std::string& name, const std::string& values, const std::string& help) {
    add_list(app, name, settings[name], help);
    app.get_option(name)->type_name(values)->group(reading_group);
  };
  add("--header", "yes|no", "Whether the first row names the columns");
  add("--index", "yes|no|N", "Whether the first column names the rows, or how many do");
  add("--decimal", "point|comma", "The decimal mark; the other may group thousands");
  add("--delimiter", "NAME", "comma, semicolon, tab, bar or space");
  add("--layout", "square|table", "Whether the first number is the order, or an entry");
  add("--skip-lines", "N", "Lines to ignore at the top");
  app.add_option("--input-limit", limit_bytes,
                 "The most for one matrix or unpacked file, as in 8GiB (default: a quarter of what is free)")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 62).description(""))
      ->type_name("SIZE");
}

ReadOptions InputOptions::for_file(std::size_t file, std::size_t files) const {
  const auto value_of = [&](const std::string& option) -> std::string_view {
    const std::vector<std::string>& values = settings.at(option);
    if (values.size() > files) {
      throw UsageError(fmt::format("{} has {} values for {}", option, values.size(), counted(files, "file")));
    }
    return values.empty() ? std::string_view("auto") : values[std::min(file, values.size() - 1)];
  };
  const auto given = [&]<class T>(const std::string& option, const Choices<T>& choices) {
    return choose(option, value_of(option), choices);
  };
  const std::string_view lines = value_of("--skip-lines");
  const std::optional<std::int64_t> skipped = lines == "auto" ? 0 : files::parse_digits(lines);
  if (!skipped) throw UsageError(fmt::format("--skip-lines '{}' is not a number of lines", lines));

  const Choices<bool> answers = {{"yes", true}, {"no", false}};
  std::optional<std::int64_t> index_columns = files::parse_digits(value_of("--index"));
  if (!index_columns) index_columns = given("--index", answers);
  return {.layout = given("--layout",
                          Choices<TextLayout>{{"square", TextLayout::square}, {"table", TextLayout::table}}),
          .delimiter = given(
              "--delimiter",
              Choices<char>{{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}}),
          .decimal_mark = given("--decimal", Choices<char>{{"point", '.'}, {"comma", ','}}),
          .has_header = given("--header", answers),
          .index_columns = index_columns,
          .skipped_lines = *skipped};
}

std::vector<std::string> InputOptions::words() const {
  std::vector<std::string> given;
  for (const auto& [option, values] : settings) {
    if (!values.empty()) given.insert(given.end(), {option, fmt::to_string(fmt::join(values, ","))});
  }
  if (limit_bytes > 0) given.insert(given.end(), {"--input-limit", fmt::to_string(limit_bytes)});
  return given;
}

void MatrixOptions::declare(CLI::App& app, const Usage& usage) {
  constexpr double day_s = 86400;
  app.add_option("files", operands, usage.operands_help + ". The name - is standard input")
      ->type_name("FILE");
  app.callback([this, usage, name = app.get_name()] {
    if (std::ssize(operands) >= usage.least_operands && std::ssize(operands) <= usage.most_operands) return;
    throw UsageError(
        fmt::format("{} takes {}, and got {}", name, usage.operands_help, counted(operands.size(), "file")));
  });
  add_word(app, "-o,--output", output.path, usage.output_help)->type_name(usage.output_name);
  add_word(app, "--format", output.format,
           "The output's format: txt, csv, tsv, mtx, npy, or mat for square text");
  app.add_option("--decimals", output.decimals, "Write so many digits after the point")
      ->check(CLI::Range(0, 350).description(""))
      ->type_name("N");
  add_word(app, "--dtype", dtype, "The element type (default: f64, or cf64 for complex files)");
  add_word(app, "--variant", variant,
           "Any that 'podium list' shows (default: best, or openblas without a GPU)");
  app.add_flag("-q,--quiet", quiet, "Report only warnings and errors");
  gpu.declare_card(app);
  gpu.testbed.time_limit_s = day_s;
  add_seconds(app, "--time-limit", gpu.testbed.time_limit_s, 0.001,
              "Seconds that the variant may take (default: a day)");
  input.declare(app);
}

}  // namespace podium

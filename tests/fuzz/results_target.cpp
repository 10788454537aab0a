// results.json. What is read must be written in a form that reads back the same.
#include "harness/base/error.hpp"
#include "harness/results/results_file.hpp"
#include "tests/fuzz/target.hpp"

namespace podium::fuzz {

bool try_input(std::string_view bytes) {
  Run run;
  try {
    run = parse_results(bytes, "input");
  } catch (const UsageError& error) {
    require(std::string_view(error.what()).starts_with("input"), "a refusal names the file");
    return false;
  }
  const std::string written = results_json(run);
  require(results_json(parse_results(written, "written")) == written, "what is written reads back");
  return true;
}

}  // namespace podium::fuzz

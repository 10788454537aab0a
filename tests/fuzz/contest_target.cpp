// contest.json, and what a contest reads in the text of a submission.
#include "harness/base/error.hpp"
#include "harness/contest/rules.hpp"
#include "harness/contest/source_text.hpp"
#include "harness/judge/code_scan.hpp"
#include "tests/fuzz/target.hpp"

namespace podium::fuzz {

bool try_input(std::string_view bytes) {
  contest::read_header(bytes);
  contest::mentions(bytes, "gemm_f32");
  quoted_includes(bytes);

  contest::Rules rules;
  try {
    rules = contest::parse_rules(bytes, "input");
  } catch (const UsageError& error) {
    require(std::string_view(error.what()).starts_with("input"), "a refusal names the file");
    return false;
  }
  const contest::Rules published = contest::parse_rules(contest::public_rules_json(rules), "published");
  require(published.problems.size() == rules.problems.size(), "the teams get every problem");
  for (const contest::ProblemRules& problem : published.problems) {
    require(problem.hidden_sizes.empty(), "the teams get no hidden size");
  }
  return true;
}

}  // namespace podium::fuzz

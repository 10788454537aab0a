// `podium contest`: judges a folder of teams' entries, and ranks them.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "bench/contest/contest_options.hpp"
#include "bench/contest/first_rules.hpp"
#include "bench/contest/slurm.hpp"
#include "bench/option_types.hpp"
#include "bench/run_folder.hpp"
#include "harness/base/format.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/temporary_folder.hpp"
#include "harness/contest/announce.hpp"
#include "harness/contest/importing.hpp"
#include "harness/contest/kit.hpp"
#include "harness/contest/leaderboard.hpp"
#include "harness/contest/publication.hpp"
#include "harness/contest/records.hpp"
#include "harness/contest/shares.hpp"
#include "harness/judge/language.hpp"
#include "harness/worker/sandbox.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

struct Options : ContestOptions {
  std::string out;
  std::string download;
  std::string kit;
  bool init = false;
  bool final = false;
  std::string shard;
  bool merge = false;
  std::vector<std::string> shares;
  int slurm = 0;
  std::vector<std::string> sbatch_options;

  [[nodiscard]] fs::path out_folder() const {
    return out.empty() ? fs::path(folder) / "results" : fs::path(out);
  }
};

SlurmRequest slurm_request(const Options& options, const Contest& contest) {
  const fs::path out = fs::absolute(options.out_folder());
  std::vector<std::string> arguments = options.arguments();
  arguments.insert(arguments.begin() + 1, {"--out", out});
  const GpuOptions& gpu = options.gpu;
  const bool needs_card = gpu.testbed.require_gpu || gpu.testbed.device != 0 ||
                          std::ranges::any_of(contest.problems, [](const ContestProblem& problem) {
                            return problem.staff_solution ? is_gpu_source(problem.staff_solution->path)
                                                          : problem.baseline->on_gpu();
                          });
  return {options.slurm, arguments, options.sbatch_options, out, needs_card ? gpu.testbed.device + 1 : 0};
}

void publish_board(Docket& docket, const Intake& intake, bool final, const fs::path& out) {
  const std::optional<Moment>& deadline = docket.contest.rules.deadline;
  update_records(docket);
  Result result = draw_up_board(docket, intake, final);
  if (final && deadline && now() <= *deadline)
    result.board.warnings.emplace_back("The deadline has not passed yet.");
  const std::vector<LikelyCopy> copies = find_copies(docket);
  publish(docket, intake, result, copies, out);
  // The next running board replaces that copy, but not this one.
  if (final) publish(docket, intake, result, copies, out / "final", true);
  std::fputs(as_terminal_text(leaderboard_document(result.board)).c_str(), stdout);
  std::fflush(stdout);
  if (!copies.empty()) {
    announce(fmt::format("Warning: {} of entries may be copies: see {}", counted(copies.size(), "pair"),
                         (out / "copies.csv").string()));
  }
  announce("The boards and the teams' feedback are in " + out.string());
}

void make_kit(const Options& options) {
  const TemporaryFolder cache;
  const Kit kit = kit_of(load_contest(options.folder, cache.path()));
  write_kit(kit, options.kit);
  for (const std::string& caution : kit.cautions) announce(caution);
  announce("The teams' kit is in " + options.kit);
}

int run_command(const Options& options) {
  if (options.init) {
    write_first_rules(options.folder);
    return 0;
  }
  if (!options.kit.empty()) {
    make_kit(options);
    return 0;
  }
  const bool is_shard = !options.shard.empty();
  const Share share = is_shard ? parse_share(options.shard) : Share();
  catch_interrupts();
  std::signal(SIGPIPE, SIG_IGN);
  const Contest contest = options.load();

  Ledger ledger(options.ledger_folder());
  const fs::path out = make_run_folder(options.out_folder());
  if (std::error_code ignored; fs::equivalent(out / "rules", options.folder, ignored))
    throw UsageError("--out would put the teams' copy of the rules over contest.json: name another folder");
  const fs::path submissions = fs::path(options.folder) / "submissions";
  if (!options.download.empty()) import_download(options.download, submissions, contest, ledger);
  const Intake intake = take_submissions(submissions, contest, ledger);
  for (const std::string& warning : intake.warnings) announce("Warning: " + warning);
  if (options.slurm > 0) {
    submit_to_slurm(slurm_request(options, contest));
    return 0;
  }
  if (is_shard) ledger.close();

  if (!contest.rules.require_sandbox && !sandbox_obstacle().empty())
    announce("Warning: entries can read and change your files, since " + sandbox_obstacle());
  Testbed testbed(testbed_for(contest, options.gpu.testbed));
  Referee referee(contest, testbed, begin_run(testbed, options.gpu));
  Docket docket(contest, ledger, referee);
  for (const std::string& loss : docket.losses()) announce("Warning: " + loss);
  for (const Solution& solution : docket.solutions()) {
    const Attempt& attempt = *solution.attempt;
    if (solution.problem == nullptr && solution.outcome.verdict == Verdict::unsupported)
      announce(fmt::format("Warning: {}/{}: {}", attempt.team, attempt.file, solution.outcome.reason));
  }
  if (options.merge) {
    std::vector<fs::path> folders(options.shares.begin(), options.shares.end());
    if (folders.empty()) folders.push_back(out);
    merge_shares(docket, folders);
  }
  docket.judge(share);
  if (is_shard) {
    write_share(docket, share, out);
    fmt::print("Share {}/{} is in {}\n", share.index, share.count, share_folder(out, share).string());
  } else {
    publish_board(docket, intake, options.final || options.merge, out);
  }
  return 0;
}

Action declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  options->declare(app);
  app.add_option("shares", options->shares,
                 "For --merge: shares, or folders that hold them (default: those in --out)")
      ->type_name("DIR");
  auto* const init = app.add_flag("--init", options->init, "Write a contest.json to start from");
  auto* const import = add_word(app, "--import", options->download,
                                "First take a zip from Canvas or Moodle, or a folder of git clones")
                           ->type_name("ZIP|FOLDER");
  auto* const kit =
      add_word(app, "--kit", options->kit, "Write the teams' statement, rules and starters here")
          ->type_name("OUT");
  auto* const final = app.add_flag("--final", options->final,
                                   "Time the counted entries again, together, at the hidden sizes");
  add_word(app, "--out", options->out, "Folder for the boards and the feedback (default: DIR/results)")
      ->type_name("DIR");
  auto* const shard =
      add_word(app, "--shard", options->shard, "Judge only share I of N, counted from 1")->type_name("I/N");
  auto* const merge = app.add_flag("--merge", options->merge, "Join the shares, and hold the final");
  auto* const slurm = app.add_option("--slurm", options->slurm,
                                     "Submit N shards as a job array, and a merge after them (default: 2)")
                          ->expected(0, 1)
                          ->default_str("2")
                          ->check(CLI::Range(1, most_shares).description(""))
                          ->type_name("N");
  app.add_option("--sbatch", options->sbatch_options,
                 "An option for sbatch, as in --sbatch=--time=60, besides --exclusive and --mem=0")
      ->allow_extra_args(false)
      ->needs(slurm)
      ->type_name("OPTION");
  init->excludes(final, shard, merge, slurm, import, kit);
  kit->excludes(final, shard, merge, slurm, import);
  shard->excludes(final, merge, slurm);
  merge->excludes(slurm);
  return [options] {
    options->require_folder();
    if (!options->merge && !options->shares.empty())
      throw UsageError(
          fmt::format("'{}' is one folder too many: only --merge takes shares", options->shares.front()));
    return run_command(*options);
  };
}

const RegisterCommand registration({
    .name = "contest",
    .summary = "Judge and rank a folder of teams' entries",
    .examples = R"(Examples:
  podium contest --init course
  podium contest course                       the running board; judges only what is new
  podium contest course --kit handout
  podium contest course --import submissions.zip
  podium contest course --final
  podium contest course --shard 2/4           then: podium contest course --merge
  podium contest course --slurm 4 --require-gpu --sbatch=--partition=gpu

An entry's failure is a result, so the exit status is 0 whenever the boards were written.)",
    .position = 20,
    .declare = declare,
});

}  // namespace
}  // namespace podium::contest

// Loads the HTML report in headless Chromium, with a script appended that acts as a reader would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "harness/base/atomic_file.hpp"
#include "harness/report/formats.hpp"
#include "harness/results/results_file.hpp"
#include "tests/report/run_program.hpp"
#include "tests/report/sample_runs.hpp"

namespace podium::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
namespace fs = std::filesystem;

constexpr std::string_view reader_tools = R"js(
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent).join(' ');
  const click = (selector, text) => all(selector).find((node) => node.textContent === text).click();
  const say = (answer) => document.body.append(`\n@${answer}\n`);
)js";

class Page : public ::testing::Test {
 protected:
  void SetUp() override {
    if (run_program({"chromium", "--version"}, scratch_.path()).status != 0)
      GTEST_SKIP() << "chromium is not installed";
  }

  /// What `script` passed to say(). Anything on the console fails the test.
  std::vector<std::string> visit(const std::vector<podium::Run>& runs, const std::string& script) {
    const fs::path page = scratch_.path() / "page.html";
    write_atomically(page,
                     html_report(runs) + "<script>{" + std::string(reader_tools) + script + "}</script>");
    const auto [status, out, log] =
        run_program({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--disable-background-networking", "--disable-component-update",
                     "--enable-logging=stderr", "--user-data-dir=" + (scratch_.path() / "profile").string(),
                     "--dump-dom", "file://" + page.string()},
                    scratch_.path());
    EXPECT_EQ(status, 0) << log;
    EXPECT_THAT(log, ::testing::Not(HasSubstr(":CONSOLE")));

    std::vector<std::string> answers;
    std::istringstream document(out);
    for (std::string line; std::getline(document, line);) {
      if (line.starts_with('@') && !line.starts_with("@media")) answers.push_back(line.substr(1));
    }
    return answers;
  }

 private:
  ScratchDirectory scratch_;
};

TEST_F(Page, DrawsEveryFigure) {
  EXPECT_THAT(visit({sample_run(), sample_run()}, R"js(
    say(all('figure').map((node) => node.id).join(' '));
    say(texts('#shares b'));
    say(/NaN|undefined|Infinity/.test(document.querySelector('main').innerHTML));
    say(performance.getEntriesByType('resource').length);
  )js"),
              ElementsAre("ladder history throughput roofline shares errors transfers spread",
                          "50.0% 40.0% 25.0% 5.00%", "false", "0"));
}

TEST_F(Page, IsAboutTheSubmissions) {
  EXPECT_THAT(visit({contestant_run()}, R"js(
    say(all('figure').map((node) => node.id).join(' '));
    say(all('#ladder .track .bar').map((node) => node.className).join());
    say(texts('#steps b'));
    say(texts('#efficiency tr:nth-child(7) td'));
    click('.switch label', 'plain');
    say(texts('#ladder b'));
    const threads = document.querySelector('[name=Threads]');
    threads.value = '1';
    threads.dispatchEvent(new Event('change'));
    say(texts('#case h2'));
    say(texts('#ladder b'));
  )js"),
              ElementsAre("ladder steps threads efficiency throughput roofline shares errors spread",
                          "bar s6,bar s0,bar s0,bar s0", "6.25× 6.40×", "tiled 4 160 ms 2.50× 62.5% 20.0%",
                          "80.0× 40.0× 6.25× 1.00×", "gemm f32 1000x1000x1000, fresh inputs, 1 thread",
                          "20.0× 10.0× 2.50× 1.00×"));
}

TEST_F(Page, SwitchesTheBaseline) {
  EXPECT_THAT(
      visit({sample_run()}, R"js(
    say(texts('#ladder b'));
    click('.switch label', 'cublas');
    say(texts('#ladder b'));
    click('.switch label', 'sequential');
    say(texts('#ladder h3'));
    say(texts('#standings tr:first-child td:nth-child(5)'));
    say(texts('#all-records tr:first-child td:nth-child(5)'));
  )js"),
      ElementsAre("50.0× 40.0× 25.0× 5.00× 1.00× 0.0500×", "1.00× 0.800× 0.500× 0.100× 0.0200× 0.00100×",
                  "Speed-up over sequential", "1000×", "1000×"));
}

TEST_F(Page, SortsByValueWithUntimedRowsLast) {
  auto run = sample_run();
  run.records.push_back(failed_record("broken", Verdict::timeout, "too slow"));
  EXPECT_THAT(visit({run}, R"js(
    for (const title of ['time', 'time', 'variant']) {
      click('#standings th button', title);
      say(texts('#standings td:nth-child(2)'));
    }
    say(texts('#not-passed pre'));
  )js"),
              ElementsAre("cublas best split_f16* naive openblas sequential broken",
                          "sequential openblas naive split_f16* best cublas broken",
                          "best broken cublas naive openblas sequential split_f16*", "too slow"));
}

TEST_F(Page, FindsOneCaseAmongTenThousandRecords) {
  podium::Run run;
  for (int n = 1; n <= 1667; ++n) {
    for (const Record& record : ladder(n)) run.records.push_back(record);
  }
  EXPECT_THAT(visit({run}, R"js(
    say(all('#all-records tbody tr').length);
    const filter = document.querySelector('[type=search]');
    filter.value = '1234x naive';
    filter.dispatchEvent(new Event('input'));
    say(all('#all-records tbody tr').length);
    document.querySelector('#all-records td button').click();
    say(texts('#case h2'));
    const shape = document.querySelector('[name=Shape]');
    shape.value = '7x7x7';
    shape.dispatchEvent(new Event('change'));
    say(texts('#case h2'));
  )js"),
              ElementsAre("25", "1", "gemm f32 1234x1234x1234, cold cache", "gemm f32 7x7x7, cold cache"));
}

TEST_F(Page, ShowsUserTextAsText) {
  EXPECT_THAT(visit({hostile_run(), hostile_run()}, R"js(
    say(all('img').length);
    say(all('#ladder .name').every((node) => node.textContent.includes('<img src=x')));
    say(all('#ladder .name').length);
  )js"),
              ElementsAre("0", "true", "6"));
}

TEST_F(Page, ShowsAFileWithTheFewestFields) {
  const auto run = parse_results(R"({"schema": 1, "records": [
      {"problem": "p", "dtype": "t", "shape": "1", "variant": "v", "verdict": "passed", "median_s": 0.5},
      {"problem": "p", "dtype": "t", "shape": "2", "variant": "v", "verdict": "skipped"}]})",
                                 "");
  EXPECT_THAT(visit({run}, R"js(
    say(texts('h1'));
    all('#all-records td button')[1].click();
    say(texts('#standings td'));
  )js"),
              ElementsAre("The variant v runs p t 1, cold cache, in 500 ms.", "v skipped"));
}

}  // namespace
}  // namespace podium::testing

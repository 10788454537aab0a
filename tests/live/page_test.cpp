// A team takes part in a browser: with the keyboard alone, on a phone's screen, in Tokyo.
#include <gmock/gmock.h>

#include "harness/base/process.hpp"
#include "tests/live/browser.hpp"
#include "tests/live/served_contest.hpp"

namespace podium::driver {
namespace {

using LivePage = ServedContest;

std::string says(const std::string& id, const std::string& words) {
  return "document.getElementById('" + id + "')?.innerText.includes('" + words + "')";
}

TEST_F(LivePage, ATeamSignsInUploadsAndWatchesTheBoard) {
  if (find_program("chromium").empty()) GTEST_SKIP() << "chromium is not installed";
  const std::string markup = "<img src=x>";
  set_rules(R"("name": "<img src=x> {cup}", "deadline": "2099-06-30T23:30Z")");
  const std::string token = add_team(markup + " team");
  add_team("rival");
  serve();

  Browser browser(path() / "profile");
  browser.call("Emulation.setTimezoneOverride", R"({"timezoneId": "Asia/Tokyo"})");
  browser.call("Emulation.setLocaleOverride", R"({"locale": "en-GB"})");
  browser.call("Emulation.setDeviceMetricsOverride",
               R"({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true})");
  browser.call("Page.navigate", R"({"url": ")" + url + R"("})");
  ASSERT_TRUE(browser.awaits(says("updated", "Updated at")));
  EXPECT_THAT(browser.value_of("document.getElementById('dates').innerText"),
              ::testing::ContainsRegex("1 Jul 2099, 0?8:30"));

  for (int links = 0; links < 5; ++links) browser.press("Tab");
  browser.type("not a token");
  browser.press("Enter");
  ASSERT_TRUE(browser.awaits(says("message", "this token is no team")));
  browser.type(" " + token + " ");
  browser.press("Enter");
  ASSERT_TRUE(browser.awaits("document.activeElement.name === 'file'"));
  EXPECT_EQ(browser.value_of(says("who", markup + " team")), "true");

  write(markup + ".c", adding("\n#error " + markup));
  browser.choose_file(path() / (markup + ".c"));
  browser.press("Tab");
  browser.press("Enter");
  ASSERT_TRUE(browser.awaits(says("attempts", "compile_error")));
  browser.press("Tab");
  browser.press("Enter");
  EXPECT_TRUE(browser.awaits(says("attempts", "#error " + markup)));

  upload("rival", adding());
  EXPECT_TRUE(browser.awaits(says("charts", "by rival")));
  EXPECT_EQ(browser.value_of("document.querySelector('#standings tbody td.text').innerText"), "rival");
  EXPECT_EQ(browser.value_of("document.querySelectorAll('#charts figure > svg .marker').length"), "1");
  EXPECT_EQ(browser.value_of("document.activeElement.parentNode.open"), "true");
  EXPECT_EQ(browser.value_of("document.querySelectorAll('img').length"), "0");
  EXPECT_EQ(browser.value_of("document.title"), markup + " {cup}");
  EXPECT_EQ(browser.value_of("document.documentElement.scrollWidth"), "360");

  browser.value_of("window.isOld = true");
  browser.call("Page.reload");
  EXPECT_TRUE(browser.awaits("!window.isOld && " + says("attempts", "compile_error")));
  stop();
  EXPECT_TRUE(browser.awaits(says("updated", "does not answer")));
  EXPECT_EQ(browser.exceptions, "");
}

}  // namespace
}  // namespace podium::driver

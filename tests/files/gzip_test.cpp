#include "harness/files/gzip.hpp"

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

using files::gzip;

TEST(Gzip, ReadsAllMembersAndIgnoresPadding) {
  const std::string blank_lines(200000, '\n');
  expect_accepted({{gzip("1,2\n3,4\n"), {1, 2, 3, 4}},
                   {gzip("1,2\n3,") + gzip("") + gzip("4\n"), {1, 2, 3, 4}},
                   {gzip("1,2\n3,4\n") + std::string(100, '\0'), {1, 2, 3, 4}},
                   {gzip("1,2" + blank_lines + "3,4\n"), {1, 2, 3, 4}}});
}

TEST(Gzip, RefusesADamagedArchive) {
  const std::string whole = gzip("1,2\n3,4\n");
  std::string wrong_sum = whole;
  wrong_sum[whole.size() - 5] ^= 1;
  expect_refused({{whole.substr(0, whole.size() - 1), " the gzip archive is damaged: it ends too soon"},
                  {wrong_sum, " the gzip archive is damaged: incorrect data check"},
                  {whole + "5,6\n", " the gzip archive is damaged"},
                  {gzip(whole), " this is a gzip archive inside another"},
                  {gzip("MATLAB 5.0 MAT-file"), " this is a MATLAB binary file"},
                  {gzip("1,2\n3,x\n"), "2:3: 'x' is not a number"}});
}

TEST(Gzip, RefusesWhatUnpacksPastTheLimitWhateverSizeItStates) {
  const std::string archive = gzip("5" + std::string((1 << 20) - 1, ' '));
  const std::string message = " the archive unpacks to more than the limit of 1 MiB (--input-limit)";
  EXPECT_EQ(read_text(archive, 1 << 20).values, Values({5}));
  EXPECT_EQ(refusal(archive + gzip(" "), 1 << 20), message);
  EXPECT_EQ(refusal(gzip(std::string(3 << 20, ' ')), 1 << 20), message);
}

}  // namespace
}  // namespace podium::reading

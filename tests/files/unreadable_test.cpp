// Files that hold no matrix that Podium reads, and paths that are not regular files.
#include <array>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

using namespace std::string_literals;

TEST(Unreadable, NamesForeignFormats) {
  expect_refused(
      {{"MATLAB 5.0 MAT-file, Platform: GLNXA64\0\1IM"s, " this is a MATLAB binary file"},
       {"MATLAB 7.3 MAT-file, Platform: GLNXA64\0\2IM"s, " this is a MATLAB binary file"},
       {"# Created by Octave 8.4.0\n# rows: 2\n1\n2\n", " this is an Octave workspace"},
       {"\0\0\0\0\1\0\0\0\1\0\0\0\0\0\0\0\2\0\0\0A\0\0\0\0\0\0\0\xF0?"s, " this is a MATLAB binary file"},
       {"[[1, 2], [3, 4]]", "1:1: this is a list in brackets"},
       {std::string(257, 'x') + "ustar", " this is a tar archive"},
       {"PK\3\4\x14\0"s, " this is a zip archive"},
       {"\3757zXZ\0\0"s, " this is an xz archive"},
       {"\0\0\0\0\2\0\0\0\2\0\0\0"s, " this is a binary file"}});
}

TEST(Unreadable, SaysHowToConvertAMatlabFile) {
  EXPECT_THAT(refusal("MATLAB 5.0 MAT-file"), testing::HasSubstr("scipy.io.loadmat"));
}

TEST(Unreadable, RefusesFilesWithoutNumbers) {
  expect_refused({{"", " the file holds no numbers"},
                  {"\uFEFF \n% nothing\n", " the file holds no numbers"},
                  {"\n<html></html>\n", "2:1: '<html></html>' is not a number, and no row"}});
}

TEST(Unreadable, RefusesWhatCannotBeOpened) {
  EXPECT_EQ(refusal_of_path(testing::TempDir() + "podium-absent/A.mtx"),
            " cannot be read: No such file or directory");
  EXPECT_EQ(refusal_of_path(testing::TempDir()), " cannot be read: Is a directory");
}

TEST(Streams, ReadsAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "1 2.5", 5), 5);
  close(ends[1]);
  EXPECT_EQ(read_path("/dev/fd/" + std::to_string(ends[0]), 8).values, Values({2.5}));
  close(ends[0]);
}

TEST(Streams, RefusesOneThatNeverEnds) {
  EXPECT_EQ(refusal_of_path("/dev/zero", 1024),
            " the stream goes on past the limit of 1 KiB (--input-limit)");
}

}  // namespace
}  // namespace podium::reading

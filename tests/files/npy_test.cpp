#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string with_header(const std::string& header, int version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  for (std::size_t i = 0; i < length.size(); ++i) length[i] = static_cast<char>(header.size() >> (8 * i));
  return "\x93NUMPY"s + static_cast<char>(version) + '\0' + length + header;
}

std::string npy(std::string_view type, std::string_view shape, bool by_columns = false) {
  return with_header(fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}   \n", type,
                                 by_columns ? "True" : "False", shape));
}

template <class T>
std::string raw(const std::vector<T>& values, bool big_endian = false) {
  std::string bytes;
  for (const T value : values) {
    std::string one(sizeof(T), '\0');
    std::memcpy(one.data(), &value, sizeof(T));
    if (big_endian) std::ranges::reverse(one);
    bytes += one;
  }
  return bytes;
}

template <class T>
void expect_type(const std::string& code, const std::vector<T>& stored, const Values& values) {
  const char* shape = code.starts_with('c') ? "(1,)" : "(2,)";
  expect_accepted(
      {{npy("<" + code, shape) + raw(stored), values}, {npy(">" + code, shape) + raw(stored, true), values}});
}

TEST(Npy, ReadsEveryTypeInBothByteOrders) {
  expect_type<std::uint8_t>("b1", {0, 1}, {0, 1});
  expect_type<std::int8_t>("i1", {-128, 1}, {-128, 1});
  expect_type<std::int16_t>("i2", {-300, 1}, {-300, 1});
  expect_type<std::int32_t>("i4", {-70000, 1}, {-70000, 1});
  expect_type<std::int64_t>("i8", {-5000000000, 1}, {-5e9, 1});
  expect_type<std::uint8_t>("u1", {255, 1}, {255, 1});
  expect_type<std::uint16_t>("u2", {65534, 1}, {65534, 1});
  expect_type<std::uint32_t>("u4", {4000000000, 1}, {4e9, 1});
  expect_type<std::uint64_t>("u8", {std::uint64_t{1} << 63U, 1}, {0x1p63, 1});
  expect_type<std::uint16_t>("f2", {0xBE00, 0x0001}, {-1.5, 0x1p-24});
  expect_type<float>("f4", {1024.5, -0.1F}, {1024.5, -0.1F});
  expect_type<double>("f8", {0.1, -1e300}, {0.1, -1e300});
  expect_type<long double>("f16", {0.5, -3}, {0.5, -3});
  expect_type<float>("c8", {1, -2}, {1, -2});
  expect_type<double>("c16", {1, -2}, {1, -2});
}

TEST(Npy, ReadsATransposedArray) {
  const std::string six = raw<double>({1, 2, 3, 4, 5, 6});
  expect_accepted(
      {{npy("<f8", "(2, 3)") + six, {1, 2, 3, 4, 5, 6}},
       {npy("<f8", "(3, 2)", true) + six, {1, 4, 2, 5, 3, 6}},
       {npy("<c8", "(2, 2)", true) + raw<float>({1, 2, 3, 4, 5, 6, 7, 8}), {1, 2, 5, 6, 3, 4, 7, 8}}});
  Values stored(3 * 70);
  Values loaded(stored.size());
  for (int i = 0; i < 3 * 70; ++i) loaded[i % 3 * 70 + i / 3] = stored[i] = i;
  expect_accepted({{npy("<f8", "(3, 70)", true) + raw(stored), loaded}});
}

TEST(Npy, ReadsEveryVersionAndSpellingOfTheHeader) {
  const std::string header = R"({"shape":(1L,1L),"fortran_order":False,"descr":"|u1"})";
  expect_accepted({{with_header(header) + '\7', {7}},
                   {with_header(header + std::string(70000, ' '), 2) + '\7', {7}},
                   {with_header(header, 3) + '\7', {7}},
                   {npy("|u1", "()") + '\7', {7}}});
  EXPECT_TRUE(read_fully(npy("|u1", "(2,)") + "ab").is_flat);
}

TEST(Npy, RefusesWhatIsNoMatrixOfFiniteNumbers) {
  expect_refused({{npy("|u1", "(3,)") + "a", " the header promises 3 entries, but the file holds 1"},
                  {npy("<u2", "(1,)") + "abcde",
                   " the header promises 1 entry, but the file holds 2 and part of another"},
                  {npy("<f8", "(0, 3)"), " a 0x3 matrix is empty"},
                  {npy("<f8", "(1000000000, 1000000000)"), " a dense 1000000000x1000000000 matrix needs"},
                  {npy("<f8", "(-1,)"), " the .npy header is damaged"},
                  {npy("|u1", "(1, 1, 1)") + "a", " the array has 3 dimensions"},
                  {npy("|O", "(1,)"), " the array's type '|O' is no type of number"},
                  {with_header("{'descr': [('x', '<f8')]"), " the array holds records"},
                  {with_header("{'descr': '<f8'}"), " the .npy header lacks"},
                  {with_header("{}", 4), " this is version 4"},
                  {npy("<f8", "(1,)").substr(0, 30), " the .npy file ends inside its header"},
                  {npy("<f4", "(2, 2)", true) + raw<float>({1, 1, std::numeric_limits<float>::infinity(), 1}),
                   " row 1, column 2: inf is not finite"}});
  EXPECT_THAT(refusal(npy("<f8", "(2,)") + raw<double>({1, 1e300}), ample_bytes,
                      {.too_large = 0x1p128, .type_name = "f32"}),
              HasSubstr("row 2, column 1: 1e+300 is too large for f32"));
}

}  // namespace
}  // namespace podium::reading

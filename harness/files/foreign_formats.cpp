#include "harness/files/foreign_formats.hpp"

#include <fmt/format.h>

#include <array>

#include "harness/base/error.hpp"
#include "harness/files/number.hpp"
#include "harness/files/sized_table.hpp"

namespace podium::files {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view prefix;
  std::string_view format;
  std::string_view remedy;
  std::size_t offset = 0;
};

constexpr std::string_view matlab_remedy =
    "save the matrix as text in MATLAB or Octave with save('A.txt', 'A', '-ascii', '-double'), or with "
    "dlmwrite('A.csv', A, 'precision', 17) if it is complex; or convert it in Python with "
    "scipy.io.mmwrite('A.mtx', scipy.io.loadmat(FILE)['A'])";
constexpr std::string_view numpy_remedy = "load it in Python and save it with numpy.save('A.npy', A)";

constexpr std::array<Signature, 11> signatures = {{
    {"MATLAB 5.0 MAT-file", "a MATLAB binary file", matlab_remedy},
    {"MATLAB 7.3 MAT-file", "a MATLAB binary file", matlab_remedy},
    {"Octave-1-", "an Octave binary file", matlab_remedy},
    {"\x89HDF", "an HDF5 file", numpy_remedy},
    {"PK\x03\x04", "a zip archive (.zip, .npz or a spreadsheet)", "unzip it, or export the sheet as CSV"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook", "export the sheet as CSV"},
    {"ustar", "a tar archive", "unpack it first, with tar -xf", 257},
    {"\x1F\x8B", "a gzip archive inside another", "unpack it first, with gunzip"},
    {"BZh", "a bzip2 archive", "unpack it first, with bunzip2"},
    {"\3757zXZ\0"sv, "an xz archive", "unpack it first, with unxz"},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive", "unpack it first, with unzstd"},
}};

/// How much of a file is searched for the zero bytes that no text has.
constexpr std::size_t sniffed_bytes = 4096;

/// Version 4 has no signature, but five little-endian words (type, rows, columns, whether complex, and the
/// length of the name) and then the name.
bool is_matlab_4(std::string_view bytes) {
  const auto is_small = [&](std::size_t word, unsigned char most) {
    return static_cast<unsigned char>(bytes[4 * word]) <= most && bytes.substr(4 * word + 1, 3) == "\0\0\0"sv;
  };
  return bytes.size() > 21 && is_small(0, 52) && is_small(3, 1) && is_small(4, 64) && is_letter(bytes[20]);
}

[[noreturn]] void refuse(std::string_view name, std::string_view format, std::string_view remedy) {
  throw UsageError(fmt::format("{}: this is {}, which Podium does not read; {}", name, format, remedy));
}

}  // namespace

void refuse_known_format(std::string_view name, std::string_view bytes) {
  for (const auto& [prefix, format, remedy, offset] : signatures) {
    if (offset <= bytes.size() && bytes.substr(offset).starts_with(prefix)) refuse(name, format, remedy);
  }
  if (is_matlab_4(bytes)) refuse(name, "a MATLAB binary file", matlab_remedy);
}

void refuse_known_text(Scanner text) {
  if (text.rest().starts_with(octave_signature))
    refuse(text.name(), "an Octave workspace with other than one full matrix", matlab_remedy);
  Scanner factor = text;
  factor.skip_title();
  if (const std::string_view line = factor.take_line(); line.size() < 32 && unquoted(line).ends_with(" *")) {
    text.fail(line, "this is a display with a scale factor and few digits, which Podium does not read; " +
                        std::string(matlab_remedy));
  }
  if (!text.next_token() || !text.rest().starts_with('[')) return;
  const std::string_view inside = text.rest().substr(1, 1);
  if (!inside.empty() && (is_letter(inside.front()) || inside == ",")) return;  // A title, or R's header.
  text.fail(text.offset(),
            "this is a list in brackets, which Podium does not read; leave the brackets out, and put each "
            "row on a line");
}

void refuse_binary(const Scanner& text) {
  if (text.rest().substr(0, sniffed_bytes).find('\0') == std::string_view::npos) return;
  refuse(text.name(), "a binary file of some kind",
         "the formats are NumPy's .npy, Matrix Market, CSV and other tables, and square text");
}

}  // namespace podium::files

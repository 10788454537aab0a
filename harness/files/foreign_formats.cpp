#include "harness/files/foreign_formats.hpp"

#include <fmt/core.h>

#include <array>

#include "harness/core/error.hpp"

namespace podium::files {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view prefix;
  std::string_view format;
  std::string_view remedy;
};

constexpr std::string_view matlab_remedy =
    "in MATLAB or Octave, write it as text with f = fopen('A.txt', 'w'); fprintf(f, '%.17g\\n', size(A, 1), "
    "A.'); fclose(f) if it is real and square, or convert it in Python with scipy.io.mmwrite('A.mtx', "
    "scipy.io.loadmat(FILE)['A'])";
constexpr std::string_view scipy_remedy = "load it in Python and save it with scipy.io.mmwrite('A.mtx', A)";

constexpr std::array<Signature, 11> signatures = {{
    {"MATLAB 5.0 MAT-file", "a MATLAB binary file", matlab_remedy},
    {"MATLAB 7.3 MAT-file", "a MATLAB binary file", matlab_remedy},
    {"Octave-1-", "an Octave binary file", matlab_remedy},
    {"# Created by Octave", "an Octave workspace", matlab_remedy},
    {"\x93NUMPY", "a NumPy .npy file", "convert it with scipy.io.mmwrite('A.mtx', numpy.load(FILE))"},
    {"\x89HDF", "an HDF5 file", scipy_remedy},
    {"PK\x03\x04", "a zip archive (.zip, .npz or a spreadsheet)", "unpack or export the matrix first"},
    {"\x1F\x8B", "a gzip archive", "unpack it first, with gunzip (or tar -xf for a .tar.gz)"},
    {"BZh", "a bzip2 archive", "unpack it first, with bunzip2"},
    {"\3757zXZ\0"sv, "an xz archive", "unpack it first, with unxz"},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive", "unpack it first, with unzstd"},
}};

constexpr std::string_view known_formats =
    "Podium reads Matrix Market, which begins with %%MatrixMarket, and square text: the order n on a line "
    "of its own, then n*n numbers by rows with white space between them";

/// How much of a file is searched for the zero bytes that no text has.
constexpr std::size_t sniffed_bytes = 4096;

}  // namespace

void refuse_known_format(std::string_view name, std::string_view bytes) {
  for (const Signature& signature : signatures) {
    if (!bytes.starts_with(signature.prefix)) continue;
    throw UsageError(fmt::format("{}: this is {}, which Podium does not read; {}", name, signature.format,
                                 signature.remedy));
  }
}

void refuse_binary(const Scanner& text) {
  if (text.rest().substr(0, sniffed_bytes).find('\0') != std::string_view::npos) {
    throw UsageError(fmt::format("{}: this is a binary file. {}", text.name(), known_formats));
  }
}

void refuse_unknown_text(Scanner text) {
  if (!text.next_token()) throw UsageError(fmt::format("{}: the file holds no numbers", text.name()));

  const std::size_t start = text.offset();
  text.skip_title();
  if (!text.next_token()) text.fail(start, fmt::format("the file holds no matrix. {}", known_formats));
  const std::size_t first_row = text.offset();
  const std::string_view line = text.take_line();
  if (line.find_first_of(",;") != std::string_view::npos) {
    text.fail(first_row, fmt::format("this looks like a CSV table. {}", known_formats));
  }
  text.fail(first_row, fmt::format("this looks like a table without its order. {}", known_formats));
}

}  // namespace podium::files

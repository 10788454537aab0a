#include "harness/files/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "harness/base/error.hpp"
#include "harness/core/scalar.hpp"
#include "harness/files/allocate.hpp"
#include "harness/files/number.hpp"

namespace podium::files {
namespace {

[[noreturn]] void fail(std::string_view name, std::string_view message) {
  throw UsageError(fmt::format("{}: {}", name, message));
}

struct Header {
  std::string type;
  bool by_columns = false;
  std::vector<std::int64_t> shape;
};

/// It is a Python dictionary, which few changes make JSON. L ends Python 2's long integers.
Header parse_header(std::string_view name, std::string_view python) {
  constexpr std::string_view from = "'()TFL";
  constexpr std::string_view to = "\"[]tf ";
  if (python.find("[(") != std::string_view::npos)
    fail(name, "the array holds records; save a plain array of numbers");
  std::string text;
  for (const char c : python) {
    const std::size_t last = c == ')' || c == '}' ? text.find_last_not_of(' ') : std::string::npos;
    if (last != std::string::npos && text[last] == ',') text.resize(last);
    text += from.find(c) == std::string_view::npos ? c : to[from.find(c)];
  }
  try {
    const auto header = nlohmann::json::parse(text);
    const Header found{header.at("descr"), header.at("fortran_order"), header.at("shape")};
    if (std::ranges::all_of(header.at("shape"), &nlohmann::json::is_number_unsigned) &&
        std::ranges::none_of(found.shape, [](auto size) { return size < 0; }))
      return found;
  } catch (const nlohmann::json::out_of_range&) {
    fail(name, "the .npy header lacks one of 'descr', 'fortran_order' and 'shape'");
  } catch (const nlohmann::json::exception&) {
    // As for a bad size.
  }
  fail(name, "the .npy header is damaged: " + in_quotes(python));
}

template <class T>
double load(const char* bytes, bool swapped) {
  std::array<char, sizeof(T)> copy{};
  std::copy_n(bytes, sizeof(T), copy.begin());
  if (swapped) std::ranges::reverse(copy);
  if constexpr (std::is_same_v<T, bool>) {
    return copy[0] != 0 ? 1 : 0;
  } else {
    return convert<double>(same_bits<T>(copy));
  }
}

/// One part of an element.
struct Part {
  char kind;
  std::int64_t bytes;
  double (*load)(const char* bytes, bool swapped);
};

template <class T>
constexpr Part part(char kind) {
  return {.kind = kind, .bytes = sizeof(T), .load = load<T>};
}

// Like NumPy, this takes a long double to be this machine's.
constexpr std::array parts = {part<bool>('b'),          part<std::int8_t>('i'),   part<std::int16_t>('i'),
                              part<std::int32_t>('i'),  part<std::int64_t>('i'),  part<std::uint8_t>('u'),
                              part<std::uint16_t>('u'), part<std::uint32_t>('u'), part<std::uint64_t>('u'),
                              part<Half>('f'),          part<float>('f'),         part<double>('f'),
                              part<long double>('f')};

struct Element {
  Part part;
  int parts = 1;
  bool swapped = false;
};

/// From a description such as "<f8".
Element element_of(std::string_view name, std::string_view type) {
  const bool swapped = type.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
  const int count = code.starts_with('c') ? 2 : 1;
  for (const Part& known : parts) {
    const char kind = count == 2 && known.kind == 'f' ? 'c' : known.kind;
    if (code.starts_with(kind) && parse_digits(code.substr(1)) == count * known.bytes) {
      return {.part = known, .parts = count, .swapped = swapped};
    }
  }
  fail(name, fmt::format("the array's type {} is no type of number; save A.astype(float)", in_quotes(type)));
}

/// Drops the magic, the version and the header from `bytes`, and returns the header.
std::string_view take_header(std::string_view name, std::string_view& bytes) {
  const auto take = [&](std::size_t count) {
    if (count > bytes.size()) fail(name, "the .npy file ends inside its header");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  };
  take(npy_magic.size());
  const int version = static_cast<unsigned char>(take(2)[0]);
  if (version < 1 || version > 3) {
    fail(name, fmt::format("this is version {} of .npy, and Podium reads versions 1 to 3", version));
  }
  std::size_t length = 0;
  for (int i = 0; i < (version == 1 ? 2 : 4); ++i) {
    length |= std::size_t{static_cast<unsigned char>(take(1)[0])} << (8 * i);
  }
  return take(length);
}

/// In bands of columns, so that both orders stay in the cache.
void load_values(FileMatrix& matrix, std::string_view bytes, const Element& element, bool by_columns) {
  const std::int64_t band = by_columns ? 32 : matrix.cols;
  for (std::int64_t left = 0; left < matrix.cols; left += band) {
    for (std::int64_t i = 0; i < matrix.rows; ++i) {
      for (std::int64_t j = left; j < std::min(left + band, matrix.cols); ++j) {
        const std::int64_t to = (i * matrix.cols + j) * element.parts;
        const std::int64_t from = by_columns ? (j * matrix.rows + i) * element.parts : to;
        for (int p = 0; p < element.parts; ++p) {
          matrix.values[to + p] = element.part.load(&bytes[(from + p) * element.part.bytes], element.swapped);
        }
      }
    }
  }
}

void check_values(const FileMatrix& matrix, const ReadOptions& options) {
  const auto bad =
      std::ranges::find_if_not(matrix.values, [&](double x) { return std::fabs(x) < options.too_large; });
  if (bad == matrix.values.end()) return;
  const std::int64_t at = (bad - matrix.values.begin()) / (matrix.is_complex ? 2 : 1);
  fail(matrix.name,
       fmt::format("row {}, column {}: {} is {}", at / matrix.cols + 1, at % matrix.cols + 1, *bad,
                   std::isfinite(*bad) ? fmt::format("too large for {}", options.type_name)
                                       : "not finite; a matrix must hold finite numbers"));
}

}  // namespace

Reading read_npy(std::string_view name, std::string_view bytes, std::uint64_t max_bytes,
                 const ReadOptions& options) {
  const Header header = parse_header(name, take_header(name, bytes));
  const Element element = element_of(name, header.type);
  const std::vector<std::int64_t>& shape = header.shape;
  if (shape.size() > 2) {
    fail(name, fmt::format("the array has {} dimensions, and a matrix has two; reshape it", shape.size()));
  }
  const Extent extent{.rows = shape.empty() ? 1 : shape[0],
                      .cols = shape.size() == 2 ? shape[1] : 1,
                      .is_complex = element.parts == 2};
  if (const std::string objection = objection_to(extent, max_bytes); !objection.empty())
    fail(name, objection);

  const std::int64_t promised = extent.rows * extent.cols;
  const std::int64_t element_bytes = element.parts * element.part.bytes;
  const std::int64_t found = std::ssize(bytes) / element_bytes;
  const std::int64_t odd_bytes = std::ssize(bytes) % element_bytes;
  if (found != promised || odd_bytes != 0) {
    fail(name, fmt::format("the header promises {} {}, but the file holds {}{}", promised,
                           promised == 1 ? "entry" : "entries", found,
                           odd_bytes != 0 ? " and part of another" : ""));
  }

  FileMatrix matrix = allocate(Scanner(name, ""), extent);
  load_values(matrix, bytes, element, header.by_columns);
  check_values(matrix, options);
  return {.matrix = std::move(matrix), .format = "NumPy array", .is_flat = shape.size() == 1};
}

}  // namespace podium::files

#include "harness/files/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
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
  std::optional<std::string_view> type;
  std::optional<bool> by_columns;
  std::optional<std::vector<std::int64_t>> shape;
};

/// Reads the header, which is a Python dictionary with three keys.
class HeaderParser {
 public:
  HeaderParser(std::string_view name, std::string_view text) : name_(name), rest_(text) {}

  Header parse() {
    Header header;
    expect("{");
    while (!take("}")) {
      const std::string_view key = take_string();
      expect(":");
      if (key == "descr") {
        if (take("[")) fail(name_, "the array holds records; save a plain array of numbers");
        header.type = take_string();
      } else if (key == "fortran_order") {
        header.by_columns = take("True");
        if (!*header.by_columns) expect("False");
      } else if (key == "shape") {
        header.shape = take_shape();
      } else {
        fail(name_, fmt::format("the .npy header has the unknown key {}", in_quotes(key)));
      }
      take(",");
    }
    if (!header.type || !header.by_columns || !header.shape) {
      fail(name_, "the .npy header lacks one of 'descr', 'fortran_order' and 'shape'");
    }
    return header;
  }

 private:
  bool take(std::string_view word) {
    while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!take(word)) fail_here(fmt::format("'{}'", word));
  }

  std::string_view take_until(std::size_t end) {
    const std::string_view taken = rest_.substr(0, end);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_string() {
    const std::string_view quote = take("\"") ? "\"" : "'";
    if (quote == "'") expect(quote);
    const std::string_view text = take_until(rest_.find(quote));
    expect(quote);
    return text;
  }

  std::vector<std::int64_t> take_shape() {
    std::vector<std::int64_t> shape;
    expect("(");
    while (!take(")")) {
      const std::size_t length = rest_.find_first_not_of("0123456789");
      const std::optional<std::int64_t> size = parse_digits(rest_.substr(0, length));
      if (!size) fail_here("a size");
      take_until(length);
      shape.push_back(*size);
      take("L");  // Python 2's long.
      take(",");
    }
    return shape;
  }

  [[noreturn]] void fail_here(std::string_view expected) const {
    fail(name_, fmt::format("the .npy header is damaged: {} should stand at {}", expected, in_quotes(rest_)));
  }

  std::string_view name_;
  std::string_view rest_;
};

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
  const Header header = HeaderParser(name, take_header(name, bytes)).parse();
  const Element element = element_of(name, *header.type);
  const std::vector<std::int64_t>& shape = *header.shape;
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
  load_values(matrix, bytes, element, *header.by_columns);
  check_values(matrix, options);
  return {.matrix = std::move(matrix), .format = "NumPy array", .is_flat = shape.size() == 1};
}

}  // namespace podium::files

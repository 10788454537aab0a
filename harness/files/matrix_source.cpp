#include "harness/files/matrix_source.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/encoding.hpp"
#include "harness/base/host.hpp"
#include "harness/base/read_file.hpp"
#include "harness/files/allocate.hpp"
#include "harness/files/foreign_formats.hpp"
#include "harness/files/gzip.hpp"
#include "harness/files/matrix_market.hpp"
#include "harness/files/npy.hpp"
#include "harness/files/plain_text.hpp"
#include "harness/files/sized_table.hpp"

namespace podium {

MatrixSource::MatrixSource(const std::filesystem::path& path, std::uint64_t max_bytes)
    : name_(path == "-" ? "<stdin>" : path.string()), max_bytes_(max_bytes) {
  // Text takes more room than its matrix, so a file that is known to end may exceed the limit.
  std::error_code ignored;
  const bool ends = std::filesystem::is_regular_file(path == "-" ? "/dev/stdin" : path, ignored);
  const std::uint64_t most_bytes = std::max(max_bytes, ends ? available_memory_bytes() / 2 : 0);
  try {
    storage_ = read_stream(path, most_bytes);
  } catch (const Unreadable& error) {
    if (!error.is_too_long) throw UsageError(name_ + ": cannot be read: " + error.cause);
    throw UsageError(name_ + ": the stream goes on past " + files::describe_limit(most_bytes));
  }
  open(storage_);
}

MatrixSource::MatrixSource(std::string name, std::string_view bytes, std::uint64_t max_bytes)
    : name_(std::move(name)), max_bytes_(max_bytes) {
  open(bytes);
}

void MatrixSource::open(std::string_view bytes) {
  if (files::is_gzip(bytes)) bytes = storage_ = files::gunzip(name_, bytes, max_bytes_);
  content_ = bytes;
  is_npy_ = bytes.starts_with(files::npy_magic);
  if (is_npy_) return;
  files::refuse_known_format(name_, bytes);
  content_ = files::as_utf8(bytes, storage_);
  files::refuse_binary(text({}));
}

files::Scanner MatrixSource::text(const ReadOptions& options) const {
  files::Scanner scanner(name_, content_);
  for (std::int64_t line = 0; line < options.skipped_lines && !scanner.rest().empty(); ++line)
    scanner.skip_line();
  return scanner;
}

Reading MatrixSource::read(const ReadOptions& options) const {
  if (is_npy_) return files::read_npy(name_, content_, max_bytes_, options);
  const files::Scanner scanner = text(options);
  if (files::is_sized_table(scanner)) return files::read_sized_table(scanner, max_bytes_, options);
  files::refuse_known_text(scanner);
  return files::is_matrix_market(scanner) ? files::read_matrix_market(scanner, max_bytes_, options)
                                          : files::read_plain_text(scanner, max_bytes_, options);
}

bool MatrixSource::has_two_layouts(const ReadOptions& options) const {
  return !is_npy_ && !options.layout && !files::is_matrix_market(text(options)) &&
         !text(options).rest().starts_with(files::octave_signature) &&
         files::is_line_of_numbers(text(options));
}

}  // namespace podium

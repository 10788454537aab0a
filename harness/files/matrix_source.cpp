#include "harness/files/matrix_source.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/encoding.hpp"
#include "harness/files/foreign_formats.hpp"
#include "harness/files/gzip.hpp"
#include "harness/files/matrix_market.hpp"
#include "harness/files/npy.hpp"
#include "harness/files/plain_text.hpp"

namespace podium {

MatrixSource::MatrixSource(const std::filesystem::path& path, std::uint64_t max_bytes)
    : name_(files::name_of_file(path)), max_bytes_(max_bytes), file_(std::in_place, path, max_bytes) {
  open(file_->view());
}

MatrixSource::MatrixSource(std::string name, std::string_view bytes, std::uint64_t max_bytes)
    : name_(std::move(name)), max_bytes_(max_bytes) {
  open(bytes);
}

void MatrixSource::open(std::string_view bytes) {
  if (files::is_gzip(bytes)) {
    unpacked_ = files::gunzip(name_, bytes, max_bytes_);
    bytes = unpacked_;
  }
  content_ = bytes;
  is_npy_ = bytes.starts_with(files::npy_magic);
  if (is_npy_) return;
  files::refuse_known_format(name_, bytes);
  content_ = files::as_utf8(bytes, decoded_);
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
  files::refuse_brackets(scanner);
  return files::is_matrix_market(scanner) ? files::read_matrix_market(scanner, max_bytes_, options)
                                          : files::read_plain_text(scanner, max_bytes_, options);
}

bool MatrixSource::has_two_layouts(const ReadOptions& options) const {
  return !is_npy_ && !options.layout && !files::is_matrix_market(text(options)) &&
         files::is_line_of_numbers(text(options));
}

}  // namespace podium

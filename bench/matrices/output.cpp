#include "bench/matrices/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <filesystem>

#include "bench/matrices/computation.hpp"
#include "harness/base/error.hpp"
#include "harness/files/number.hpp"

namespace podium {

Output::Output(const OutputOptions& options)
    : path_(options.path == "-" ? "" : options.path),
      how_{.decimals = options.decimals, .for_display = path_.empty() && options.format.empty()} {
  std::filesystem::path name = path_;
  std::error_code ignored;
  if (path_.ends_with('/') || std::filesystem::is_directory(name, ignored)) {
    throw UsageError(fmt::format("cannot write {}: it is a directory", path_));
  }
  how_.gzipped = files::equals_in_any_case(name.extension().string(), ".gz");
  if (how_.gzipped) name = name.stem();
  const std::string extension = name.has_extension() ? name.extension().string().substr(1) : "txt";

  const std::optional<FileFormat> format =
      find_file_format(options.format.empty() ? extension : options.format);
  const std::string known = fmt::to_string(fmt::join(file_format_names, ", "));
  if (!format && options.format.empty()) {
    throw UsageError(
        fmt::format("the extension of {} is not one of {}; change it, or give --format", path_, known));
  }
  if (!format) throw UsageError(fmt::format("--format '{}' is not one of {}", options.format, known));
  how_.format = *format;
  if (how_.format == FileFormat::npy && how_.decimals)
    throw UsageError("--decimals is for text, and .npy is binary");
}

void Output::require_room(std::int64_t rows, std::int64_t cols) const {
  if (how_.format != FileFormat::square || rows == cols) return;
  throw UsageError(fmt::format(
      "the answer is {}x{}, and .mat is square text; choose txt, csv, tsv, mtx or npy", rows, cols));
}

void Output::stage(StagedFiles& files, const FileMatrix& matrix, DType dtype, bool is_flat) const {
  WriteOptions how = how_;
  how.is_single = is_single(dtype);
  how.is_flat = is_flat;
  const std::string bytes = matrix_bytes(matrix, how);
  if (path_.empty()) return print_answer(bytes);
  files.add(path_, bytes);
}

void Output::write(const FileMatrix& matrix, DType dtype, bool is_flat) const {
  StagedFiles files;
  stage(files, matrix, dtype, is_flat);
  files.commit();
}

void print_answer(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw MachineError("cannot write to standard output");
  }
}

}  // namespace podium

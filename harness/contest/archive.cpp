#include "harness/contest/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <memory>

#include "harness/base/interrupt.hpp"
#include "harness/base/read_file.hpp"

namespace podium::contest {

namespace fs = std::filesystem;

void read_archive(const fs::path& file, const std::function<void(const Member&)>& visit) {
  // libarchive gives names in the thread's encoding.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const std::unique_ptr<std::remove_pointer_t<locale_t>, locale_t (*)(locale_t)> restorer(uselocale(utf8),
                                                                                          uselocale);

  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
  archive* const reader = owner.get();
  for (const auto support :
       {archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_7zip,
        archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
        archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd})
    support(reader);
  const auto failure = [&] {
    const char* const words = archive_error_string(reader);
    return Unreadable(file, words != nullptr ? words : "it is damaged");
  };
  const auto read = [&](std::uint64_t most_bytes) {
    std::string bytes;
    std::array<char, 65536> block{};
    while (const la_ssize_t count = archive_read_data(reader, block.data(), block.size())) {
      if (count < 0) throw failure();
      if (bytes.size() + count > most_bytes) throw Unreadable(file, "it is too large", true);
      bytes.append(block.data(), count);
    }
    return bytes;
  };

  if (archive_read_open_filename(reader, file.c_str(), 65536) != ARCHIVE_OK) throw failure();
  for (archive_entry* entry = nullptr;;) {
    throw_if_interrupted();
    const int status = archive_read_next_header(reader, &entry);
    if (status == ARCHIVE_EOF) return;
    if (status < ARCHIVE_WARN) throw failure();
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;
    const char* const name = archive_entry_pathname(entry);
    std::string path = name != nullptr ? name : "";
    std::ranges::replace(path, '\\', '/');
    visit({.path = path,
           .is_file = archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr,
           .modified = Moment(std::chrono::seconds(archive_entry_mtime(entry))),
           .read = read});
  }
}

}  // namespace podium::contest

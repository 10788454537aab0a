#include "harness/judge/elf_file.hpp"

#include <elf.h>

#include <utility>

#include "harness/judge/refusal.hpp"

namespace podium {
namespace {

void require(bool holds) {
  if (!holds) throw Refusal(Verdict::compile_error, "is not a 64-bit Linux library, or is damaged");
}

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  require(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.substr(offset, size);
}

template <class T>
std::vector<T> table(std::string_view bytes) {
  std::vector<T> entries(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(T));
  return entries;
}

/// Longer names are cut, so that a small file cannot stand for a huge list.
std::string name_at(std::string_view names, std::uint64_t offset) {
  constexpr std::size_t longest_name = 256;
  require(offset < names.size());
  const std::string_view start = names.substr(offset, longest_name);
  return std::string(start.substr(0, start.find('\0')));
}

void read_symbols(std::string_view symbols, std::string_view names, ElfFile& file) {
  for (const Elf64_Sym& symbol : table<Elf64_Sym>(symbols)) {
    const unsigned type = ELF64_ST_TYPE(symbol.st_info);
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
    if (symbol.st_shndx == SHN_UNDEF) {
      file.imports.insert(name_at(names, symbol.st_name));
    } else if (type == STT_FUNC || type == STT_GNU_IFUNC) {
      file.functions.insert(name_at(names, symbol.st_name));
    }
  }
}

}  // namespace

ElfFile read_elf(std::string_view bytes, bool shared) {
  const Elf64_Ehdr header = table<Elf64_Ehdr>(slice(bytes, 0, sizeof(Elf64_Ehdr))).front();
  require(bytes.starts_with(ELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64 &&
          header.e_type == (shared ? ET_DYN : ET_REL));
  const auto sections = table<Elf64_Shdr>(slice(bytes, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  const auto content = [&](std::size_t index) {
    require(index < sections.size());
    return slice(bytes, sections[index].sh_offset, sections[index].sh_size);
  };

  ElfFile file;
  const std::string_view section_names = content(header.e_shstrndx);
  bool has_symbols = false;
  bool has_dynamic = false;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const Elf64_Shdr& section = sections[i];
    if (name_at(section_names, section.sh_name) == ".nv_fatbin") file.has_gpu_code = true;
    if (section.sh_type == (shared ? SHT_DYNSYM : SHT_SYMTAB) && !std::exchange(has_symbols, true)) {
      read_symbols(content(i), content(section.sh_link), file);
    } else if (section.sh_type == SHT_DYNAMIC && !std::exchange(has_dynamic, true)) {
      for (const Elf64_Dyn& entry : table<Elf64_Dyn>(content(i))) {
        if (entry.d_tag == DT_NEEDED)
          file.needed.push_back(name_at(content(section.sh_link), entry.d_un.d_val));
      }
    }
  }
  return file;
}

}  // namespace podium

// The tags for screen readers in a merge: each file's tree of them hangs from one root.
#pragma once

#include "io/pdf/module/copier.hpp"

namespace gpuimg::pdf {

// What the files have added so far, as text for the target.
struct MergedTags {
  int64_t root = 0;  // reserved by the first file that has tags
  int64_t file_count = 0;
  std::string kids;
  std::map<int64_t, std::string> parents;  // by the keys that pages and annotations carry
  int64_t next_key = 0;
  std::map<std::string, std::string> ids;
  std::map<std::string, std::map<std::string, std::string>> names;  // /RoleMap and /ClassMap, by name
  std::string namespaces;
  std::string associated_files;

  // Writes the root, and gives the catalog's entries.
  std::string finish(PdfTarget &target) const;
};

// One file's part. Its keys are moved past those of earlier files. A role, class or ID that an earlier file
// has too gets a prefix. All methods need the file's lock.
class FileTags {
 public:
  FileTags(ParsedFile &file, Copier &copier, MergedTags &merged);

  // As Copier::Rewrite.
  std::optional<std::string> rewrite(const Object &owner, const std::string &key, const Object &value);
  // After the file's pages.
  void add_to_merge();

 private:
  [[nodiscard]] Object root() const { return entry(file_.qpdf.getRoot(), "/StructTreeRoot"); }
  [[nodiscard]] std::string own_name(const char *map, const std::string &name) const;
  std::string names_text(const char *map, const Object &value);
  std::string ids_text(const Object &value) const;

  ParsedFile &file_;
  Copier &copier_;
  MergedTags &merged_;
  int64_t first_key_;
  std::string prefix_;                                     // empty for the first file with tags
  std::set<std::pair<std::string, std::string>> renamed_;  // by map and name
};

}  // namespace gpuimg::pdf

#include "io/pdf/module/conformance.hpp"

#include <pugixml.hpp>
#include <set>

namespace gpuimg::pdf {
namespace {

constexpr std::string_view kArchival = "http://www.aiim.org/pdfa/ns/id/";
constexpr std::string_view kAccessible = "http://www.aiim.org/pdfua/ns/id/";
constexpr std::string_view kDeclaration = "xmlns:";

// In document order, so a prefix is declared before it is used.
class ClaimFinder : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node &node) override {
    bool is_claim = false;
    for (const pugi::xml_attribute &attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      if (name.starts_with("xmlns") && (attribute.value() == kArchival || attribute.value() == kAccessible)) {
        is_claim = is_claim || !name.starts_with(kDeclaration);
        prefixes_.emplace(name.substr(std::min(name.size(), kDeclaration.size())));
        attributes.emplace_back(node, attribute);
      }
    }
    for (const pugi::xml_attribute &attribute : node.attributes()) {
      if (has_claims_prefix(attribute.name())) {
        attributes.emplace_back(node, attribute);
      }
    }
    if (is_claim || has_claims_prefix(node.name())) {
      elements.push_back(node);
    }
    return true;
  }

  std::vector<std::pair<pugi::xml_node, pugi::xml_attribute>> attributes;
  std::vector<pugi::xml_node> elements;

 private:
  [[nodiscard]] bool has_claims_prefix(std::string_view name) const {
    const size_t colon = name.find(':');
    return colon != name.npos && colon > 0 && prefixes_.contains(name.substr(0, colon));
  }

  std::set<std::string, std::less<>> prefixes_;
};

// XMP that cannot be parsed is left out whole.
std::string remove_claims(const std::string &xmp) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(xmp.data(), xmp.size(), pugi::parse_full | pugi::parse_ws_pcdata);
  if (parsed.status == pugi::status_out_of_memory) {
    throw std::bad_alloc();
  }
  if (!parsed) {
    return "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"/>";
  }
  ClaimFinder finder;
  document.traverse(finder);
  for (auto &[node, attribute] : finder.attributes) {
    node.remove_attribute(attribute);
  }
  for (auto element = finder.elements.rbegin(); element != finder.elements.rend(); ++element) {
    element->parent().remove_child(*element);
  }
  std::ostringstream text;
  text.exceptions(std::ios::badbit);
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return text.str();
}

}  // namespace

std::optional<Unclaimed> without_claims(const Object &metadata) {
  constexpr int64_t kLongest = int64_t{16} << 20;
  const std::vector<uint8_t> bytes = read_stream(metadata, true, kLongest).bytes;
  const std::string xmp(bytes.begin(), bytes.end());
  const bool is_archival = xmp.find(kArchival) != xmp.npos;
  const bool is_accessible = xmp.find(kAccessible) != xmp.npos;
  if (!is_archival && !is_accessible) {
    return std::nullopt;
  }
  const char *claim = !is_accessible ? "PDF/A" : is_archival ? "PDF/A and PDF/UA" : "PDF/UA";
  return Unclaimed{remove_claims(xmp),
                   join("its claim to be ", claim, " was removed, since the new file may not conform")};
}

}  // namespace gpuimg::pdf

#include "io/pdf/module/encodings.hpp"

#include <charconv>
#include <unordered_map>

#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

constexpr size_t kCodes = 256;
constexpr char16_t kDelete = 0x7F;
constexpr Spelling kSomeCharacter = {PdfGlyph::kUnknown};

// The names of glyphs other than ASCII's letters, and their characters in the same order.
constexpr std::string_view kNames =
    "space exclam quotedbl numbersign dollar percent ampersand quotesingle parenleft parenright asterisk "
    "plus comma hyphen period slash zero one two three four five six seven eight nine colon semicolon "
    "less equal greater question at bracketleft backslash bracketright asciicircum underscore grave "
    "braceleft bar braceright asciitilde exclamdown cent sterling currency yen brokenbar section "
    "copyright ordfeminine guillemotleft logicalnot registered degree plusminus twosuperior threesuperior "
    "mu paragraph periodcentered onesuperior ordmasculine guillemotright onequarter onehalf threequarters "
    "questiondown Agrave Aacute Acircumflex Atilde Adieresis Aring AE Ccedilla Egrave Eacute Ecircumflex "
    "Edieresis Igrave Iacute Icircumflex Idieresis Eth Ntilde Ograve Oacute Ocircumflex Otilde Odieresis "
    "multiply Oslash Ugrave Uacute Ucircumflex Udieresis Yacute Thorn germandbls agrave aacute "
    "acircumflex atilde adieresis aring ae ccedilla egrave eacute ecircumflex edieresis igrave iacute "
    "icircumflex idieresis eth ntilde ograve oacute ocircumflex otilde odieresis divide oslash ugrave "
    "uacute ucircumflex udieresis yacute thorn ydieresis OE oe Scaron scaron Ydieresis Zcaron zcaron "
    "Lslash lslash dotlessi florin endash emdash quoteleft quoteright quotesinglbase quotedblleft "
    "quotedblright quotedblbase dagger daggerdbl bullet ellipsis perthousand guilsinglleft guilsinglright "
    "Euro trademark minus ";
constexpr std::u16string_view kNamed =
    u" !\"#$%&'()*+,-./0123456789:;<=>?@[\\]^_`{|}~¡¢£¤¥¦§©ª«¬®°±²³µ"
    u"¶·¹º»¼½¾¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñò"
    u"óôõö÷øùúûüýþÿŒœŠšŸŽžŁłıƒ–—‘’‚“”„†‡•…‰‹›€™−";

// From code 128 on. Windows goes on as Latin-1. A question mark stands for what is not known here.
constexpr std::u16string_view kWindows = u"€•‚ƒ„…†‡ˆ‰Š‹Œ•Ž••‘’“”•–—˜™š›œ•žŸ";
constexpr std::u16string_view kMacintosh =
    u"ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü†°¢£§•¶ß®©™???ÆØ?±??¥µ?????ªº?æø"
    u"¿¡¬?ƒ??«»… ÀÃÕŒœ–—“”‘’÷?ÿŸ?¤‹›ﬁﬂ‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ?ÒÚÛÙı??????????";

Spelling spelling_of_name(std::string_view name) {
  static const auto known = [] {
    std::unordered_map<std::string_view, Spelling> spellings = {{"ff", {'f', 'f'}},
                                                                {"fi", {'f', 'i'}},
                                                                {"fl", {'f', 'l'}},
                                                                {"ffi", {'f', 'f', 'i'}},
                                                                {"ffl", {'f', 'f', 'l'}}};
    std::string_view names = kNames;
    for (const char16_t character : kNamed) {
      spellings[names.substr(0, names.find(' '))] = {character};
      names.remove_prefix(names.find(' ') + 1);
    }
    return spellings;
  }();
  if (name.size() == 1 && (name[0] | 0x20) >= 'a' && (name[0] | 0x20) <= 'z') {
    return {static_cast<char16_t>(name[0])};
  }
  const auto found = known.find(name);
  return found != known.end() ? found->second : Spelling();
}

void set_ascii(std::vector<Spelling> &spellings) {
  for (char16_t code = ' '; code < kDelete; ++code) {
    spellings[code] = {code};
  }
}

void set_standard(std::vector<Spelling> &spellings) {
  set_ascii(spellings);
  spellings['\''] = {u'’'};
  spellings['`'] = {u'‘'};
}

void set_named(std::u16string_view upper, std::vector<Spelling> &spellings) {
  constexpr char16_t kNoBreakSpace = 0xA0;
  constexpr char16_t kSoftHyphen = 0xAD;
  set_ascii(spellings);
  for (size_t code = kDelete + 1; code < kCodes; ++code) {
    const size_t place = code - kDelete - 1;
    const char16_t character = place < upper.size() ? upper[place] : static_cast<char16_t>(code);
    spellings[code] = character == kNoBreakSpace ? Spelling{' '}
                      : character == kSoftHyphen ? Spelling{'-'}
                      : character == u'ﬁ'        ? spelling_of_name("fi")
                      : character == u'ﬂ'        ? spelling_of_name("fl")
                      : character == '?'         ? kSomeCharacter
                                                 : Spelling{character};
  }
}

// The clear start of a Type 1 program names its encoding, or lists it as "dup 65 /A put".
void read_program(const Object &program, std::vector<Spelling> &spellings) {
  constexpr int64_t kLongestStart = 16 << 10;
  const std::vector<uint8_t> bytes = read_stream(program, true, kLongestStart).bytes;
  std::string_view text(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  text = text.substr(0, text.find("eexec"));
  Tokens tokens(text.substr(std::min(text.find("/Encoding"), text.size())));
  for (Token token = tokens.next(); token.kind != Token::Kind::end && token.text != "def";
       token = tokens.next()) {
    if (token.text == "StandardEncoding") {
      set_standard(spellings);
    } else if (token.text == "dup") {
      const std::string_view digits = tokens.next().text;
      const Token name = tokens.next();
      size_t code = kCodes;
      const char *end = digits.data() + digits.size();
      if (std::from_chars(digits.data(), end, code).ptr == end && code < kCodes &&
          name.kind == Token::Kind::name) {
        spellings[code] = spelling_of_name(name.text.substr(1));
      }
    }
  }
}

}  // namespace

std::vector<Spelling> read_encoding(const Object &font, bool is_standard, bool opens_program) {
  std::vector<Spelling> spellings(kCodes);
  const Object encoding = entry(font, "/Encoding");
  const Object descriptor = entry(font, "/FontDescriptor");
  const std::string base = name_of(encoding) + name_of(entry(encoding, "/BaseEncoding"));
  if (base == "/WinAnsiEncoding" || base == "/MacRomanEncoding") {
    set_named(base == "/WinAnsiEncoding" ? kWindows : kMacintosh, spellings);
  } else if (Object program = entry(descriptor, "/FontFile"); base.empty() && program.isStream()) {
    if (opens_program) {
      read_program(program, spellings);
    }
  } else if (base.empty() && is_standard && entry(descriptor, "/FontFile3").isNull()) {
    set_standard(spellings);
  }
  int64_t code = 0;
  for (const Object &difference : items(entry(encoding, "/Differences"))) {
    if (const std::string name = name_of(difference); name.empty()) {
      code = integer_of(difference, code);
    } else if (code >= 0 && code < int64_t{kCodes}) {
      spellings[code++] = spelling_of_name(std::string_view(name).substr(1));
    }
  }
  return spellings;
}

}  // namespace gpuimg::pdf

#include "ocr/output/languages.hpp"

namespace gpuimg {
namespace {

// Tesseract's name up to any underscore, the tag, and the name in PAGE XML.
constexpr std::string_view kLanguages =
    ",afr af Afrikaans,amh am Amharic,ara ar Arabic,aze az Azerbaijani,bel be Belarusian,ben bn Bengali,"
    "bod bo Tibetan,bos bs Bosnian,bul bg Bulgarian,cat ca Catalan,ces cs Czech,chi zh Chinese,"
    "cym cy Welsh,dan da Danish,deu de German,ell el Greek,eng en English,epo eo Esperanto,"
    "est et Estonian,eus eu Basque,fas fa Persian,fin fi Finnish,fra fr French,frk de German,"
    "gle ga Irish,glg gl Galician,grc grc Greek,guj gu Gujarati,heb he Hebrew,hin hi Hindi,"
    "hrv hr Croatian,hun hu Hungarian,hye hy Armenian,ind id Indonesian,isl is Icelandic,ita it Italian,"
    "jpn ja Japanese,kan kn Kannada,kat ka Georgian,kaz kk Kazakh,khm km Khmer,kor ko Korean,lao lo Lao,"
    "lat la Latin,lav lv Latvian,lit lt Lithuanian,mal ml Malayalam,mar mr Marathi,mkd mk Macedonian,"
    "mlt mt Maltese,mon mn Mongolian,msa ms Malay,mya my Burmese,nep ne Nepali,nld nl Dutch,"
    "nor no Norwegian,pan pa Punjabi,pol pl Polish,por pt Portuguese,ron ro Romanian,rus ru Russian,"
    "san sa Sanskrit,sin si Sinhala,slk sk Slovak,slv sl Slovene,spa es Spanish,sqi sq Albanian,"
    "srp sr Serbian,swa sw Swahili,swe sv Swedish,tam ta Tamil,tel te Telugu,tha th Thai,tur tr Turkish,"
    "ukr uk Ukrainian,urd ur Urdu,uzb uz Uzbek,vie vi Vietnamese,yid yi Yiddish,";

}  // namespace

std::string first_language(const std::string &languages) {
  return languages.substr(0, languages.find('+'));
}

LanguageNames names_of(std::string_view language) {
  const std::string key = ',' + std::string(language.substr(0, language.find('_'))) + ' ';
  const size_t place = kLanguages.find(key);
  if (place == std::string_view::npos) {
    return {};
  }
  const std::string_view rest = kLanguages.substr(place + key.size());
  const size_t space = rest.find(' ');
  return {rest.substr(0, space), rest.substr(space + 1, rest.find(',') - space - 1)};
}

}  // namespace gpuimg

#include "traineddata/language_names.hpp"

#include <map>
#include <sstream>

#include "core/header_text.hpp"
#include "core/nearest_word.hpp"

namespace gpuimg::traineddata {
namespace {

// Each language has Tesseract's name, and then the other names that people try.
constexpr const char *kLanguages =
    "afr,af,afrikaans amh,am,amharic ara,ar,arabic asm,as,assamese aze,az,azerbaijani aze_cyrl "
    "bel,be,belarusian ben,bn,bengali bod,bo,tibetan bos,bs,bosnian bre,br,breton bul,bg,bulgarian "
    "cat,ca,catalan ceb,cebuano ces,cs,czech,cze chi_sim,zh,chinese,chi,zho chi_sim_vert "
    "chi_tra,zh_tw,zh_hk,zh_hant chi_tra_vert chr,cherokee cos,co,corsican cym,cy,welsh dan,da,danish "
    "deu,de,german,ger div,dv,dhivehi dzo,dz,dzongkha ell,el,greek,gre eng,en,english enm epo,eo,esperanto "
    "est,et,estonian eus,eu,basque fao,fo,faroese fas,fa,persian,per,farsi fil,tl,filipino,tagalog,tgl "
    "fin,fi,finnish fra,fr,french,fre frk,fraktur frm fry,fy,frisian gla,gd,gaelic gle,ga,irish "
    "glg,gl,galician grc guj,gu,gujarati hat,ht,haitian heb,he,hebrew hin,hi,hindi hrv,hr,croatian "
    "hun,hu,hungarian hye,hy,armenian iku,iu,inuktitut ind,id,indonesian isl,is,icelandic ita,it,italian "
    "ita_old jav,jv,javanese jpn,ja,japanese,jp jpn_vert kan,kn,kannada kat,ka,georgian kat_old "
    "kaz,kk,kazakh khm,km,khmer kir,ky,kyrgyz kmr,ku,kurdish kor,ko,korean kor_vert lao,lo lat,la,latin "
    "lav,lv,latvian lit,lt,lithuanian ltz,lb,luxembourgish mal,ml,malayalam mar,mr,marathi "
    "mkd,mk,macedonian mlt,mt,maltese mon,mn,mongolian mri,mi,maori msa,ms,malay mya,my,burmese "
    "nep,ne,nepali nld,nl,dutch,dut nor,no,norwegian,nb,nn oci,oc,occitan ori,or,odia osd pan,pa,punjabi "
    "pol,pl,polish por,pt,portuguese pus,ps,pashto que,qu,quechua ron,ro,romanian,rum rus,ru,russian "
    "san,sa,sanskrit sin,si,sinhala slk,sk,slovak slv,sl,slovenian snd,sd,sindhi spa,es,spanish spa_old "
    "sqi,sq,albanian srp,sr,serbian srp_latn sun,su,sundanese swa,sw,swahili swe,sv,swedish syr,syriac "
    "tam,ta,tamil tat,tt,tatar tel,te,telugu tgk,tg,tajik tha,th,thai tir,ti,tigrinya ton,to,tongan "
    "tur,tr,turkish uig,ug,uyghur ukr,uk,ukrainian urd,ur,urdu uzb,uz,uzbek uzb_cyrl vie,vi,vietnamese "
    "yid,yi,yiddish yor,yo,yoruba ";

std::map<std::string, std::string> names_by_alias() {
  std::map<std::string, std::string> names;
  std::istringstream languages(kLanguages);
  for (std::string language; languages >> language;) {
    std::istringstream aliases(language);
    for (std::string alias; std::getline(aliases, alias, ',');) {
      names[alias] = language.substr(0, language.find(','));
    }
  }
  return names;
}

}  // namespace

// Three letters are within one error of too many names.
std::string published_name(const std::string &language) {
  constexpr size_t kShortestGuessed = 5;
  const std::map<std::string, std::string> names = names_by_alias();
  std::string typed = lower_case(language);
  std::replace(typed.begin(), typed.end(), '-', '_');
  std::vector<std::string> aliases;
  aliases.reserve(names.size());
  for (const auto &entry : names) {
    aliases.push_back(entry.first);
  }
  for (const std::string &alias : {typed, typed.substr(0, typed.find('_') == 2 ? 2 : 0),
                                   typed.size() >= kShortestGuessed ? nearest_word(typed, aliases) : ""}) {
    if (const auto found = names.find(alias); found != names.end()) {
      return found->second;
    }
  }
  return {};
}

}  // namespace gpuimg::traineddata

target_sources(gpuimg PRIVATE
  alphabet.cpp
  language.cpp
  lexicon.cpp
  network_import.cpp
  page_text.cpp
  search.cpp
  strip.cpp)

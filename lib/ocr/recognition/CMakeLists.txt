target_sources(gpuimg_ocr PRIVATE
  alphabet.cpp
  language.cpp
  lexicon.cpp
  logical_order.cpp
  lone_letters.cpp
  network_import.cpp
  page_text.cpp
  search.cpp
  strip.cpp
  tuned_network.cpp
  user_words.cpp
  word_choice.cpp)

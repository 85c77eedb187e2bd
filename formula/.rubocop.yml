# Where Homebrew's style differs from RuboCop's defaults.
AllCops:
  NewCops: enable
  SuggestExtensions: false
Layout/EndAlignment:
  EnforcedStyleAlignWith: variable
Layout/LineLength:
  Max: 118
Layout/SpaceAroundOperators:
  Enabled: false
Metrics/ClassLength:
  Enabled: false
Naming/HeredocDelimiterNaming:
  Enabled: false
Style/StringLiterals:
  EnforcedStyle: double_quotes
Style/SymbolArray:
  EnforcedStyle: brackets

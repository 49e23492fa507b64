# Two thirds of these pairs are parliamentary, and users' text is not: hence the weights.
defaults: [base, _self_]

vocabulary_size: 12000
train:
  tatoeba: {path: "${data.root}/tatoeba", weight: 1}
  europarl: {path: "${data.root}/europarl", weight: 0.33}
  hansard: {path: "${data.root}/hansard", weight: 0.25}
  canada_laws: {path: "${data.root}/canada_laws", weight: 0.25}
  books: {path: "${data.root}/books", weight: 0.6}
  opensubtitles: {path: "${data.root}/opensubtitles", weight: 0.7}
  science_abstracts: {path: "${data.root}/science_abstracts", weight: 0.6}
  wmt_biomedical: {path: "${data.root}/wmt_biomedical", weight: 0.4}
  wikipedia_biomedical: {path: "${data.root}/wikipedia_biomedical", weight: 0.8}
  python_docs: {path: "${data.root}/python_docs", weight: 0.4}
  wmt_news: {path: "${data.root}/wmt_news", weight: 3}
  diabla: {path: "${data.root}/diabla", weight: 2}
  mt_geneval: {path: "${data.root}/mt_geneval", weight: 3}
  gnome_help: {path: "${data.root}/gnome_help", weight: 1}
  cocoa_mt: {path: "${data.root}/cocoa_mt", weight: 2}
  ud_pud: {path: "${data.root}/ud_pud", weight: 3}
validation:
  tatoeba: {path: "${data.root}/tatoeba", split: validation}

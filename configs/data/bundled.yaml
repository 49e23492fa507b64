# Two thirds of these pairs are parliamentary, and users' text is not: hence the weights.
defaults: [base, _self_]

vocabulary_size: 24000
same_digits: true
train:
  tatoeba: {path: "${data.root}/tatoeba", weight: 1}
  europarl: {path: "${data.root}/europarl", weight: 0.5}
  hansard: {path: "${data.root}/hansard", weight: 0.4}
  canada_laws: {path: "${data.root}/canada_laws", weight: 0.25}
  books: {path: "${data.root}/books", weight: 0.8}
  opensubtitles: {path: "${data.root}/opensubtitles", weight: 0.9}
  science_abstracts: {path: "${data.root}/science_abstracts", weight: 0.8}
  wmt_biomedical: {path: "${data.root}/wmt_biomedical", weight: 0.6}
  wikipedia_biomedical: {path: "${data.root}/wikipedia_biomedical", weight: 1}
  python_docs: {path: "${data.root}/python_docs", weight: 0.6}
  wmt_news: {path: "${data.root}/wmt_news", weight: 1.5}
  diabla: {path: "${data.root}/diabla", weight: 1}
  mt_geneval: {path: "${data.root}/mt_geneval", weight: 1.5}
  gnome_help: {path: "${data.root}/gnome_help", weight: 1}
  cocoa_mt: {path: "${data.root}/cocoa_mt", weight: 1}
  ud_pud: {path: "${data.root}/ud_pud", weight: 1.5}
validation:
  tatoeba: {path: "${data.root}/tatoeba", split: validation}

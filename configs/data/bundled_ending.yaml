defaults: [bundled, _self_]

train:
  europarl: {weight: 0.14}
  hansard: {weight: 0.08}
  canada_laws: {weight: 0.03}
  books: {weight: 0.2}
  opensubtitles: {weight: 0.25}
  science_abstracts: {weight: 0.25}
  wmt_biomedical: {weight: 0.15}
  wikipedia_biomedical: {weight: 0.5}
  python_docs: {weight: 0.2}
  gnome_help: {weight: 0.5}

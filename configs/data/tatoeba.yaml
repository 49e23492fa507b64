defaults: [base, _self_]

train:
  tatoeba: {path: sentence-transformers/parallel-sentences-tatoeba, config: en-fr}

defaults: [base, _self_]

vocabulary_size: 8000
train:
  tatoeba: {path: sentence-transformers/parallel-sentences-tatoeba, config: en-fr}

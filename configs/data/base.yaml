source_language: en
target_language: fr
root: data/corpora     # where a recipe's local corpora lie

corpus: null           # your own file, folder or Hub name; it replaces the recipe's corpora
target_corpus: null    # the translations, if `corpus` has one sentence a line
config: null           # its config on the Hub, such as en-fr
columns: null          # its source and target columns, by name or number, such as [1, 2]
encoding: utf-8
# A recipe names its corpora in `train`, `validation` and `test`; `test` is only kept out of training.
# Each has a `path`, and may have `target_path`, `config`, `split`, `columns` and `weight`.

validation_pairs: 1000 # at most; held out from training if there is no validation set
vocabulary_size: 8000
max_pieces: 128        # a pair with a longer side is dropped
max_ratio: 2.0         # and so is one with a side this many times the other
same_digits: false     # true also drops a pair whose sides have different digits
augment: true          # teach single words, fragments, odd casing and the stand-ins for kept spans

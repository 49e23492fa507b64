import io
import json
import shutil
from types import SimpleNamespace

import pytest
import sentencepiece
import torch
import transformers

from translator.resources import SAMPLE_DATA
from translator.text.lines import read_lines
from translator.text.tokenizer import END, PAD
from translator.training.data.loader import collate


def marian_tokenizer(folder, sources, targets, codes=()):
    """As on the Hub: a SentencePiece model for each side, and one list of ids for both."""
    pieces = {}
    for name, lines in {"source.spm": sources, "target.spm": targets}.items():
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            vocab_size=150,
            hard_vocab_limit=False,
            character_coverage=1.0,
            minloglevel=2,
        )
        (folder / name).write_bytes(model.getvalue())
        processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        pieces |= dict.fromkeys(processor.id_to_piece(list(range(3, processor.vocab_size()))))
    ids = {piece: i for i, piece in enumerate(["</s>", "<unk>", *pieces, *codes, "<pad>"])}
    (folder / "vocab.json").write_text(json.dumps(ids))
    files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    return transformers.MarianTokenizer(*files, source_lang="en", target_lang="fr")


@pytest.fixture(scope="session")
def make_marian(tmp_path_factory):
    def make(steps=0, codes=(), **settings):
        folder = tmp_path_factory.mktemp("marian")
        pairs = [line.split("\t") for line in read_lines(SAMPLE_DATA / "train.tsv")][1:]
        tokenizer = marian_tokenizer(folder, *zip(*pairs, strict=True), codes)
        pad = tokenizer.pad_token_id
        sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 96}
        config = {f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in sizes.items()}
        config |= {"activation_function": "swish", "scale_embedding": True, "dropout": 0.0}
        config |= {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
        config |= {"vocab_size": pad + 1, "d_model": 48, "init_std": 0.1} | settings
        torch.manual_seed(0)
        model = transformers.MarianMTModel(transformers.MarianConfig(**config))
        model.final_logits_bias.normal_(std=0.5)
        optimiser = torch.optim.Adam(model.parameters(), 4e-3)
        for _ in range(steps):
            sources, targets = zip(
                *(pairs[i] for i in torch.randint(len(pairs), [32])), strict=True
            )
            batch = tokenizer(
                list(sources), text_target=list(targets), padding=True, return_tensors="pt"
            )
            batch["labels"][batch["labels"] == pad] = -100
            model(**batch).loss.backward()
            optimiser.step()
            optimiser.zero_grad()
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return SimpleNamespace(path=folder, model=model.eval(), tokenizer=tokenizer)

    return make


@pytest.fixture(scope="session")
def marian(make_marian):
    return make_marian(steps=300)


@pytest.fixture
def marian_bin(marian, tmp_path):
    folder = shutil.copytree(marian.path, tmp_path / "bin")
    (folder / "model.safetensors").unlink()
    torch.save(marian.model.state_dict(), folder / "pytorch_model.bin")
    return folder


@pytest.fixture(scope="session")
def same_logits():
    """Checks our fp32 model and tokenizer against those of `transformers`, on a padded batch."""

    def check(ours, model, tokenizer, sources, targets, prefix=""):
        batch = tokenizer([prefix + s for s in sources], padding=True, return_tensors="pt")
        labels = tokenizer(text_target=targets, padding=True, return_tensors="pt")
        theirs = model(**batch, labels=labels.input_ids).logits
        encoded = map(ours.tokenizer.encode_pair, sources, targets)
        source, target, _ = collate(list(encoded))
        logits = ours.model.logits(ours.model(source, source != PAD, target[:, :-1]).states)
        rows = [tokenizer.pad_token_id, tokenizer.unk_token_id] * 2
        rows[END] = tokenizer.eos_token_id
        rows += [i for i in range(len(ours.tokenizer) - 1) if i not in rows]
        real = labels.attention_mask.bool()
        assert torch.tensor(rows)[source].tolist() == batch.input_ids.tolist()
        torch.testing.assert_close(logits[real], theirs[real][:, rows], atol=2e-4, rtol=1e-4)

    return check

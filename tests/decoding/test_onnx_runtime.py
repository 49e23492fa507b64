import numpy as np
import onnx
import pytest

from translator import Translator
from translator.decoding.batching import pad
from translator.decoding.loading import load_runtime
from translator.folder import ModelFolder
from translator.resources import BUNDLED_MODEL
from translator.text.tokenizer import PAD


def test_int8_scores_and_attention_follow_torch(sentences):
    folder = ModelFolder(BUNDLED_MODEL)
    encode = folder.tokenizer().encode
    sources = [encode(s) for s in sentences]
    targets = [encode(t.text) for t in Translator.load(raw=True).translate(sentences)]
    runtimes = (load_runtime(folder, name, "cpu", None, False) for name in ("onnx", "torch"))
    ours, exact = (runtime.score(sources, targets) for runtime in runtimes)
    real = pad(targets) != PAD
    assert np.abs(ours.log_probabilities - exact.log_probabilities)[real].mean() < 0.06
    gaps = np.abs(ours.cross_attention - exact.cross_attention).sum(axis=-1).mean(axis=(1, 2))
    assert gaps[real].mean() < 0.08


def test_int8_search_scores_equal_its_own_rescoring(sentences):
    raw = Translator.load(raw=True)
    encode = raw.folder.tokenizer().encode
    runtime = load_runtime(raw.folder, "onnx", "cpu", 1, False)
    for translation in raw.translate(sentences[:5]):
        scored = runtime.score([encode(translation.source)], [encode(translation.text)])
        assert translation.score == pytest.approx(scored.log_probabilities.mean(), abs=0.02)


@pytest.mark.parametrize("beam", [1, 4])
def test_neighbours_and_batch_size_change_nothing(bundled, sentences, beam):
    alone = [bundled.translate(sentence, beam=beam) for sentence in sentences]
    for batch_size, threads in [(3, 2), (100, 1)]:
        translator = Translator.load(batch_size=batch_size, threads=threads)
        together = translator.translate(sentences, beam=beam)
        assert [t.text for t in together] == [t.text for t in alone]
        assert [t.score for t in together] == pytest.approx([t.score for t in alone], abs=1e-5)


def test_the_shortlist_is_short_and_lets_names_through(bundled):
    tokenizer, shortlist = bundled.folder.tokenizer(), bundled.folder.shortlist()
    source = tokenizer.encode("Mr Kowalczyk met Xiaoming in Ouagadougou.")
    assert set(source) < set(shortlist.pieces_for(source))
    assert len(set(shortlist.pieces_for(source))) < len(tokenizer) / 5
    assert "Kowalczyk" in bundled.translate("Mr Kowalczyk is here.").text


def test_weights_cannot_saturate_a_processor_without_vnni():
    for name in ("encode", "step", "score"):
        tensors = onnx.load(BUNDLED_MODEL / f"{name}.onnx").graph.initializer
        weights = [onnx.numpy_helper.to_array(t) for t in tensors if t.data_type == t.INT8]
        assert 0 < 2 * 255 * max(np.abs(w.astype(int)).max() for w in weights) < 2**15

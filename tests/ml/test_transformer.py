"""Encoders that are not shaped like the bundled one."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch
from tiny import embedded, overfit, pipeline
from transformers import AutoConfig, AutoModel, XLMRobertaConfig


@pytest.mark.parametrize("int8", [False, True])
@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_a_short_window_cuts_nothing_off(kind, int8, tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "short")
    settings = AutoConfig.from_pretrained(folder).to_dict()
    del settings["model_type"]
    config = AutoConfig.for_model(kind, **settings | {"max_position_embeddings": 16})
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    nlp = overfit(pipeline("Plain", embedded(str(folder)) | {"int8": int8}), steps=10)

    def scores(last_word):
        docs = [nlp.make_doc(text) for text in ("food", f"{'the food and ' * 20}staff {last_word}")]
        for doc in docs:
            doc.spans["aspects"] = [doc[-2:]]
        return [doc._.aspect_polarities[0].scores["positive"] for doc in nlp.pipe(docs)]

    (short, kind_staff), (again, poor_staff) = scores("kind"), scores("poor")
    assert short == again and abs(kind_staff - poor_staff) > 0.001


@pytest.mark.skipif(bool(find_spec("sentencepiece")), reason="It is installed.")
def test_a_missing_sentencepiece_is_named(tmp_path):
    XLMRobertaConfig().save_pretrained(tmp_path)
    Path(tmp_path, "sentencepiece.bpe.model").write_bytes(b"\n\x0e\n\x05<unk>")
    with pytest.raises(ValueError, match="pip install sentencepiece"):
        overfit(pipeline("Plain", embedded(str(tmp_path))))

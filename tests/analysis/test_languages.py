import pytest

import spacy_absa
from spacy_absa.analysis import fingerprint, run
from spacy_absa.analysis.fingerprint import is_multilingual
from spacy_absa.analysis.schema import is_flagged
from spacy_absa.cli.terminal import with_flags
from spacy_absa.text.language import language_of

GERMAN = "Das Essen war gut und der Wein ist nicht teuer."
MIXED = [GERMAN, *["The bed was awful."] * 20, ""]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "de"),
        ("La comida es muy buena pero el servicio es lento.", "es"),
        ("Очень вкусная еда.", "ru"),
        ("食べ物は美味しかった", "ja"),
        ("Nice. 房间很干净，服务也很好，下次还会再来。", "zh"),
        ("Ｇｒｅａｔ ｆｏｏｄ ｈｅｒｅ", None),
        ("The chili con carne and the crème de la crème were good.", None),
        (f"(Translated by Google) The food was good. (Original) {GERMAN}", None),
        *((short, None) for short in ("yum 👍", "gud", "5/5", "stale pizza", "yum falafel", "")),
    ],
)
def test_only_a_text_that_is_clearly_not_english_has_a_language(text, language):
    assert language_of(text) == language


def test_an_english_model_flags_and_counts_even_one_such_row():
    notes = []
    results = spacy_absa.analyze(MIXED, say=notes.append)
    assert [record["row"] for record in results if is_flagged(record)] == [1]
    assert "1 of 21 texts do not look like English (de 1)" in notes[0]
    assert "--model multilingual reads" in with_flags(notes[0])
    table = results.to_polars().unique("row", maintain_order=True)
    assert table["language"].to_list() == ["de", *[None] * 21]
    assert table.row(0, named=True)["polarity"] is table.row(0, named=True)["overall"] is None
    first = next(iter(results))
    assert (first["aspects"], first["statements"], first["overall"]) == ([], [], None)


def test_a_multilingual_model_records_the_language_and_flags_nothing(monkeypatch):
    monkeypatch.setattr(run, "is_multilingual", lambda model: True)
    notes = []
    first, second = spacy_absa.analyze(MIXED[:2], say=notes.append)
    assert first["language"] == "de" and not is_flagged(first) and not notes
    assert not {"language", "multilingual"} & set(second)


@pytest.mark.parametrize(
    ("language", "name", "expected"),
    [
        ("en", "default", False),
        ("xx", "default", False),
        ("en", "multilingual", True),
        ("de", "default", True),
        ("xx", None, True),
        ("en", None, False),
    ],
)
def test_a_pipeline_s_config_says_whether_it_is_multilingual(
    bundled, tmp_path, language, name, expected
):
    config = bundled.config.copy()
    config["nlp"]["lang"] = language
    model = config["components"]["aspect_sentiment"]["model"]
    model.update({"name": name} if name else {"@architectures": "spacy_absa.SPM.v1"})
    config.to_disk(tmp_path / "config.cfg")
    assert is_multilingual(str(tmp_path)) == expected


def test_a_model_by_name_is_known_by_its_own_weights_unless_a_folder_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fingerprint, "_BUNDLED", tmp_path)
    names = ("default", "accurate", "multilingual")
    for file in ("model.msgpack", "accurate.safetensors", "multilingual.safetensors"):
        (tmp_path / file).write_text("old")
    before = list(map(fingerprint.model_digest, names))
    assert len(set(before)) == 3 and list(map(is_multilingual, names)) == [False, False, True]
    (tmp_path / "accurate.safetensors").write_text("newer")
    assert [fingerprint.model_digest(name) in before for name in names] == [True, False, True]
    (tmp_path / "default.safetensors").write_text("an update")
    assert fingerprint.model_digest("default") not in before
    (tmp_path / "multilingual").mkdir()
    (tmp_path / "multilingual/config.cfg").write_text('[nlp]\nlang = "en"')
    assert fingerprint.model_digest("multilingual") not in before
    assert not is_multilingual("multilingual")

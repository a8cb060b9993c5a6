import pytest
from table_samples import column, opened

WESTERN = "The crème brûlée was lovely, but it’s £9."
WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, WESTERN) for name in ["utf-8", "utf-8-sig", "cp1252", "mac-roman", *WIDE]),
        *((name, "Plain words") for name in ["ascii", *WIDE]),
        ("cp1250", "Jedzenie było świetne, ale obsługa bardzo wolna."),
        ("cp1251", "Очень вкусная еда, но обслуживание медленное."),
        ("cp932", "食べ物は美味しかったですが、サービスが遅かった。"),
        ("gb18030", "食物很好吃，但是服务太慢了。"),
    ],
)
def test_an_encoding_is_found_and_a_code_page_is_named(save, encoding, text):
    path = save(f"id\ttext\n1\t{text}\n".encode(encoding))
    assert column(path, "text") == [text]
    assert bool(opened(path).notes) != encoding.startswith(("utf", "ascii"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_the_sample_may_cut_a_character_anywhere(save, encoding):
    texts = [text for n in range(200) for text in ("Good " * (n * 3 + 1), "👍 café" * 30)]
    assert column(save("\n".join(["text", *texts]).encode(encoding)), "text") == texts


def test_a_named_encoding_mends_the_guess_for_damaged_utf8(save):
    path = save("id,text\n1,Nice café\n".encode() + b"2,Bad \xff byte\n")
    assert "`encoding` names another" in opened(path).notes[0]
    good, bad = opened(path, encoding="utf-8").rows()
    assert (good.values["text"], good.problem) == ("Nice café", None)
    assert bad.values["text"] == "Bad \ufffd byte" and "not valid text" in bad.problem

"""Times one system in a process of its own, for speed_peers.py.

Usage: python speed_systems.py SYSTEM JOB.json RESULT.json

SetFit runs in an environment without our package, so each system imports what it needs.
"""

import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

Job = dict[str, Any]
# Finishes every text, and returns what it counted on the way.
Predict = Callable[[list[str]], dict[str, float]]

BASELINE_BATCH = 16


def load_ours(job: Job) -> Predict:
    from spacy_absa.ml.onnx_encoder import OnnxEncoder
    from spacy_absa.pipeline.loading import load_pipeline

    nlp, encode = load_pipeline(), OnnxEncoder.__call__
    pieces: list[int] = []

    def counted(encoder: OnnxEncoder, passages: Any) -> Any:
        pieces.append(sum(map(len, passages)))
        return encode(encoder, passages)

    def predict(texts: list[str]) -> dict[str, float]:
        pieces.clear()
        aspects = sum(len(doc.spans["aspects"]) for doc in nlp.pipe(texts))
        return {"aspects": aspects, "pieces": sum(pieces)}

    OnnxEncoder.__call__ = counted  # type: ignore[assignment, method-assign]
    return predict


def load_baseline(job: Job) -> Predict:
    """A pass to tag each sentence, and one to classify each pair of a sentence and an aspect.

    Its heads are untrained, which costs no time. So it judges the aspects that ours found.
    """
    import spacy
    import torch
    from spacy.tokens import Span
    from transformers import AutoModel, AutoTokenizer

    from spacy_absa.pipeline.sentences import split

    nlp, tokenizer = spacy.blank("en"), AutoTokenizer.from_pretrained(job["baseline"])
    bert = AutoModel.from_pretrained(job["baseline"], dtype=torch.float32).eval()
    head = torch.nn.Linear(bert.config.hidden_size, 3)

    def passes(*columns: list[str]) -> Iterator[tuple[int, torch.Tensor]]:
        if not columns[0]:
            return
        inputs = tokenizer(*columns, truncation=True)
        order = sorted(range(len(columns[0])), key=lambda row: len(inputs["input_ids"][row]))
        for rows in spacy.util.minibatch(order, BASELINE_BATCH):
            batch = {key: [values[row] for row in rows] for key, values in inputs.items()}
            states = bert(**tokenizer.pad(batch, return_tensors="pt")).last_hidden_state
            yield from zip(rows, head(states).argmax(2), strict=True)

    @torch.inference_mode()
    def predict(texts: list[str]) -> dict[str, float]:
        docs = list(nlp.pipe(texts))
        sentences = [doc[start:end] for doc in docs for start, end in split(doc)]
        list(passes([sentence.text for sentence in sentences]))
        pairs = [
            (sentence.text, Span(sentence.doc, start, end))
            for sentence in sentences
            for start, end in job["found"][sentence.doc.text]["aspects"]
            if sentence.start <= start < sentence.end
        ]
        for row, labels in passes([text for text, _ in pairs], [span.text for _, span in pairs]):
            span = pairs[row][1]
            span.label_ = ("positive", "negative", "neutral")[labels[0]]
            span.doc.spans.setdefault("aspects", []).append(span)
        return {"aspects": len(pairs)}

    return predict


def load_setfit(job: Job) -> Predict:
    """It is given sentences: on whole reviews it would read the review again for every noun."""
    from setfit import AbsaModel

    folder = job["setfit"]["folder"]
    model = AbsaModel.from_pretrained(f"{folder}-aspect", f"{folder}-polarity", device="cpu")

    def predict(texts: list[str]) -> dict[str, float]:
        sentences = [sentence for text in texts for sentence in job["found"][text]["sentences"]]
        return {"aspects": sum(map(len, model.predict(sentences)))}

    return predict


def train_setfit(job: Job) -> Job:
    from few_shot_setfit import fit

    folder = Path(job["setfit"]["folder"])
    fit(job["setfit"], folder).save_pretrained(folder)
    return {}


def prepare(job: Job) -> Job:
    """Download the baseline, and give our sentences and aspects of the texts that all get."""
    from transformers import AutoModel, AutoTokenizer

    from spacy_absa.pipeline.loading import load_pipeline
    from spacy_absa.pipeline.sentences import split

    AutoModel.from_pretrained(job["baseline"])
    AutoTokenizer.from_pretrained(job["baseline"])
    return {
        doc.text: {
            "sentences": [doc[start:end].text for start, end in split(doc)],
            "aspects": [(span.start, span.end) for span in doc.spans["aspects"]],
        }
        for doc in load_pipeline().pipe([*job["runs"]["sample"], *job["typical"]])
    }


def measure(load: Callable[[Job], Predict], job: Job) -> Job:
    predict = load(job)
    predict(job["typical"][:1])
    start_up = time.time() - job["launched"]

    def run(texts: list[str]) -> dict[str, float]:
        started = time.perf_counter()
        counts = predict(texts)
        return {"seconds": time.perf_counter() - started, "megabytes": peak_megabytes(), **counts}

    import torch

    return {
        "start_up": start_up,
        "threads": torch.get_num_threads(),
        "latency": median(run([text])["seconds"] for text in job["typical"]),
        "runs": {name: run(texts) for name, texts in job["runs"].items()},
    }


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main(name: str, job_file: str, result_file: str) -> None:
    job = json.loads(Path(job_file).read_text())
    systems = {"ours": load_ours, "baseline": load_baseline, "setfit": load_setfit}
    chores = {"prepare": prepare, "train-setfit": train_setfit}
    result = measure(systems[name], job) if name in systems else chores[name](job)
    Path(result_file).write_text(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])

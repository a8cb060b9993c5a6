"""Serve the pipe over HTTP: POST {"text": "..."} to http://127.0.0.1:8000/statements."""

import os
from threading import Lock
from typing import Annotated, Any

import spacy
import uvicorn
from fastapi import Body, FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

nlp = spacy.blank("en")
nlp.add_pipe("aspect_sentiment")
in_use = Lock()
app = FastAPI()
app.add_middleware(RequestBodyLimitMiddleware, max_body_size=64_000)
# spaCy's tokenizer takes quadratic time on a long run of signs, so those are refused too.
Text = Annotated[str, Body(embed=True, max_length=10_000, pattern=r"^\s*(\S{1,300}(\s+|$))*$")]


@app.post("/statements")
def statements(text: Text) -> dict[str, Any]:
    # The zone forgets the request's words, which would otherwise fill the vocabulary.
    with in_use, nlp.memory_zone():
        doc = nlp(text)
        found = [statement.to_dict() for statement in doc._.statements]
        return {"overall": doc._.overall_polarity, "statements": found}


if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=int(os.environ.get("PORT", 8000)))

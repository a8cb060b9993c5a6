"""Print the statements of the first reviews in a CSV file that has a `review` column."""

import csv
import sys
from itertools import islice

import spacy

nlp = spacy.blank("en")
nlp.add_pipe("aspect_sentiment")

with open(sys.argv[1], encoding="utf-8", newline="") as file:
    reviews = [row["review"] for row in islice(csv.DictReader(file), 5)]

for doc in nlp.pipe(reviews):
    print(doc.text)
    for statement in doc._.statements:
        print(f"  {statement.polarity:<10}{statement.topic or '':<24}{statement.span}")
    print()

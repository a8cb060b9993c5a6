title: "Aspect-based sentiment analysis"
description: >-
  Trains an aspect model: `spacy project run train . --vars.model spm --vars.corpus rest14`.
  docs/training.md lists the models and the corpora.

vars:
  model: "spm"
  corpus: "starter"
  seed: 0
  seeds: 1
  gpu_id: -1
  version: "0.1.0"
  runs: "*"
  code: "scripts/functions.py"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  train: ["fetch", "convert", "fit", "evaluate"]
  reproduce: ["grid", "tables"]
  bundle: ["warm-up", "distil", "student", "refine", "score"]
  accurate: ["teacher", "score-accurate"]
  multilingual: ["train-multilingual", "score-multilingual"]
  sentrl: ["train-sentrl", "score-sentrl"]

commands:
  - name: "fetch"
    help: "Download and check the corpus, and get the stock pipeline or reviews that the model needs."
    script:
      - "python -m scripts.corpora fetch ${vars.corpus}"
      - "python -m scripts.stock_pipeline --for-model ${vars.model}"
      - "python -m scripts.starred ${vars.model}"
    no_skip: true

  - name: "convert"
    help: "Split the corpus and write it as DocBins."
    script:
      - "python -m scripts.corpora convert ${vars.corpus} corpus/${vars.corpus}"
    outputs:
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
      - "corpus/${vars.corpus}/test.spacy"
    no_skip: true

  - name: "fit"
    help: "Train the model, and keep the checkpoint that is best on the dev split."
    script:
      - "python -m scripts.configs ${vars.model} training/${vars.model}-${vars.corpus}/config.cfg"
      - >-
        python -m spacy train training/${vars.model}-${vars.corpus}/config.cfg
        --output training/${vars.model}-${vars.corpus}
        --paths.train corpus/${vars.corpus}/train.spacy
        --paths.dev corpus/${vars.corpus}/dev.spacy
        --system.seed ${vars.seed} --gpu-id ${vars.gpu_id} --code ${vars.code}
    deps:
      - "${vars.code}"
      - "configs/${vars.model}.cfg"
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
    outputs:
      - "training/${vars.model}-${vars.corpus}/model-best"

  - name: "evaluate"
    help: "Score the trained pipeline on the test split."
    script:
      - >-
        python -m spacy_absa evaluate
        training/${vars.model}-${vars.corpus}/model-best corpus/${vars.corpus}/test.spacy
        --output metrics/${vars.model}-${vars.corpus}.json --code ${vars.code}
    deps:
      - "training/${vars.model}-${vars.corpus}/model-best"
      - "corpus/${vars.corpus}/test.spacy"
    outputs:
      - "metrics/${vars.model}-${vars.corpus}.json"

  - name: "package"
    help: "Build an installable package of the trained pipeline."
    script:
      - >-
        python -m spacy package training/${vars.model}-${vars.corpus}/model-best packages
        --name absa --version ${vars.version} --build wheel --force --code ${vars.code}
    deps:
      - "training/${vars.model}-${vars.corpus}/model-best"

  - name: "compare"
    help: "Train the model as for the papers' tables, and print its score beside ours."
    script:
      - >-
        python -m scripts.reproduce --gpu-id ${vars.gpu_id} compare ${vars.model} ${vars.corpus}
        --seeds ${vars.seeds} --code ${vars.code}
    no_skip: true

  - name: "grid"
    help: "Train each run of the papers' tables that results/ lacks."
    script:
      - "python -m scripts.reproduce --gpu-id ${vars.gpu_id} run ${vars.runs}"
    no_skip: true

  - name: "tables"
    help: "Rebuild the papers' tables in docs/ from results/."
    script:
      - "python -m scripts.reproduce tables"
    no_skip: true

  - name: "warm-up"
    help: "Default model: train it on the model-labelled reviews."
    script:
      - "python -m scripts.bundle warm-up"
    no_skip: true

  - name: "distil"
    help: "Default model: have the accurate model label the reviews that it is least sure of."
    script:
      - "python -m scripts.bundle distil"
    no_skip: true

  - name: "student"
    help: "Default model: train it on those labels, and write it into the package."
    script:
      - "python -m scripts.bundle student"
    no_skip: true

  - name: "refine"
    help: "Default model: train its update, and write that into the package."
    script:
      - "python -m scripts.bundle refine"
      - "python -m scripts.bundle export"
      - "python -m scripts.bundle gists"
    no_skip: true

  - name: "score"
    help: "Default model: print its card's tables."
    script:
      - "python -m benchmarks.accuracy reviews people headings requests sentences aspects implied arts thresholds"
    no_skip: true

  - name: "teacher"
    help: "Accurate model: train it, and write it into the package."
    script:
      - "python -m scripts.bundle teacher"
      - "python -m scripts.bundle export --model accurate"
    no_skip: true

  - name: "score-accurate"
    help: "Accurate model: print its scores."
    script:
      - "python -m benchmarks.accuracy reviews semeval arts --model accurate"
    no_skip: true

  - name: "train-multilingual"
    help: "Multilingual model: train it, and write it into the package."
    script:
      - "python -m scripts.bundle multilingual"
      - "python -m scripts.bundle export --model multilingual"
    no_skip: true

  - name: "score-multilingual"
    help: "Multilingual model: print its scores."
    script:
      - "python -m benchmarks.accuracy reviews semeval arts languages --model multilingual"
    no_skip: true

  - name: "train-sentrl"
    help: "SentRL model: train it on the default model's encoder, and write it into the package."
    script:
      - "python -m scripts.bundle sentrl"
      - "python -m scripts.bundle export --model sentrl"
    no_skip: true

  - name: "score-sentrl"
    help: "SentRL model: print its scores."
    script:
      - "python -m benchmarks.accuracy reviews semeval arts --model sentrl"
    no_skip: true

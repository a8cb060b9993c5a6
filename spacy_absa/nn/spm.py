"""SPM: Wang and Ren, "Sequence Prediction Model for Aspect-level Sentiment Classification".

An LSTM decodes a sentence's aspects in text order. Equation numbers are the paper's.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear
from torch.nn.utils.rnn import pad_sequence

from .attention import judgement, masked_softmax
from .types import Aspects, Classifier, Encoded, Judgement, Sizes

# The published form's first weights: the bias of an open gate, and gains that bring a small input
# embedding into the range of tanh and keep it there.
OPEN, EMBEDDING_GAIN, LAYER_GAIN = 2.0, 10.0, 1.5


class PolarityFusion(nn.Module):
    """Equations 8 to 10: adds to the last polarity what only the earlier ones hold."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.history = nn.Linear(width, width)
        self.merge = nn.Linear(2 * width, width)

    def forward(self, last: Tensor, history: Tensor) -> Tensor:
        projected = self.history(history)
        gate = 1 - torch.sigmoid(projected * last)
        return self.merge(torch.cat([last, projected * gate], -1))


def temporal_attention(
    scores: Tensor, attended: Tensor | None, mask: Tensor, smooth: bool
) -> Tensor:
    """Equations 13 and 14. `attended` is the sum of earlier steps' attention, None at the first.

    As written, the paper divides by a sum that is near zero for most words, which blows up the
    gradients. `smooth` starts the sum at the paper's own u_1 = 1.
    """
    if attended is not None:
        scores = scores / (1 + attended if smooth else attended.clamp(min=1e-6))
    return masked_softmax(scores, mask)


class SPM(Classifier):
    def __init__(
        self,
        sizes: Sizes,
        *,
        aspect_from: str = "span",
        depth: int = 1,
        polarity_width: int = 64,
        polarity_history: bool = True,
        fusion: bool = True,
        temporal: bool = True,
        smooth: bool = True,
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        width = sizes.width
        self.needs_embeddings = aspect_from == "embeddings"
        self.temporal, self.smooth, self.labels = temporal, smooth, sizes.labels
        input_width = sizes.embedding_width if self.needs_embeddings else width
        # The extra row is the paper's BOS.
        self.polarities = (
            nn.Embedding(sizes.labels + 1, polarity_width) if polarity_history else None
        )
        self.fusion = PolarityFusion(polarity_width) if polarity_history and fusion else None
        self.decoder = nn.LSTM(
            input_width + polarity_width * polarity_history,
            width,
            depth,
            dropout=dropout if depth > 1 else 0,
        )
        self.query = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, sizes.labels)
        self.dropout = nn.Dropout(dropout)
        if self.needs_embeddings:
            self._start_on_the_aspect(input_width)

    @torch.no_grad()
    def _start_on_the_aspect(self, aspect_width: int) -> None:
        """Start as the identity from aspect to query, so that attention finds the aspect's words.

        Each randomly initialised LSTM layer passes on a seventh of its input. Three of them leave
        the query blind to the aspect, and a few hundred steps do not mend that.
        """
        width = self.decoder.hidden_size
        for layer, (from_input, _, bias, _) in enumerate(self.decoder.all_weights):
            columns, gain = (width, LAYER_GAIN) if layer else (aspect_width, EMBEDDING_GAIN)
            # torch's order is the input gate, the forget gate, the new value and the output gate.
            from_input.chunk(4)[2][:, :columns] = gain * torch.eye(width, columns)
            bias.add_(torch.tensor([OPEN, -OPEN, 0, OPEN]).repeat_interleave(width))
        nn.init.eye_(self.query.weight)
        if self.polarities is not None:
            nn.init.normal_(self.polarities.weight, std=1 / EMBEDDING_GAIN)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        source = encoded.embeddings if self.needs_embeddings else encoded.states
        assert source is not None
        vectors = self.dropout(aspects.mean(encoded, source))
        # Lay the aspects out as (step, sentence), leaving out the sentences that have none.
        rows, columns, counts = aspects.rows.unique(return_inverse=True, return_counts=True)
        # Those with the most aspects come first, so that each step can drop the finished ones.
        order = counts.argsort(descending=True, stable=True)
        rows, columns = rows[order], order.argsort()[columns]
        first = torch.searchsorted(aspects.rows, aspects.rows)
        steps = torch.arange(len(vectors), device=vectors.device) - first
        inputs = vectors.new_zeros(int(steps.max()) + 1, len(rows), vectors.shape[1])
        inputs[steps, columns] = vectors
        forced = None
        if gold is not None:
            forced = steps.new_zeros(inputs.shape[:2])
            forced[steps, columns] = gold.argmax(1)

        logits, attention = self.decode(
            inputs,
            encoded.states.index_select(0, rows),
            encoded.piece_mask[rows],
            forced,
            steps.bincount().tolist(),
        )
        logits, attention = logits[steps, columns], attention[steps, columns]
        # A piece that two tokens share gives half of its weight to each.
        shares = encoded.members / encoded.members.sum(1, keepdim=True).clamp(min=1)
        on_tokens = (shares[aspects.rows] @ attention[:, :, None]).squeeze(2)
        return judgement(logits, on_tokens, encoded.token_mask[aspects.rows], gold)

    def decode(
        self,
        inputs: Tensor,
        states: Tensor,
        mask: Tensor,
        forced: Tensor | None,
        active: list[int] | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Aspect vectors (steps, B, any) to logits (steps, B, L) and attention (steps, B, P).

        `active` says for each step how many of the first sentences still have an aspect.
        """
        previous = torch.full((len(states),), self.labels, device=states.device)
        memory: list[tuple[Tensor, Tensor]] = []
        history: Any = None
        attended: Any = None
        all_logits, all_attention = [], []
        for step, aspect in enumerate(inputs):
            count = active[step] if active else len(aspect)
            aspect, states, mask, previous = (x[:count] for x in (aspect, states, mask, previous))
            history, attended = (x if x is None else x[:count] for x in (history, attended))
            memory = [(hidden[:count], cell[:count]) for hidden, cell in memory]
            decoder_input = aspect
            if self.polarities is not None:
                polarity = self.polarities(previous)
                if self.fusion is not None:
                    history = torch.zeros_like(polarity) if history is None else history
                    polarity = history = self.fusion(polarity, history)  # 11
                decoder_input = torch.cat([aspect, polarity], -1)
            memory = self._step(decoder_input, memory)  # 2 and 12
            state = memory[-1][0]
            scores = (self.query(state)[:, None] @ states.mT).squeeze(1)  # 3
            attention = temporal_attention(scores, attended, mask, self.smooth)
            if self.temporal:
                attended = attention if attended is None else attended + attention
            context = (attention[:, None] @ states).squeeze(1)  # 5
            if not self.needs_embeddings:
                # A short cut past the untrained LSTM for what the encoder knows of the aspect.
                state = state + aspect
            combined = torch.tanh(self.combine(self.dropout(torch.cat([state, context], -1))))  # 6
            logits = self.output(self.dropout(combined))  # 7
            previous = logits.argmax(1) if forced is None else forced[step]
            all_logits.append(logits)
            all_attention.append(attention)
        return pad_sequence(all_logits, True), pad_sequence(all_attention, True)

    def _step(
        self, inputs: Tensor, memory: list[tuple[Tensor, Tensor]]
    ) -> list[tuple[Tensor, Tensor]]:
        """Each layer's next hidden state and cell. `memory` is empty at the first step.

        Calling the LSTM itself would pack its weights anew for every step.
        """
        new = []
        for layer, (from_input, from_hidden, *biases) in enumerate(self.decoder.all_weights):
            inputs = dropout(inputs, self.decoder.dropout, self.training) if layer else inputs
            gates = linear(inputs, from_input, biases[0] + biases[1])
            if memory:
                gates = gates + linear(memory[layer][0], from_hidden)
            let_in, keep, value, let_out = gates.chunk(4, 1)
            cell = let_in.sigmoid() * value.tanh()
            if memory:
                cell = cell + keep.sigmoid() * memory[layer][1]
            inputs = let_out.sigmoid() * cell.tanh()
            new.append((inputs, cell))
        return new

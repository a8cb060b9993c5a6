"""SentRL: an agent walks the dependency graph from the aspect and judges what it read on the way.

From "Aspect-based Sentiment Classification via Reinforcement Learning", section 3.

As published, the agent reads the encoder's states, each of which already tells of the whole
sentence. By default it reads words free of context instead, so that it can only be right by going
to the words that carry the verdict. A second LSTM then reads the same path in context, and the two
verdicts are averaged.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .agent import Agent, Walks
from .bilstm import BiLSTM, lengths
from .graph import Graph
from .types import Aspects, Classifier, Encoded, Judgement, Sizes

POLICIES = ("learned", "random")
AGENT_VOTE = 0.5


class SentRL(Classifier):
    """The evidence is the walk: the aspect's head, then each step with its probability.

    published: the paper's network and loss, which ignore `walks`, `entropy` and `shortcut`.
    bilstm_width: if `published`, the agent reads a BiLSTM of its own on the word vectors, which no
        other head trains, and `dropout` falls on those. With 0 it reads the encoder's states.
    state_dropout: falls on the states of that BiLSTM.
    log_scores: if `published`, the logits of a step are log π, as in equation 7. False takes π
        itself, so that no step can be more than e times as likely as another.
    policy: "learned", or "random" for a uniform choice that is fixed by the parse in prediction.
    steps: the length of a walk.
    width: of the agent's state. The paper has 300.
    walks: how many are sampled for each aspect in training, to be compared with each other.
    entropy: the weight of the bonus that keeps the policy exploring.
    shortcut: also judge straight from the aspect's state, which a transformer makes worth more
        than the agent's verdict.
    """

    needs_parse = True
    evidence_is_walk = True

    def __init__(
        self,
        sizes: Sizes,
        *,
        published: bool = False,
        bilstm_width: int = 0,
        state_dropout: float = 0.0,
        log_scores: bool = True,
        policy: str = "learned",
        steps: int = 3,
        width: int = 64,
        walks: int = 6,
        entropy: float = 0.03,
        shortcut: bool = False,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        if policy not in POLICIES:
            raise ValueError(f"SentRL's policy must be one of {POLICIES}, not {policy!r}.")
        for name, value, least in (
            ("steps", steps, 1),
            ("width", width, 1),
            ("walks", walks, 2),
            ("entropy", entropy, 0),
        ):
            if value < least:
                raise ValueError(f"SentRL's {name} must be at least {least}, not {value}.")
        if bilstm_width and not published:
            raise ValueError("SentRL's bilstm_width needs `published = true`.")
        if state_dropout and not bilstm_width:
            raise ValueError("SentRL's state_dropout needs a bilstm_width.")
        self.published = published
        self.needs_states = not bilstm_width
        self.needs_embeddings = bool(bilstm_width) or not published
        self.steps = steps
        self.walks = walks
        self.entropy = entropy
        self.agent = Agent(
            (bilstm_width or sizes.width) if published else width,
            width,
            sizes.labels,
            published=published,
            log_scores=log_scores,
            random=policy == "random",
        )
        if bilstm_width:
            self.bilstm = BiLSTM(sizes.embedding_width, width=bilstm_width, dropout=dropout)
            self.dropout = nn.Dropout(state_dropout)
            # As in ASGCN, whose encoder the paper takes.
            for weights in self.parameters():
                if weights.dim() > 1:
                    nn.init.xavier_uniform_(weights)
        if not published:
            self.dropout = nn.Dropout(dropout)
            self.word = nn.Linear(sizes.embedding_width, width)
            self.reader = nn.LSTM(sizes.width + width, width, batch_first=True)
            self.output = nn.Linear(width, sizes.labels)
            self.shortcut = nn.Linear(sizes.width, sizes.labels) if shortcut else None

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        if encoded.parse is None:
            raise ValueError("SentRL needs a dependency parse, and the batch has none.")
        graph = Graph(encoded.parse, encoded.token_mask, aspects)
        judge = self._judge_as_published if self.published else self._judge
        walks, logits, loss = judge(graph, encoded, aspects, gold)
        weights = functional.pad(walks.log_probs[:, 0].detach().exp(), (1, 0), value=1.0)
        return Judgement(logits, walks.path[:, 0], weights, loss)

    def _judge_as_published(
        self, graph: Graph, encoded: Encoded, aspects: Aspects, gold: Tensor | None
    ) -> tuple[Walks, Tensor, Tensor | None]:
        states = encoded.states
        if not self.needs_states:
            states = self.dropout(self.bilstm(encoded.embeddings, lengths(encoded.piece_mask)))
        nodes = node_vectors(graph, encoded, aspects, states)
        walks = self.agent(graph, nodes, walks=1, steps=self.steps)
        logits = walks.logits[:, 0]
        return walks, logits, None if gold is None else squared_error(logits, gold).sum()

    def _judge(
        self, graph: Graph, encoded: Encoded, aspects: Aspects, gold: Tensor | None
    ) -> tuple[Walks, Tensor, Tensor | None]:
        if encoded.embeddings is None:
            raise ValueError("SentRL needs the encoder's embeddings, and the batch has none.")
        embeddings = functional.layer_norm(encoded.embeddings, encoded.embeddings.shape[-1:])
        words = node_vectors(graph, encoded, aspects, self.word(self.dropout(embeddings)).tanh())
        walks = self.agent(graph, words, walks=self.walks if self.training else 1, steps=self.steps)

        states = node_vectors(graph, encoded, aspects, encoded.states)
        states = states.take_along_dim(walks.path[:, 0, :, None], 1)
        read, _ = self.reader(torch.cat([self.dropout(states), walks.read[:, 0]], 2))
        in_context = self.output(self.dropout(read[:, -1])).float()
        vote = AGENT_VOTE
        if self.shortcut is not None:
            in_context, vote = in_context + self.shortcut(states[:, 0]).float(), AGENT_VOTE / 2

        logits = (1 - vote) * in_context + vote * walks.logits[:, 0]
        if gold is None:
            return walks, logits, None
        # Each has its own loss: under a shared one the agent could lean on the context again.
        loss = functional.cross_entropy(in_context, gold, reduction="sum")
        return walks, logits, loss + self._agent_loss(walks, gold)

    def _agent_loss(self, walks: Walks, gold: Tensor) -> Tensor:
        """The agent's error, and REINFORCE with the aspect's other walks as the baseline."""
        error = -(gold[:, None] * walks.logits.log_softmax(2)).sum(2)
        reward = -error.detach()
        others = (reward.sum(1, keepdim=True) - reward) / max(reward.shape[1] - 1, 1)
        gain = (reward - others) * walks.log_probs.sum(2) + self.entropy * walks.entropy
        # The gain is only a means to a gradient: keep its value out of the reported loss.
        return (error - (gain - gain.detach())).mean(1).sum()


def node_vectors(graph: Graph, encoded: Encoded, aspects: Aspects, pieces: Tensor) -> Tensor:
    """(B, P, any) to (N, T, any), with the mean over the aspect at the aspect's node."""
    tokens = encoded.pool(pieces)[aspects.rows]
    each = torch.arange(len(tokens), device=tokens.device)
    return tokens.index_put((each, graph.start), aspects.mean(encoded, pieces))


def squared_error(logits: Tensor, gold: Tensor) -> Tensor:
    """Equation 6, the reward, with its sign turned."""
    return (logits.softmax(-1) - gold).square().sum(-1)

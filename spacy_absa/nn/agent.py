"""SentRL's agent: a policy picks each step, an LSTM keeps the state, and the last state judges.

Shapes are as in `types`, with K walks for each aspect and S steps in a walk.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .graph import MOVES, NO_MOVE, Graph
from .types import SYMBOLS


@dataclass
class Walks:
    path: Tensor  # (N, K, 1 + S) token positions, from the aspect on
    read: Tensor  # (N, K, 1 + S, any), what the LSTM was given at each
    log_probs: Tensor  # (N, K, S), of the steps taken
    entropy: Tensor  # (N, K), the policy's, summed over the steps
    logits: Tensor  # (N, K, L)


class Policy(nn.Module):
    """Equation 3: two layers score each candidate on its own, so their order cannot matter."""

    def __init__(self, node_width: int, width: int, *, published: bool, log_scores: bool) -> None:
        super().__init__()
        self.published = published
        self.log_scores = log_scores
        self.hidden = nn.Linear(width + node_width, width)
        self.score = nn.Linear(width, 1, bias=published)  # softmax cancels a raw score's bias
        if not published:
            self.move = small_embedding(MOVES, width)
            self.tag = small_embedding(SYMBOLS, width)
            self.visited = small_embedding(2, width)

    def forward(
        self, state: Tensor, nodes: Tensor, moves: Tensor, tags: Tensor, visited: Tensor
    ) -> Tensor:
        """One row for each candidate in, one logit for each out."""
        hidden = self.hidden(torch.cat([state, nodes], 1))
        if self.published:
            scores = self.score(hidden.relu()).squeeze(1)
            # The sigmoid gives π, and equation 7 takes its logarithm.
            return functional.logsigmoid(scores) if self.log_scores else scores.sigmoid()
        hidden = hidden + self.move(moves) + self.tag(tags) + self.visited(visited)
        return self.score(hidden.relu()).squeeze(1)


class Agent(nn.Module):
    """If `published`, it sees no syntax and gradients pass through its choices to the policy."""

    def __init__(
        self,
        node_width: int,
        width: int,
        labels: int,
        *,
        published: bool,
        log_scores: bool,
        random: bool,
    ) -> None:
        super().__init__()
        self.published = published
        self.policy = (
            None
            if random
            else Policy(node_width, width, published=published, log_scores=log_scores)
        )
        self.move = None if published else small_embedding(MOVES, node_width)
        self.cell = nn.LSTMCell(node_width, width)
        self.output = nn.Linear(width, labels)

    def forward(self, graph: Graph, nodes: Tensor, *, walks: int, steps: int) -> Walks:
        """`nodes` (N, T, any) describes each aspect's graph."""
        count, length, _ = nodes.shape
        here = graph.start[:, None].expand(count, walks)
        visited = functional.one_hot(here, length)
        path, read = [here], [self._read(visited, nodes, torch.full_like(visited, NO_MOVE))]
        state, memory = self.cell(read[-1].flatten(0, 1))
        log_probs, entropies = [], []
        for step in range(steps):
            moves = graph.moves(here)
            options = self._weigh(graph, nodes, state.unflatten(0, here.shape), moves, visited)
            choice = self._choose(graph, options, step)
            here = choice.argmax(2)
            visited = visited.scatter(2, here[:, :, None], 1)
            path.append(here)
            read.append(self._read(choice, nodes, moves))
            state, memory = self.cell(read[-1].flatten(0, 1), (state, memory))
            log_probs.append(options.gather(2, here[:, :, None]).squeeze(2))
            entropies.append(-(options.exp() * options.masked_fill(moves == NO_MOVE, 0)).sum(2))
        return Walks(
            path=torch.stack(path, 2),
            read=torch.stack(read, 2),
            log_probs=torch.stack(log_probs, 2),
            entropy=torch.stack(entropies).sum(0),
            logits=self.output(state).unflatten(0, here.shape).float(),
        )

    def _weigh(
        self, graph: Graph, nodes: Tensor, state: Tensor, moves: Tensor, visited: Tensor
    ) -> Tensor:
        """The log probability of a step to each position, (N, K, T)."""
        scores = torch.where(moves == NO_MOVE, -torch.inf, 0.0)
        if self.policy is not None:
            candidates = aspect, walk, node = (moves != NO_MOVE).nonzero(as_tuple=True)
            scored = self.policy(
                state[aspect, walk],
                nodes[aspect, node],
                moves[candidates],
                graph.tags[aspect, node],
                visited[candidates],
            )
            scores = scores.index_put(candidates, scored.float())
        return scores.log_softmax(2)

    def _choose(self, graph: Graph, options: Tensor, step: int) -> Tensor:
        """One-hot, (N, K, T): equation 7 in training and equation 4 in prediction."""
        if self.training:
            return functional.gumbel_softmax(
                options if self.published else options.detach(), hard=True
            )
        if self.policy is None:
            options = torch.where(options.isfinite(), graph.lots(step)[:, None], -1)
        return functional.one_hot(options.argmax(2), options.shape[2])

    def _read(self, choice: Tensor, nodes: Tensor, moves: Tensor) -> Tensor:
        """The chosen nodes, (N, K, any), and the edges that led there."""
        chosen = choice.to(nodes.dtype) @ nodes
        if self.move is None:
            return chosen
        return chosen + self.move(moves.gather(2, choice.argmax(2, keepdim=True)).squeeze(2))


def small_embedding(count: int, width: int) -> nn.Embedding:
    """Starts near zero, so that a symbol unseen in training adds little noise."""
    embedding = nn.Embedding(count, width)
    nn.init.normal_(embedding.weight, std=0.1)
    return embedding

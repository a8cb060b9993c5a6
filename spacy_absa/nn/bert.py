"""BERT's and RoBERTa's encoder (Devlin et al., 2019; Liu et al., 2019).

The weights have the names that `transformers` gives them. Importing its own classes takes seconds.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention


def supports(config: Any) -> bool:
    """Whether a Hugging Face config describes the network in this file."""
    return (
        config.model_type in ("bert", "roberta")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )


def first_position(config: Any) -> int:
    return config.pad_token_id + 1 if config.model_type == "roberta" else 0


def _group(**parts: nn.Module) -> Any:
    return nn.ModuleDict(parts)


class _Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Saved or pretrained weights always follow, so random ones would only cost time."""


def _table(rows: int, width: int, padding: int | None = None) -> nn.Embedding:
    return nn.Embedding(rows, width, padding, _weight=torch.empty(rows, width))


class Rows:
    """Moves between padded rows (B, P, D) and their real pieces (N, D).

    Only attention needs the rows, so the rest of the network spends nothing on padding.
    """

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask.bool()
        self.real = self.mask.flatten().nonzero().squeeze(1)

    def pieces(self, rows: Tensor) -> Tensor:
        return rows.flatten(0, 1).index_select(0, self.real)

    def padded(self, pieces: Tensor) -> Tensor:
        rows = pieces.new_zeros(self.mask.numel(), pieces.shape[1])
        return rows.index_copy_(0, self.real, pieces).unflatten(0, self.mask.shape)


class Residual(nn.Module):
    def __init__(self, inputs: int, config: Any) -> None:
        super().__init__()
        self.dense = _Linear(inputs, config.hidden_size)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.rate = config.hidden_dropout_prob

    def forward(self, hidden: Tensor, states: Tensor) -> Tensor:
        return self.LayerNorm(dropout(self.dense(hidden), self.rate, self.training) + states)


class SelfAttention(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        width = self.all_head_size = config.hidden_size
        self.num_attention_heads = config.num_attention_heads
        self.query, self.key, self.value = (_Linear(width, width) for _ in range(3))
        self.rate = config.attention_probs_dropout_prob

    def forward(self, states: Tensor, rows: Rows) -> Tensor:
        query, key, value = (
            rows.padded(linear(states)).unflatten(2, (self.num_attention_heads, -1)).transpose(1, 2)
            for linear in (self.query, self.key, self.value)
        )
        mask = rows.mask[:, None, None]
        context = scaled_dot_product_attention(query, key, value, mask, self.rate * self.training)
        return rows.pieces(context.transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        width = config.hidden_size
        self.attention: Any = nn.ModuleDict(
            {"self": SelfAttention(config), "output": Residual(width, config)}
        )
        self.intermediate = _group(dense=_Linear(width, config.intermediate_size))
        self.output = Residual(config.intermediate_size, config)

    def forward(self, states: Tensor, rows: Rows) -> Tensor:
        states = self.attention.output(self.attention.self(states, rows), states)
        return self.output(gelu(self.intermediate.dense(states)), states)


class Bert(nn.Module):
    """Word piece IDs (B, P) to last hidden states (B, P, D). Padding comes last in a row."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config, width = config, config.hidden_size
        self.embeddings = _group(
            word_embeddings=_table(config.vocab_size, width, config.pad_token_id),
            position_embeddings=_table(config.max_position_embeddings, width),
            token_type_embeddings=_table(config.type_vocab_size, width),
            LayerNorm=nn.LayerNorm(width, config.layer_norm_eps),
        )
        layers = [Layer(config) for _ in range(config.num_hidden_layers)]
        self.encoder = _group(layer=nn.ModuleList(layers))

    def stop_dropout(self) -> None:
        """Drawing the masks takes a tenth of a CPU's training time."""
        self.config.hidden_dropout_prob = 0.0
        for module in self.modules():
            if isinstance(module, Residual | SelfAttention):
                module.rate = 0.0

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None
    ) -> tuple[Tensor]:
        tables = self.embeddings
        positions = torch.arange(input_ids.shape[1], device=input_ids.device)
        segments = torch.zeros_like(input_ids) if token_type_ids is None else token_type_ids
        states = tables.word_embeddings(input_ids) + tables.token_type_embeddings(segments)
        states = states + tables.position_embeddings(positions + first_position(self.config))
        rows = Rows(attention_mask)
        states = tables.LayerNorm(rows.pieces(states))
        states = dropout(states, self.config.hidden_dropout_prob, self.training)
        for layer in self.encoder.layer:
            states = layer(states, rows)
        return (rows.padded(states),)

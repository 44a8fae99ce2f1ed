"""The first layers of XLM-R, and what the head takes from them: each sentence's states, and how
each pair of sentences attend to and resemble one another."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

LAYERS, FROZEN_LAYERS = 8, 3
WIDTH, HEADS = 768, 12
# Attention is read off this many of the last layers.
FLOW_LAYERS = 4
PAIR_FEATURES = FLOW_LAYERS * HEADS + 2
MATCH_SHARPNESS = 20.0
FIRST_POSITION = 2

Weights = dict[str, Tensor]


@dataclass
class Window:
    """Where one window's tokens stand among several, and which sentence owns each."""

    tokens: slice
    # Tokens by sentences: 1 where the sentence owns the token.
    members: Tensor
    # Added to attention's logits, to hide padding.
    padding: Tensor

    def means(self) -> Tensor:
        return (self.members / self.members.sum(0)).T

    def openers(self) -> Tensor:
        """Picks each sentence's first token: its slot for a connective."""
        return (self.members * (self.members.float().cumsum(0) == 1)).T


def linear(weights: Weights, *names: str) -> nn.Linear:
    weight = torch.cat([weights[f"{name}.weight"] for name in names])
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.load_state_dict({"weight": weight, "bias": torch.cat([weights[f"{name}.bias"] for name in names])})
    return layer


def norm(weights: Weights, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(WIDTH)
    layer.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return layer


class Layer(nn.Module):
    def __init__(self, weights: Weights, number: int) -> None:
        super().__init__()
        name = f"roberta.encoder.layer.{number}"
        self.attend = linear(
            weights, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        self.merge = linear(weights, f"{name}.attention.output.dense")
        self.first_norm = norm(weights, f"{name}.attention.output")
        self.widen = linear(weights, f"{name}.intermediate.dense")
        self.narrow = linear(weights, f"{name}.output.dense")
        self.second_norm = norm(weights, f"{name}.output")

    def resize(self, units: int) -> None:
        """Makes room for weights with this many feed-forward units."""
        self.widen, self.narrow = nn.Linear(WIDTH, units), nn.Linear(units, WIDTH)

    def forward(self, states: Tensor, windows: list[Window]) -> tuple[Tensor, list[Tensor]]:
        """The next states, and each window's attention."""
        projected, attended, attentions = self.attend(states), [], []
        parts = projected.split([len(window.members) for window in windows])
        for window, part in zip(windows, parts, strict=True):
            query, key, value = part.reshape(-1, 3 * HEADS, WIDTH // HEADS).transpose(0, 1).split(HEADS)
            scale = (WIDTH // HEADS) ** -0.5
            logits = torch.baddbmm(window.padding, query, key.transpose(1, 2), alpha=scale)
            attentions.append(logits.softmax(-1))
            attended.append((attentions[-1] @ value).transpose(0, 1).reshape(-1, WIDTH))
        states = self.first_norm(states + self.merge(torch.cat(attended)))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states)))), attentions


def matches(states: Tensor, window: Window) -> Tensor:
    """For each pair of sentences, how well the first one's tokens find their like in the second."""
    states = states.detach()[window.tokens]
    means = window.means()
    units = functional.normalize(states - (means @ states).mean(0), dim=1)
    likeness = torch.exp((units @ units.T - 1) * MATCH_SHARPNESS)
    return (means @ torch.log(likeness @ window.members + 1e-12) * (5 / MATCH_SHARPNESS) + 3).unsqueeze(0)


class Lower(nn.Module):
    """The embeddings and the layers that are not trained."""

    def __init__(self, weights: Weights, rows: list[int]) -> None:
        super().__init__()
        name = "roberta.embeddings"
        self.words = nn.Embedding.from_pretrained(weights[f"{name}.word_embeddings.weight"][rows])
        positions = weights[f"{name}.position_embeddings.weight"][FIRST_POSITION:]
        self.positions = nn.Embedding.from_pretrained(
            positions + weights[f"{name}.token_type_embeddings.weight"]
        )
        self.norm = norm(weights, name)
        self.layers = nn.ModuleList(Layer(weights, number) for number in range(FROZEN_LAYERS))

    def forward(self, tokens: Tensor, positions: Tensor, windows: list[Window]) -> Tensor:
        states = self.norm(self.words(tokens) + self.positions(positions))
        for layer in self.layers:
            states, _ = layer(states, windows)
        return states


class Upper(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(weights, number) for number in range(FROZEN_LAYERS, LAYERS))

    def forward(self, states: Tensor, windows: list[Window]) -> list[tuple[Tensor, Tensor]]:
        """For each window, its sentences' states and its pairs' features."""
        pairs = [[matches(states, window)] for window in windows]
        for number, layer in enumerate(self.layers):
            states, attentions = layer(states, windows)
            if number >= len(self.layers) - FLOW_LAYERS:
                for window, features, attention in zip(windows, pairs, attentions, strict=True):
                    flow = window.means() @ attention @ window.members
                    features.append((torch.log(flow + 1e-3) + 3.5) / 1.5)
        results = []
        for window, features in zip(windows, pairs, strict=True):
            own = states[window.tokens]
            lengths = torch.log(window.members.sum(0)).unsqueeze(1)
            sentences = torch.cat([window.means() @ own, window.openers() @ own, lengths], 1)
            results.append((sentences, torch.cat([*features, matches(states, window)]).permute(1, 2, 0)))
        return results

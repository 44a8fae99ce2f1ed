"""The whole pretrained model, which fills a Japanese connective's slot better than its first layers can.
It has an opinion at every joint, where a writer used a connective at one in five."""

import numpy as np
import torch
from encoder import FROZEN_LAYERS, Layer, Lower, Weights, linear
from examples import Example
from network import pack, side_by_side
from numpy.typing import NDArray
from product import RELATIONS, Description
from torch import nn
from torch.nn import functional
from vocabulary import Vocabulary

ALL_LAYERS = 12


class Tutor:
    def __init__(self, weights: Weights, words: Vocabulary, sentences: list[Description]) -> None:
        """It knows those connectives of `sentences` that are one piece of the vocabulary."""
        relation_of = {row.phrase.strip("、"): row.relation for row in sentences if row.phrase}
        known = [
            (row, relation_of[piece.removeprefix("▁")])
            for (piece, _), row in zip(words.pieces, words.rows, strict=True)
            if piece.removeprefix("▁") in relation_of
        ]
        rows, relations = map(torch.tensor, zip(*known, strict=True))
        self.lower = Lower(weights, words.rows).bfloat16()
        self.layers = nn.ModuleList(Layer(weights, n) for n in range(FROZEN_LAYERS, ALL_LAYERS)).bfloat16()
        self.dense = linear(weights, "lm_head.dense")
        self.norm = [weights[f"lm_head.layer_norm.{part}"] for part in ("weight", "bias")]
        self.pieces = [
            weights["roberta.embeddings.word_embeddings.weight"][rows],
            weights["lm_head.bias"][rows],
        ]
        self.relations = functional.one_hot(relations - 1, len(RELATIONS) - 1).float()

    @torch.no_grad()
    def guess(self, example: Example) -> NDArray[np.float32]:
        """For each row, the probability of each relation, given that there is a connective."""
        tokens, positions, windows = pack([example], torch.bfloat16)
        states = self.lower(tokens, positions, windows)
        for layer in self.layers:
            states, _ = layer(states, windows)
        slots = functional.gelu(self.dense((windows[0].openers() @ states).float()))
        logits = functional.linear(functional.layer_norm(slots, slots.shape[1:], *self.norm), *self.pieces)
        shares: NDArray[np.float32] = (logits.softmax(1) @ self.relations).numpy()
        return shares

    def advise(self, examples: list[Example]) -> None:
        guesses = side_by_side(self.guess, examples)
        # It underrates the relations whose usual connectives are several pieces.
        stated = np.concatenate([example.relations for example in examples])
        counts = np.bincount(stated[stated > 0], minlength=len(RELATIONS))[1:]
        correction = (counts + 1) / (np.concatenate(guesses)[stated > 0].sum(0) + 1)
        for example, guess in zip(examples, guesses, strict=True):
            corrected = guess[2:] * correction
            example.advice[2:] = corrected / corrected.sum(1, keepdims=True)

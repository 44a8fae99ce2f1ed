"""The pieces of the encoder's vocabulary that Japanese and English prose needs."""

import json
import unicodedata
from collections import Counter
from pathlib import Path
from random import Random

from texts import Passage
from tokenizers import Tokenizer, models

SIZE = 28_000
START, PAD, END, UNKNOWN, MASK = range(5)
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
SAMPLE_SENTENCES = 250_000
# A longer sentence keeps its start and its end.
SENTENCE_START_TOKENS, SENTENCE_END_TOKENS = 46, 32


def is_everyday(piece: str) -> bool:
    """One character of JIS X 0208 or Latin-1, which spells any word that lost its own piece."""
    return len(piece) == 1 and any(piece.encode(name, "ignore") for name in ("shift_jis", "latin-1"))


def spelt(text: str, language: str) -> str:
    return ("▁" if language == "en" else "") + text.replace(" ", "▁")


def choose(tokenizer_file: Path, samples: list[list[Passage]]) -> list[tuple[str, float, int]]:
    """Each piece, its log probability, and its row in the pretrained embeddings."""
    pieces: list[tuple[str, float]] = list(
        map(tuple, json.loads(tokenizer_file.read_text())["model"]["vocab"])
    )
    tokenizer = Tokenizer(models.Unigram(pieces, UNKNOWN))
    counts: Counter[int] = Counter()
    for passages in samples:
        texts = [spelt(s.text, passage.language) for passage in passages for s in passage.sentences]
        sample = Random(0).sample(texts, min(len(texts), SAMPLE_SENTENCES))
        for encoding in tokenizer.encode_batch([unicodedata.normalize("NFKC", text) for text in sample]):
            counts.update(encoding.ids)
    rows = {piece: row for row, (piece, _) in enumerate(pieces)}
    needed = [rows[piece] for piece in [*SPECIAL, "▁"]] + [row for p, row in rows.items() if is_everyday(p)]
    chosen = list(dict.fromkeys(needed + [row for row, _ in counts.most_common()]))[:SIZE]
    return [(*pieces[row], row) for row in chosen]


class Vocabulary:
    def __init__(self, pieces: list[tuple[str, float, int]]) -> None:
        self.pieces = [(piece, score) for piece, score, _ in pieces]
        self.rows = [row for _, _, row in pieces]
        # Unspellable names keep a writer's "<mask>" from being read as the token.
        unspellable = [(f" {piece}", score) for piece, score in self.pieces[: len(SPECIAL)]]
        self.tokenizer = Tokenizer(models.Unigram(unspellable + self.pieces[len(SPECIAL) :], UNKNOWN))

    def tokens(self, text: str, language: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(spelt(text, language)).ids if text else []
        del ids[SENTENCE_START_TOKENS:-SENTENCE_END_TOKENS]
        return ids

    def sentence(self, body: str, language: str) -> list[int]:
        """Every sentence opens with a slot for a connective, whether or not its writer used one."""
        return [
            MASK,
            self.tokenizer.token_to_id("、" if language == "ja" else ","),
            *self.tokens(body, language),
        ]

#!/usr/bin/env python3
"""Derive a lexicon: word vectors, rarity, thesaurus classes and synonym groups.

    derive_lexicon.py ja VOCAB_DIR SUDACHI_SYNONYMS_JSON models/ja/lexicon.safetensors
    derive_lexicon.py en VOCAB_DIR WORDNET_INDEX_NOUN models/en/lexicon.safetensors

VOCAB_DIR is the `vocab` folder of a spaCy pipeline. models/README.md names the packages.
"""

import json
import math
import sys
import tarfile
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from spacy.vocab import Vocab
from sudachipy import Dictionary
from wordfreq import top_n_list

FORMAT_VERSION = "1"
WIDTH = 128
JAPANESE_WORDS = 200_000
ENGLISH_WORDS = 45_000
WORDS_PER_CLASS = 7  # about 2,800 Japanese classes, the grain of a printed thesaurus
SECOND_SENSE = 0.8  # a second class counts if it is this close, relative to the first
NO_CLASS = 0xFFFF

Floats = NDArray[np.float32]
Entries = dict[str, tuple[int, int]]  # word -> (row, frequency rank)


def word_key(word: str) -> int:
    """FNV-1a, as in src/language/token.rs."""
    key = 0x811C9DC5
    for byte in word.encode():
        key = (key ^ byte) * 0x01000193 & 0xFFFFFFFF
    return key


def fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower()


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return (vectors / lengths).astype(np.float32)


def reduce(vectors: Floats) -> Floats:
    """Centre, keep the main axes, and half-whiten so that no few axes dominate a cosine."""
    centred = unit(vectors) - unit(vectors).mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(centred.T))
    kept = centred @ axes[:, -WIDTH:] / variances[-WIDTH:] ** 0.25
    return unit(kept.astype(np.float32))


def thesaurus(vectors: Floats) -> NDArray[np.uint16]:
    """Spherical k-means. Each word has its nearest class, and a second one if that is close."""
    count = len(vectors) // WORDS_PER_CLASS
    centres = vectors[np.random.default_rng(0).choice(len(vectors), count, replace=False)]
    for _ in range(8):
        sums = np.zeros_like(centres)
        np.add.at(sums, (vectors @ centres.T).argmax(axis=1), vectors)
        centres = unit(sums)
    similarity = vectors @ centres.T
    first, best = similarity.argmax(axis=1), similarity.max(axis=1)
    similarity[np.arange(len(vectors)), first] = -1
    close = similarity.max(axis=1) > SECOND_SENSE * best
    second = np.where(close, similarity.argmax(axis=1), NO_CLASS)
    return np.stack([first, second], axis=1).astype(np.uint16)


def by_frequency(vocab: Vocab) -> Entries:
    entries: Entries = {}
    for key, row in vocab.vectors.key2row.items():
        entries.setdefault(fold(vocab.strings[key]), (row, len(entries)))
    return entries


def japanese_entries(vocab: Vocab) -> Entries:
    """chiVe spells words as Sudachi normalises them, so add IPADIC's spellings as aliases."""
    entries = dict(list(by_frequency(vocab).items())[:JAPANESE_WORDS])
    with tarfile.open(Path(__file__).parent.parent / "ipadic/ipadic.tar.xz") as archive:
        source = archive.extractfile("./entries.csv")
        assert source
        lemmas = sorted({line.decode().rstrip().split(",")[10] for line in source})
    tokenizer = Dictionary().tokenizer()
    for lemma in lemmas:
        parts = tokenizer.tokenize(lemma)
        normal = entries.get(fold(parts[0].normalized_form())) if len(parts) == 1 else None
        if normal and normal[1] < entries.get(fold(lemma), (0, math.inf))[1]:
            entries[fold(lemma)] = normal
    return entries


def english_entries(vocab: Vocab) -> Entries:
    """These vectors are in no useful order, so wordfreq ranks them."""
    entries: Entries = {}
    for word in top_n_list("en", 2 * ENGLISH_WORDS):
        rows = [vocab.vectors.find(key=form) for form in (word, word.capitalize(), word.upper())]
        if word.isascii() and word.isalpha() and max(rows) >= 0 and len(entries) < ENGLISH_WORDS:
            entries[word] = (next(row for row in rows if row >= 0), len(entries))
    return entries


def sudachi_synonyms(path: Path) -> dict[str, int]:
    """Nouns that belong to one group only, and that the dictionary marks as safe to expand."""
    groups = json.loads(path.read_text(encoding="utf-8"))
    items = [(fold(item["midashi"]), item, n) for n, group in enumerate(groups, 1) for item in group["items"]]
    senses = Counter(word for word, _ in {(word, n) for word, _, n in items})
    return {
        word: n
        for word, item, n in items
        if senses[word] == 1 and item["taigenYogen"] == "体言" and item["expandControl"] == 0
    }


def wordnet_synonyms(path: Path) -> dict[str, int]:
    """Nouns with one sense, grouped by it."""
    rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines() if line[0] != " "]
    return {row[0]: int(row[-1]) for row in rows if row[2] == "1"}


def main(language: str, vocab_dir: str, synonym_file: str, output: str) -> None:
    vocab = Vocab().from_disk(vocab_dir)
    japanese = language == "ja"
    entries = japanese_entries(vocab) if japanese else english_entries(vocab)
    synonyms = (sudachi_synonyms if japanese else wordnet_synonyms)(Path(synonym_file))
    keyed = sorted({word_key(word): word for word in reversed(entries)}.items())
    words = [word for _, word in keyed]
    used, rows = np.unique([entries[word][0] for word in words], return_inverse=True)
    vectors = reduce(np.asarray(vocab.vectors.data)[used])
    _, groups = np.unique([synonyms.get(word, 0) for word in words], return_inverse=True)
    ranks = np.array([entries[word][1] for word in words])
    tensors: dict[str, NDArray[np.generic]] = {
        "keys": np.array([key for key, _ in keyed], dtype=np.uint32),
        "rows": rows.astype(np.uint16),
        "rarity": np.round(12 * np.log2(ranks + 1)).astype(np.uint8),
        "synonyms": groups.astype(np.uint16),
        "vectors": np.clip(np.round(vectors * 255), -127, 127).astype(np.int8),
        "classes": thesaurus(vectors),
    }
    save_file(tensors, output, metadata={"version": FORMAT_VERSION})
    print(f"{len(words)} words, {len(vectors)} vectors, {groups.max()} synonym groups")


if __name__ == "__main__":
    main(*sys.argv[1:])

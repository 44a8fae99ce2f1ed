"""Passages as the tensors that the network reads, with what it should say of each sentence."""

import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from planting import Excerpt
from product import RELATIONS, Description, describe
from texts import NEW_PARAGRAPH, Passage, Sentence
from vocabulary import END, START, Vocabulary

MOST_TOKENS = 512
HEADING_TOKENS = 14
PLANTED = ["stray", "moved", "gap"]
MARKED = [
    "tangent",
    "out-of-order",
    "leap",
    "wrong-connective",
    "missing-connective",
    "unclear-reference",
    "contradiction",
    "redundant",
]
OUTPUTS = ["break", *PLANTED, *MARKED, "doubt"]
# The marks whose sentence has a partner, in the order of the network's pointers.
POINTERS = ["moved", "redundant", "contradiction"]
# What a teacher would call a planted fault, and how surely.
TEACHERS_NAME = {
    "stray": ("tangent", 0.7),
    "moved": ("out-of-order", 0.3),
    "wrong-connective": ("wrong-connective", 0.8),
    "missing-connective": ("missing-connective", 0.4),
}
# School essays that nobody marked: they have faults besides the planted ones.
UNEDITED = "school"
# The quick network never saw these. It is surer of itself on the rest, and the head is told so.
NEW_TO_QUICK = {"aozora_cc", "blogs_cc", "books_oss", "guides_cc", "jnlp", "ict_whitepaper", UNEDITED}
UNLABELLED = -100

Weighted = dict[str, tuple[float, float]]


@dataclass
class Example:
    """Row 0 is the heading, and each later row a sentence."""

    source: str
    language: str
    texts: list[str]
    tokens: NDArray[np.int32]
    owners: NDArray[np.int32]
    connectives: NDArray[np.int32]
    clashes: NDArray[np.bool_]
    facts: NDArray[np.float32]
    familiar: bool
    jumbled: bool
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]
    relations: NDArray[np.int64]
    # The tutor's probability of each relation but none, or zeros.
    advice: NDArray[np.float32]
    # Each is a row, a pointer, and the row that it should point to.
    partners: list[tuple[int, int, int]]


def planted_targets(excerpt: Excerpt, number: int) -> Weighted:
    sentence, before = excerpt.passage.sentences[number], excerpt.passage.sentences[number - 1]
    if number == 0:
        is_stray = float("stray" in sentence.marks)
        kinds = ["stray"] if excerpt.jumbled else ["stray", "tangent", "doubt"]
        return dict.fromkeys(kinds, (is_stray, 1.0)) if excerpt.judges_opener else {}
    intact = sentence.joint is not None and sentence.joint.before is before
    targets = {kind: (float(kind in sentence.marks), 1.0) for kind in PLANTED}
    if not intact and "gap" not in sentence.marks:
        # Taking a sentence out, or putting one in, may leave a gap too.
        del targets["gap"]
    if sentence.joint and intact and not sentence.after_block:
        targets["break"] = (float(sentence.joint.opens_paragraph), 1.0)
    if excerpt.jumbled:
        return targets
    # Near the start of an excerpt, a sound sentence may refer to text that was cut off.
    is_sound = (excerpt.opens or number > 2) and excerpt.passage.source != UNEDITED
    if intact and is_sound and not sentence.marks and not before.marks:
        targets |= dict.fromkeys([*MARKED, "doubt"], (0.0, 0.5))
    for mark in sentence.marks & TEACHERS_NAME.keys():
        kind, weight = TEACHERS_NAME[mark]
        if intact or mark in PLANTED:
            targets |= dict.fromkeys(MARKED, (0.0, weight)) | dict.fromkeys([kind, "doubt"], (1.0, weight))
    return targets


def midway(first: tuple[float, float], second: tuple[float, float]) -> tuple[float, float]:
    return (first[0] + second[0]) / 2, (first[1] + second[1]) / 2


def marked_targets(sentence: Sentence, has_paragraphs: bool) -> Weighted:
    if sentence.second_marks is not None:
        first, second = (
            marked_targets(replace(sentence, marks=marks, second_marks=None), has_paragraphs)
            for marks in (sentence.marks, sentence.second_marks)
        )
        return {name: midway(first[name], second[name]) for name in first if name in second}
    faults = sentence.marks - {NEW_PARAGRAPH}
    weight = 1.4 if sentence.sure and faults else 1.0
    targets = {kind: (float(kind in faults), weight) for kind in MARKED}
    targets["doubt"] = (float(bool(faults)), 2 * weight)
    if not faults:
        targets |= dict.fromkeys(PLANTED, (0.0, 0.3))
    if has_paragraphs and not faults:
        targets["break"] = (float(sentence.opens_paragraph or NEW_PARAGRAPH in sentence.marks), 0.5)
    return targets


class Maker:
    def __init__(self, binary: Path, vocabulary: Vocabulary, rng: Random) -> None:
        self.binary, self.vocabulary, self.rng = binary, vocabulary, rng

    def walled(self, passage: Passage, share: float) -> Passage:
        """Some writers make no paragraphs at all."""
        if self.rng.random() >= share:
            return passage
        return replace(passage, sentences=[Sentence(sentence.text) for sentence in passage.sentences])

    def example(
        self,
        excerpt: Excerpt,
        shown: Passage,
        rows: list[Description],
        targets: list[Weighted],
        relations: list[int],
    ) -> Example:
        passage = excerpt.passage
        heading = self.vocabulary.tokens(unicodedata.normalize("NFKC", passage.heading), passage.language)
        parts = [[START, *heading[:HEADING_TOKENS], *([END] if heading else [])]]
        # Only the first window of a long section starts where the section does.
        first = 0 if excerpt.opens or len(rows) < 5 or self.rng.random() < 0.5 else 1
        for row in rows[first:]:
            tokens = self.vocabulary.sentence(row.body, passage.language)
            if sum(map(len, parts)) + len(tokens) >= MOST_TOKENS:
                break
            parts.append(tokens)
        kept = range(first, first + len(parts) - 1)
        closes = excerpt.closes or self.rng.random() < 0.4

        def facts(number: int) -> list[float]:
            sentence = shown.sentences[number]
            flags = [passage.language == "ja", number == 0, closes and number == len(rows) - 1]
            flags += [number == 0 or sentence.opens_paragraph, sentence.after_block]
            return [*map(float, flags), *rows[number].quick]

        wanted = [{}, targets[0] if first == 0 else {}, *(targets[number] for number in kept[1:])]
        table = np.array([[row.get(name, (0, 0)) for name in OUTPUTS] for row in wanted], np.float32)
        row_of = {passage.sentences[number]: row for row, number in enumerate(kept, 1)}
        return Example(
            source=passage.source,
            language=passage.language,
            texts=[passage.heading, *(sentence.text for sentence in row_of)],
            tokens=np.array([*(token for part in parts for token in part), END], np.int32),
            owners=np.array([*(row for row, part in enumerate(parts) for _ in part), -1], np.int32),
            connectives=np.array([(0, 0), *((rows[n].relation, rows[n].phrase_key) for n in kept)], np.int32),
            clashes=np.array([[False] * (len(RELATIONS) - 1), *(rows[n].clashes for n in kept)]),
            facts=np.array([[0.0] * len(facts(0)), *map(facts, kept)], np.float32),
            familiar=False,
            jumbled=excerpt.jumbled,
            targets=table[..., 0],
            weights=table[..., 1],
            relations=np.array([UNLABELLED] * 2 + [relations[number] for number in kept[1:]]),
            advice=np.zeros((len(table), len(RELATIONS) - 1), np.float32),
            partners=[
                (row, pointer, row_of[sentence.partner])
                for sentence, row in row_of.items()
                for pointer, kind in enumerate(POINTERS)
                if kind in sentence.marks and sentence.partner and sentence.partner in row_of
            ],
        )

    def of_planted(self, excerpts: list[Excerpt], wall_share: float) -> list[Example]:
        shown = [self.walled(excerpt.passage, wall_share) for excerpt in excerpts]
        examples = []
        for excerpt, passage, rows in zip(excerpts, shown, describe(self.binary, shown), strict=True):
            sentences = excerpt.passage.sentences
            targets = [planted_targets(excerpt, number) for number in range(len(sentences))]
            relations = [
                s.joint.relation if s.joint and s.joint.before is sentences[n - 1] else UNLABELLED
                for n, s in enumerate(sentences)
            ]
            example = self.example(excerpt, passage, rows, targets, relations)
            examples.append(replace(example, familiar=passage.source not in NEW_TO_QUICK))
        return examples

    def of_marked(self, essays: list[Passage], wall_share: float) -> list[Example]:
        shown = [self.walled(essay, wall_share) for essay in essays]
        examples = []
        for essay, passage, rows in zip(essays, shown, describe(self.binary, shown), strict=True):
            has_paragraphs = any(s.opens_paragraph or NEW_PARAGRAPH in s.marks for s in essay.sentences[1:])
            targets = [{}, *(marked_targets(sentence, has_paragraphs) for sentence in essay.sentences[1:])]
            relations = [
                UNLABELLED if sentence.marks - {NEW_PARAGRAPH} else row.relation
                for sentence, row in zip(essay.sentences, rows, strict=True)
            ]
            examples.append(self.example(Excerpt(essay, True, True), passage, rows, targets, relations))
        return examples

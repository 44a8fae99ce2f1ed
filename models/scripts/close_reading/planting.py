"""Excerpts of sound prose, with faults planted in them."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from product import RELATIONS, Description, describe
from texts import Joint, Passage, Sentence

# The least and the most characters in an excerpt. The most about fills the encoder.
EXCERPT_CHARACTERS = {"ja": (350, 800), "en": (900, 2100)}
SHORT_EXCERPT_SHARE = 0.1
SKIPS = [1, 2, 2, 2, 3]
STRAY_SHARE = 0.3
# In a jumbled excerpt: the share of joints that skip sentences, and the sentences for each one moved.
JUMBLED_GAP_SHARE, JUMBLED_SENTENCES_PER_MOVE = 0.22, 10
# Its faults are this many times as likely as in the others, which the loss allows for.
JUMBLED_ODDS = {"stray": 2.0, "moved": 3.5, "gap": 3.5}
# Relations that can seldom stand in for the one that the writer stated.
CLASHES = {
    "addition": "contrast contrast consequence consequence example restatement reason",
    "consequence": "contrast contrast contrast example comparison reason shift",
    "contrast": "consequence consequence consequence addition addition example restatement reason",
    "comparison": "consequence consequence example restatement reason",
    "shift": "consequence example reason restatement",
    "restatement": "contrast contrast comparison example shift",
    "example": "contrast contrast consequence comparison shift",
    "supplement": "consequence example restatement",
    "reason": "contrast consequence comparison",
    "emphasis": "contrast comparison shift",
    "none": "contrast contrast consequence consequence example restatement reason comparison",
}


@dataclass
class Drawing:
    # Of this many excerpts of a passage, the one with the most connectives is kept.
    candidates: int
    # The share of excerpts that get no fault.
    sound_share: float
    # A larger source is drawn from more often, up to this many sentences.
    largest_source: int = 20_000
    # Whether faults come thick. That teaches order faster, but not what a teacher would mark.
    jumbled: bool = False
    # The share of excerpts that are shown without their paragraphs.
    wall_share: float = 0.35


@dataclass
class Excerpt:
    passage: Passage
    # Whether its sentences are also the first, and the last, of their section.
    opens: bool
    closes: bool
    jumbled: bool = False

    @property
    def judges_opener(self) -> bool:
        """A section's first sentence has only its heading to follow from."""
        return self.opens and bool(self.passage.heading)


def cut(passage: Passage, rng: Random, jumbled: bool = False) -> Excerpt:
    budget = rng.randint(*EXCERPT_CHARACTERS[passage.language])
    if jumbled:
        budget = round(budget * (1 + 2 * JUMBLED_GAP_SHARE))
    whole = passage.sentences
    start = end = rng.randrange(len(whole))
    if rng.random() < SHORT_EXCERPT_SHARE:
        budget, start, end = budget // 4, 0, 0
    while end < len(whole) and (budget > 0 or end - start < 2):
        budget, end = budget - len(whole[end].text), end + 1
    while start > 0 and (budget > 0 or end - start < 2):
        budget, start = budget - len(whole[start - 1].text), start - 1
    sentences = [replace(sentence, marks=set()) for sentence in whole[start:end]]
    heading = passage.heading if start == 0 or rng.random() < 0.6 else ""
    shown = replace(passage, sentences=sentences, heading=heading)
    return Excerpt(shown, start == 0, end == len(whole), jumbled)


def draw(passages: list[Passage], count: int, largest_source: int, rng: Random) -> list[Passage]:
    sizes: dict[str, int] = defaultdict(int)
    for passage in passages:
        sizes[passage.source] += len(passage.sentences)
    rate = {name: math.sqrt(min(size, largest_source)) / size for name, size in sizes.items()}
    # Short passages are many, and teach little about order or paragraphs.
    weights = [rate[p.source] * len(p.sentences) * min(1, len(p.sentences) / 10) for p in passages]
    return rng.choices(passages, weights, k=count)


class Connectives:
    """Each relation's phrases, as often as the excerpts use them."""

    def __init__(self, language: str, descriptions: list[list[Description]]) -> None:
        self.language = language
        self.phrases: dict[str, list[str]] = defaultdict(list)
        for row in (row for rows in descriptions for row in rows):
            if row.phrase:
                self.phrases[RELATIONS[row.relation]].append(row.phrase)

    def opening(self, phrase: str, body: str) -> str:
        if self.language == "ja":
            return f"{phrase}、{body}"
        comma = "" if phrase in ("and", "but", "or", "then") or phrase.endswith(("why", "because")) else ","
        return f"{phrase.capitalize()}{comma} {body[:1].lower()}{body[1:]}"

    def spoil(self, sentence: Sentence, row: Description, rng: Random) -> None:
        relation, chance = RELATIONS[row.relation], rng.random()
        if chance < (0.16 if row.phrase else 0.012):
            if phrases := self.phrases[rng.choice(CLASHES[relation].split())]:
                sentence.text = self.opening(rng.choice(phrases), row.body)
                sentence.marks.add("wrong-connective")
        elif relation in ("contrast", "comparison") and chance < 0.34:
            sentence.text = row.body
            sentence.marks.add("missing-connective")


def take_out(sentences: list[Sentence], start: int, count: int) -> None:
    if start + count < len(sentences):
        follower = sentences[start + count]
        follower.opens_paragraph |= any(s.opens_paragraph for s in sentences[start : start + count])
        follower.after_block |= any(s.after_block for s in sentences[start : start + count])
    del sentences[start : start + count]


def put_in(sentences: list[Sentence], at: int, sentence: Sentence, kind: str, rng: Random) -> None:
    sentence.opens_paragraph = sentence.after_block = False
    if at < len(sentences) and sentences[at].opens_paragraph and (at == 0 or rng.random() < 0.3):
        follower = sentences[at]
        sentence.opens_paragraph, sentence.after_block = True, follower.after_block
        follower.opens_paragraph = follower.after_block = False
    sentence.marks = {kind}
    sentences.insert(at, sentence)


def skip(sentences: list[Sentence], start: int, count: int) -> None:
    sentences[start + count].marks = {"gap"}
    take_out(sentences, start, count)


def move(sentences: list[Sentence], start: int, rng: Random) -> None:
    moved, before = sentences[start], sentences[start - 1]
    take_out(sentences, start, 1)
    places = [at for at in range(1, len(sentences) + 1) if abs(at - start) >= 2]
    put_in(sentences, rng.choice(places), moved, "moved", rng)
    moved.partner = before


def disorder(sentences: list[Sentence], rng: Random) -> None:
    for _ in range(2):
        if len(sentences) >= 8 and rng.random() < 0.55:
            count = rng.choice(SKIPS)
            skip(sentences, rng.randrange(1, len(sentences) - count), count)
    if len(sentences) >= 7 and rng.random() < 0.5:
        move(sentences, rng.randrange(1, len(sentences)), rng)


def jumble(sentences: list[Sentence], rng: Random) -> None:
    start = 1
    while start + max(SKIPS) < len(sentences):
        if rng.random() < JUMBLED_GAP_SHARE:
            skip(sentences, start, rng.choice(SKIPS))
        start += 1
    if len(sentences) >= 7:
        for _ in range(int(len(sentences) / JUMBLED_SENTENCES_PER_MOVE + rng.random())):
            move(
                sentences,
                rng.choice([n for n, s in enumerate(sentences) if n and "moved" not in s.marks]),
                rng,
            )


def planted(
    binary: Path, passages: list[Passage], count: int, drawing: Drawing, rng: Random
) -> list[Excerpt]:
    drawn = draw(passages, count, drawing.largest_source, rng)
    candidates = [cut(passage, rng, drawing.jumbled) for passage in drawn for _ in range(drawing.candidates)]
    descriptions = describe(binary, [excerpt.passage for excerpt in candidates])
    connectives = Connectives(passages[0].language, descriptions)
    by_source: dict[str, list[Passage]] = defaultdict(list)
    for passage in passages:
        by_source[passage.source].append(passage)

    def density(number: int) -> float:
        return sum(bool(row.phrase) for row in descriptions[number]) / len(descriptions[number])

    excerpts = []
    for first in range(0, len(candidates), drawing.candidates):
        number = max(range(first, first + drawing.candidates), key=density)
        excerpt = candidates[number]
        excerpts.append(excerpt)
        sentences, is_sound = excerpt.passage.sentences, rng.random() < drawing.sound_share
        for before, sentence, row in zip(sentences, sentences[1:], descriptions[number][1:], strict=False):
            sentence.joint = Joint(before, sentence.opens_paragraph, row.relation)
            if not is_sound and not drawing.jumbled:
                connectives.spoil(sentence, row, rng)
        if is_sound:
            continue
        others = rng.choices(by_source[excerpt.passage.source], k=20)
        other = next((other for other in others if other.group != excerpt.passage.group), others[0])
        stranger = Sentence(rng.choice(other.sentences[1:]).text)
        (jumble if drawing.jumbled else disorder)(sentences, rng)
        if rng.random() < STRAY_SHARE * (JUMBLED_ODDS["stray"] if drawing.jumbled else 1):
            put_in(
                sentences,
                rng.randint(0 if excerpt.judges_opener else 1, len(sentences)),
                stranger,
                "stray",
                rng,
            )
    return excerpts

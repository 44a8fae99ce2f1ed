"""What the network is trained on, and in what order."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from random import Random

import planting
import texts
from examples import Example, Maker
from fitting import Manner
from planting import Drawing
from texts import Passage


@dataclass
class Round:
    # Windows of each kind of text.
    windows: dict[str, int]
    # The learning rate at its start and its end, as a share of the peak.
    rates: tuple[float, float] = (1.0, 1.0)
    # Whether the tutor advises on its Japanese windows.
    tutored: bool = False


@dataclass
class Stage:
    rounds: range
    # If given, the trained layers are first pruned to this many feed-forward units.
    units: int | None = None
    manner: Manner = field(default_factory=Manner)


MIXED = {"ja published": 1000, "en published": 300, "en unmarked": 60, "ja edits": 130, "en edits": 40}
MIXED |= {"en marks-1": 560, "en school": 110, "ja written": 500, "en written": 240}
# Japanese connectives and paragraphs are the slowest to learn.
CLOSING = {"ja published": 750, "ja connectives": 900, "en published": 250, "en unmarked": 40, "ja edits": 40}
CLOSING |= {"en marks-1": 420, "en school": 60, "ja written": 250, "en written": 110}
# Marks that are seen a third time are learned by heart, so the second stage turns to new ones.
TUTORED = {"ja published": 470, "ja connectives": 250, "ja written": 60, "ja edits": 25}
TUTORED |= {"en published": 110, "en unmarked": 15, "en written": 20}
TUTORED_RATES = [0.8, 0.75, 0.65, 0.55, 0.42, 0.28, 0.14, 0.0]
RAMBLING = {"ja rambling": 290, "ja published": 400, "ja connectives": 220, "ja written": 35, "ja edits": 15}
RAMBLING |= {"en marks-3": 94, "en published": 100, "en unmarked": 10, "en written": 15}
ORDER = {"ja jumbled": 1000, "ja linked": 960, "ja published": 60, "en jumbled": 170, "en linked": 70}
ORDER |= {"en marks-1": 60, "en written": 10, "ja rambling": 20, "ja written": 26}
# Without the tutor, and at that rate, connectives were forgotten as fast as they were learned.
LINKS = {"ja walls": 750, "ja linked": 1000, "ja published": 60, "en walls": 130, "en linked": 60}
LINKS |= {"en twice": 100, "en written": 10, "ja rambling": 24, "ja written": 26}
HALTING = {"ja walls": 300, "ja linked": 620, "ja published": 150, "en walls": 50, "en published": 110}
HALTING |= {"ja halting": 170, "ja rambling": 50, "ja written": 50, "ja edits": 15, "ja denials": 90}
HALTING |= {"en twice": 305, "en written": 20, "en denials": 74}
ROUNDS = [
    Round({"ja published": 1200, "en published": 400, "en unmarked": 100, "ja edits": 250, "en edits": 50}),
    Round({"ja published": 1200, "en published": 400, "ja edits": 250, "en edits": 50, "en school": 630}),
    Round(
        {"ja published": 1000, "en published": 350, "en unmarked": 100, "ja edits": 200, "en marks-1": 850}
    ),
    Round(MIXED, (1.0, 0.9)),
    Round(MIXED, (0.9, 0.7)),
    Round(CLOSING, (0.7, 0.35)),
    Round(CLOSING, (0.35, 0.0)),
    Round(TUTORED | {"en marks-1": 150}, (0.8, 0.8), tutored=True),
    *(Round(TUTORED | {"en marks-2": 252}, rates, tutored=True) for rates in pairwise(TUTORED_RATES)),
    *(Round(RAMBLING, rates, tutored=True) for rates in pairwise(TUTORED_RATES)),
    *(Round(ORDER, (1.2, 1.2)) for _ in range(5)),
    *(Round(LINKS, rates, tutored=True) for rates in pairwise([0.75, 0.7, 0.65, 0.6])),
    *(
        Round(HALTING, rates, tutored=True)
        for rates in pairwise([0.6, 0.52, 0.44, 0.35, 0.26, 0.17, 0.08, 0.0])
    ),
]
# Each stage ends in files that could ship, and the next starts from those.
STAGES = [Stage(range(7)), Stage(range(7, 15)), Stage(range(15, 22), units=1792)]
STAGES += [
    Stage(
        range(22, len(ROUNDS)), manner=Manner(windows_per_step=12, familiar_distrust=0.8, wording_weight=0.4)
    )
]
EXTRA_SOURCES = {"ja": ["jnlp", "ict_whitepaper"], "en": []}
# A long stage would learn the smaller sources by heart.
BULK_SOURCES = {"ja": ["aozora_nonfiction", "wikipedia_kyoto_more"], "en": []}
QUANTISING_WINDOWS, PRUNING_WINDOWS, HELD_OUT_WINDOWS = 12, 24, 1000
HELD_OUT_KINDS = {
    "ja": ["halting", "rambling", "written"],
    "en": ["school", "marks-1", "marks-2", "marks-3", "written"],
}
PLANTED_KINDS = {"published": Drawing(2, 0.12), "unmarked": Drawing(2, 0.12), "connectives": Drawing(8, 0.6)}
PLANTED_KINDS |= {"jumbled": Drawing(1, 0.0, 100_000, jumbled=True), "linked": Drawing(8, 0.8, 100_000)}
# A skip often takes a paragraph's start with it, which gives it away unless paragraphs are hidden.
PLANTED_KINDS["walls"] = replace(PLANTED_KINDS["jumbled"], wall_share=0.8)
MARKED_WALL_SHARE = 0.1


class Data:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def published(self) -> dict[str, list[Passage]]:
        def read(language: str) -> list[Passage]:
            corpus = self.folder / "corpus" / language
            files = sorted(corpus.glob("train/*.jsonl.xz"))
            files += [corpus / f"extra/{name}.jsonl.xz" for name in EXTRA_SOURCES[language]]
            return [passage for file in files for passage in texts.published(file, language)]

        return {language: read(language) for language in EXTRA_SOURCES}

    @cached_property
    def bulk(self) -> dict[str, list[Passage]]:
        def read(language: str, name: str) -> list[Passage]:
            return texts.published(self.folder / f"corpus/{language}/extra/{name}.jsonl.xz", language)

        return {
            language: [passage for name in names for passage in read(language, name)]
            for language, names in BULK_SOURCES.items()
        }

    def passages(self, kind: str) -> list[Passage]:
        language, name = kind.split()
        marked = self.folder / "marked" / language
        match name:
            case "published" | "connectives":
                return self.published[language]
            case "jumbled" | "walls" | "linked":
                return self.published[language] + self.bulk[language]
            case "edits":
                return texts.marked(marked / "train/edits_model.jsonl.xz", language)
            case "written" | "rambling" | "halting" | "denials":
                return texts.written(name, language)
            case "unmarked":
                return texts.published(marked / "unmarked/school.jsonl.xz", language)
            case "marks-1" | "marks-2" | "marks-3" | "marks-again":
                return texts.labelled_school(marked / "unmarked/school.jsonl.xz", f"school-{name}.txt")
            case "twice":
                first = self.passages("en marks-2") + self.passages("en marks-3")
                return texts.labelled_twice(first, self.passages("en marks-again"))
            case _:
                return texts.marked(marked / "train/school_model.jsonl.xz", language)

    def examples(self, number: int, maker: Maker) -> list[Example]:
        examples = []
        for kind, count in ROUNDS[number].windows.items():
            passages = [passage for passage in self.passages(kind) if not passage.held_out]
            if drawing := PLANTED_KINDS.get(kind.split()[1]):
                excerpts = planting.planted(maker.binary, passages, count, drawing, maker.rng)
                examples += maker.of_planted(excerpts, drawing.wall_share)
            else:
                # Each round goes on where the last one stopped.
                Random(0).shuffle(passages)
                used = sum(earlier.windows.get(kind, 0) for earlier in ROUNDS[:number])
                essays = [passages[place % len(passages)] for place in range(used, used + count)]
                examples += maker.of_marked(essays, MARKED_WALL_SHARE)
        maker.rng.shuffle(examples)
        return examples

    def sample(self, windows_per_kind: int, maker: Maker) -> list[Example]:
        kinds = ("ja published", "en published", "ja written", "en school")
        drawn = [
            passage for kind in kinds for passage in maker.rng.sample(self.passages(kind), windows_per_kind)
        ]
        return maker.of_marked([planting.cut(passage, maker.rng).passage for passage in drawn], 0.0)

    def held_out_prose(self, language: str, maker: Maker) -> list[Example]:
        passages = [passage for passage in self.passages(f"{language} published") if passage.held_out]
        return maker.of_planted(
            planting.planted(maker.binary, passages, HELD_OUT_WINDOWS, Drawing(1, 1.0), maker.rng), 0.0
        )

    def held_out_essays(self, language: str, maker: Maker) -> list[Example]:
        kinds = [f"{language} {name}" for name in HELD_OUT_KINDS[language]]
        return maker.of_marked(
            [essay for kind in kinds for essay in self.passages(kind) if essay.held_out], 0.0
        )

"""Published prose and marked essays, read into passages of sentences."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

OWN_DATA = Path(__file__).resolve().parents[2] / "data"
NEW_PARAGRAPH = "mixed-paragraph"
HELD_OUT_PERCENT = 8
ENGLISH_JOINT = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][\"”’')]))(?<!Mrs\.)(?<!Mr\.)(?<!Dr\.)(?<!vs\.)(?<!U\.S\.)(?<!Ms\.)"
    r"(?<![ (][A-Z]\.) +(?=[A-Z“\"])"
)
JAPANESE_SENTENCE = re.compile(r"(?:「[^「」]*」|（[^（）]*）|[^。．！？]|．(?=\d))*(?:[。．！？]+|$)")
STOP = re.compile(r"[。．！？.!?][\"”’)]?$")
MARK = re.compile(r"(?P<kind>[a-z-]+)(?P<sure>!)?(?:>(?P<partner>\d+))?")


@dataclass(eq=False)
class Sentence:
    text: str
    opens_paragraph: bool = False
    after_block: bool = False
    marks: set[str] = field(default_factory=set)
    sure: bool = False
    # The marks of a second labeller, if there was one.
    second_marks: set[str] | None = None
    # The sentence that it repeats, conflicts with, or followed before it was moved.
    partner: "Sentence | None" = None
    # In published prose, how its writer joined it to the sentence before, whatever is planted later.
    joint: "Joint | None" = None


@dataclass
class Joint:
    before: Sentence
    opens_paragraph: bool
    relation: int


@dataclass
class Passage:
    language: str
    source: str
    group: str
    sentences: list[Sentence]
    heading: str = ""

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.group.encode()) % 100 < HELD_OUT_PERCENT


def rows(file: Path) -> Iterator[dict[str, Any]]:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def split(paragraph: str, language: str) -> list[Sentence]:
    texts = JAPANESE_SENTENCE.findall(paragraph) if language == "ja" else ENGLISH_JOINT.split(paragraph)
    return [Sentence(text, number == 0) for number, text in enumerate(filter(None, map(str.strip, texts)))]


def published(file: Path, language: str) -> list[Passage]:
    """A passage runs from heading to heading. A gap between a corpus's sections is a block left out."""
    passages: list[Passage] = []
    for document in rows(file):
        for number, section in enumerate(document["sections"]):
            heading = section["heading"] or ""
            if number == 0 or heading not in ("", passages[-1].heading):
                passages.append(Passage(language, file.name.split(".")[0], document["group"], [], heading))
            after_block = bool(passages[-1].sentences)
            for paragraph in section["paragraphs"]:
                sentences = split(paragraph, language)
                whole = bool(sentences) and all(STOP.search(sentence.text) for sentence in sentences)
                if whole:
                    sentences[0].after_block = after_block
                    passages[-1].sentences += sentences
                after_block = not whole
    return [passage for passage in passages if len(passage.sentences) > 1]


def marked(file: Path, language: str) -> list[Passage]:
    def sentences(essay: dict[str, Any]) -> list[Sentence]:
        return [
            Sentence(row["text"], number == 0, marks=set(row.get("marks", [])))
            for paragraph in essay["paragraphs"]
            for number, row in enumerate(paragraph)
        ]

    name = file.name.split(".")[0]
    return [Passage(language, name, row.get("group", row["id"]), sentences(row)) for row in rows(file)]


def put_mark(sentences: list[Sentence], number: int, mark: str) -> None:
    """A mark is `kind`, then `!` if any teacher would make it, then `>n` for the sentence it refers to."""
    parts = MARK.fullmatch(mark)
    if not parts:
        raise ValueError(f"{mark!r} is not a mark")
    sentence = sentences[number - 1]
    sentence.marks.add(parts["kind"])
    sentence.sure |= bool(parts["sure"])
    if parts["partner"] and 0 < int(parts["partner"]) < number:
        sentence.partner = sentences[int(parts["partner"]) - 1]


def labelled_school(unmarked: Path, name: str) -> list[Passage]:
    """Our marks on school essays, whose text is not in the repository."""
    lines = (OWN_DATA / name).read_text().splitlines()
    marks_by_id = {essay: marks for essay, *marks in map(str.split, lines)}
    passages = []
    for essay in rows(unmarked):
        if essay["id"] in marks_by_id:
            sentences = [s for text in essay["sections"][0]["paragraphs"] for s in split(text, "en")]
            for entry in marks_by_id[essay["id"]]:
                number, mark = entry.split(":")
                put_mark(sentences, int(number), mark)
            passages.append(Passage("en", "school_model", essay["group"], sentences))
    return passages


def labelled_twice(first: list[Passage], second: list[Passage]) -> list[Passage]:
    by_text = {tuple(sentence.text for sentence in essay.sentences): essay for essay in second}
    for essay in first:
        other = by_text[tuple(sentence.text for sentence in essay.sentences)]
        for sentence, again in zip(essay.sentences, other.sentences, strict=True):
            sentence.second_marks = again.marks
    return first


def written(folder: str, language: str) -> list[Passage]:
    """Our own drafts: a paragraph a line, ` | ` between sentences, and marks in braces."""
    passages = []
    for file in sorted(OWN_DATA.glob(f"{folder}/{language}-*.txt")):
        for essay in file.read_text().strip().split("\n\n"):
            sentences: list[Sentence] = []
            for paragraph in essay.splitlines():
                for number, part in enumerate(paragraph.split(" | ")):
                    sentences.append(Sentence(part.partition("{")[0].strip(), number == 0))
                    for mark in re.findall(r"\{([^}]*)\}", part):
                        put_mark(sentences, len(sentences), mark)
            passages.append(Passage(language, file.stem.split("-")[1], sentences[0].text, sentences))
    return passages

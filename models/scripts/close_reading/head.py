"""From the encoder's account of a window to logits for each sentence, in three stages. The relation
is judged without the stated connective, and a break without the existing paragraphs."""

import torch
from encoder import PAIR_FEATURES
from encoder import WIDTH as ENCODER_WIDTH
from examples import OUTPUTS, POINTERS
from product import RELATIONS
from torch import Tensor, nn
from torch.nn import functional

STATE_WIDTH = 2 * ENCODER_WIDTH + 1
WIDTH, PAIR_WIDTH, CONNECTIVE_WIDTH, PRODUCTS = 192, 48, 24, 8
PHRASE_KEYS = 1024
FURTHEST_OFFSET = 4
# The columns of a sentence's facts.
JAPANESE, EDGES, OPENS_PARAGRAPH, LAYOUT = slice(0, 1), slice(1, 3), 3, slice(3, 5)
QUICK_VERDICTS, QUICK_BREAK = slice(5, 8), slice(8, 9)
HIDDEN = -1e4
# A relation all but rules out the phrases of the others, and weights grow slowly.
STATED_SCALE = 16.0

# For OUTPUTS, for RELATIONS, for the stated phrase among those of its relation (a log probability),
# and for each of POINTERS over the other rows.
Logits = tuple[Tensor, Tensor, Tensor, Tensor]


def shifted(rows: Tensor, by: int) -> Tensor:
    """Each row's neighbour, `by` rows further on."""
    return functional.pad(rows, (0, 0, 0, by))[by:] if by > 0 else functional.pad(rows, (0, 0, -by, 0))[:by]


def around(rows: Tensor) -> Tensor:
    return torch.cat([shifted(rows, -1), rows, shifted(rows, 1)], 1)


def greatest(pairs: Tensor, wanted: Tensor) -> Tensor:
    return (pairs * wanted.unsqueeze(2)).amax(1)


class Block(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.widen = nn.Linear(3 * WIDTH + inputs, WIDTH)
        self.narrow = nn.Linear(WIDTH, WIDTH)

    def forward(self, states: Tensor, *inputs: Tensor) -> Tensor:
        hidden = functional.gelu(self.widen(torch.cat([around(self.norm(states)), *inputs], 1)))
        return states + self.narrow(functional.dropout(hidden, 0.1, self.training))


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(STATE_WIDTH))
        self.register_buffer("spread", torch.ones(STATE_WIDTH))
        self.sentence = nn.Linear(STATE_WIDTH, WIDTH)
        self.ends = nn.Linear(WIDTH, 2 * PAIR_WIDTH)
        self.factors = nn.Linear(WIDTH, 2 * PRODUCTS * 16)
        self.offset = nn.Embedding(2 * FURTHEST_OFFSET + 1, PAIR_WIDTH)
        self.pair = nn.Linear(2 * PAIR_FEATURES + PRODUCTS, PAIR_WIDTH)
        self.pair_again = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.pointers = nn.Linear(2 * PAIR_WIDTH, len(POINTERS))
        self.stated = nn.Embedding(len(RELATIONS), CONNECTIVE_WIDTH)
        self.phrase = nn.Embedding(PHRASE_KEYS, CONNECTIVE_WIDTH)
        nn.init.zeros_(self.phrase.weight)
        nn.init.normal_(self.offset.weight, std=0.3)
        self.joint_block = Block(8 * PAIR_WIDTH + 3)
        self.relation = nn.Sequential(
            nn.Linear(WIDTH + 3 * CONNECTIVE_WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(RELATIONS))
        )
        self.break_block = Block(3 * CONNECTIVE_WIDTH + 3 * 3)
        self.parting = nn.Linear(WIDTH + 3, 1)
        layout, quick, fit = 3 * 2 + 2, 2 * 3 + 1, len(RELATIONS) + 2
        self.layout_block = Block(3 * PAIR_WIDTH + layout + 3 * quick + fit + CONNECTIVE_WIDTH + 3)
        self.verdict_block = Block(WIDTH + fit + CONNECTIVE_WIDTH)
        self.verdict = nn.Linear(WIDTH + quick + fit, len(OUTPUTS) - 1)
        self.wording = nn.Linear(WIDTH + len(RELATIONS), PHRASE_KEYS)
        with torch.no_grad():
            self.wording.weight[:], self.wording.bias[:] = 0.0, 0.0
            # Training starts from the quick model's scores.
            self.parting.weight[0, WIDTH:] = torch.tensor([0.8, 0.0, -1.0])
            self.verdict.weight[:, WIDTH:] = 0.0
            self.verdict.weight[:3, WIDTH : WIDTH + 3] = 2.4 * torch.eye(3)
            self.verdict.bias[:] = -3.5
            self.verdict.bias[:3] = -2.4

    def compare(self, states: Tensor, features: Tensor, offsets: Tensor) -> Tensor:
        own, other = self.ends(states).split(PAIR_WIDTH, 1)
        first, second = self.factors(states).reshape(-1, 2 * PRODUCTS, 16).transpose(0, 1).split(PRODUCTS)
        products = (first @ second.transpose(1, 2)).permute(1, 2, 0) / 4
        pairs = self.pair(torch.cat([features, features.transpose(0, 1), products], 2))
        pairs = pairs + self.offset(offsets.clamp(-FURTHEST_OFFSET, FURTHEST_OFFSET).long() + FURTHEST_OFFSET)
        return self.pair_again(functional.gelu(pairs + own.unsqueeze(1) + other.unsqueeze(0))).relu()

    def forward(
        self,
        sentences: Tensor,
        features: Tensor,
        connectives: Tensor,
        facts: Tensor,
        familiar: float = 0.0,
        trust: float = 1.0,
    ) -> Logits:
        """Training sets `trust` to 0 now and then, so that the encoder learns without the quick scores."""
        states = self.sentence(
            functional.dropout((sentences - self.centre) / self.spread, 0.1, self.training)
        )
        rows = torch.ones_like(facts[:, 0]).cumsum(0) - 1
        offsets = rows.unsqueeze(0) - rows.unsqueeze(1)
        is_sentence = (rows > 0).float().unsqueeze(0)
        pairs = self.compare(states, features, offsets)

        def at(offset: int) -> Tensor:
            return greatest(pairs, (offsets == offset).float() * is_sentence)

        near = [at(-2), at(-1), at(1), at(2), shifted(at(2), -1), pairs[:, 0]]
        far = [greatest(pairs, (side * offsets > 1).float() * is_sentence) for side in (-1, 1)]
        states = self.joint_block(states, *near, *far, facts[:, JAPANESE], facts[:, EDGES])
        connective = self.stated(connectives[:, 0]) + self.phrase(connectives[:, 1])
        slots = self.relation[:-1](torch.cat([states, *(shifted(connective, by) for by in (-2, -1, 1))], 1))
        relations = self.relation[-1](slots)
        is_stated = (connectives[:, :1] == torch.arange(len(RELATIONS))).float()
        phrases = self.wording(torch.cat([slots, STATED_SCALE * is_stated], 1)).log_softmax(1)
        wording = phrases.gather(1, connectives[:, 1:].long())

        def quick(columns: Tensor) -> Tensor:
            distrust = torch.ones_like(columns[:, :1]) * (1 - trust)
            return torch.cat([columns * trust, columns * (trust * familiar), distrust], 1)

        quick_break = quick(facts[:, QUICK_BREAK])
        states = self.break_block(states, around(connective), around(quick_break))
        parting = self.parting(torch.cat([states, quick_break], 1))

        paragraph = facts[:, OPENS_PARAGRAPH].cumsum(0)
        together = (paragraph.unsqueeze(0) == paragraph.unsqueeze(1)).float() * (offsets != 0).float()
        company = together.sum(1, keepdim=True)
        in_paragraph = [
            (pairs * together.unsqueeze(2)).sum(1) / company.clamp(min=1),
            greatest(pairs, together * facts[:, OPENS_PARAGRAPH]),
            greatest(pairs, (1 - together) * (offsets.abs() > 1).float() * is_sentence),
        ]
        layout = [around(facts[:, LAYOUT]), torch.log(company + 1) / 2, (paragraph.unsqueeze(1) == 1).float()]
        likelihoods = relations.detach().log_softmax(1)
        stated = (likelihoods * is_stated).sum(1, keepdim=True)
        among_connectives = (stated - likelihoods[:, 1:].exp().sum(1, keepdim=True).log()) * (
            1 - is_stated[:, :1]
        )
        fit = torch.cat([likelihoods / 3 + 1.5, stated / 2, among_connectives / 2], 1)
        quick_verdicts = quick((facts[:, QUICK_VERDICTS] + 3) / 3)
        context = [around(quick_verdicts), fit, connective, around(parting.detach() / 2)]
        states = self.layout_block(states, *in_paragraph, *layout, *context)
        whole = states.mean(0, keepdim=True).expand_as(states)
        states = self.verdict_block(states, whole, fit, connective)
        verdicts = self.verdict(torch.cat([states, quick_verdicts, fit], 1))

        # A place is judged by the sentence before it and the one after it.
        following = functional.pad(pairs, (0, 0, 0, 1))[:, 1:]
        pointers = self.pointers(torch.cat([pairs, following], 2))
        barred = 1 - (offsets != 0).float() * is_sentence
        return torch.cat([parting, verdicts], 1), relations, wording, pointers + HIDDEN * barred.unsqueeze(2)

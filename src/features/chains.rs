//! Lexical chains: runs of nouns from one thesaurus class, with the gaps between them.

use smallvec::SmallVec;

use crate::language::{Lexicon, Parsed, Word};

/// A stretch of this many sentences without a member is a gap.
pub const SHORTEST_GAP: usize = 3;
/// After this many, the chain has ended.
const LONGEST_GAP: usize = 12;
/// What the chains do at a joint follows from the members within this many sentences.
pub const REACH: usize = LONGEST_GAP + 2;

/// In one sentence. With `LONGEST_GAP`, this bounds the stack.
const MOST_NOUNS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub sentence: usize,
    /// Its index in the sentence's words.
    pub word: usize,
    pub modifier: u32,
    /// In a chain, those that the chain still had once this member had joined.
    pub senses: Senses,
}

#[derive(Clone, Debug, Default)]
pub struct Chain {
    /// Most chains have one member, and are built again for every joint.
    pub members: SmallVec<[Member; 2]>,
}

/// What a word may mean: two thesaurus classes, or one twice, or itself if the thesaurus lacks it.
pub type Senses = [u32; 2];

fn senses(lexicon: &Lexicon, word: &Word) -> Senses {
    /// Sets a word's own key apart from the numbers of thesaurus classes.
    const NOT_A_CLASS: u32 = 1 << 31;
    let mut classes = lexicon.senses(word.entry).map(u32::from);
    let first = classes.next().unwrap_or(word.key | NOT_A_CLASS);
    [first, classes.next().unwrap_or(first)]
}

/// Chains are kept on a stack, most recently extended on top. A word joins the first chain that
/// shares a sense with it, which settles the sense of both by the nearest context.
pub fn build(mentions: impl Iterator<Item = Member>) -> Vec<Chain> {
    struct Open {
        senses: Senses,
        chain: usize,
        last_sentence: usize,
    }
    let mut stack: Vec<Open> = Vec::with_capacity(64);
    let mut chains: Vec<Chain> = Vec::with_capacity(64);
    for member @ Member { senses, .. } in mentions {
        stack.drain(..stack.partition_point(|open| member.sentence - open.last_sentence > LONGEST_GAP + 1));
        let shared = |sense: u32| (sense == senses[0]) | (sense == senses[1]);
        let place = stack.iter().rposition(|open| shared(open.senses[0]) | shared(open.senses[1]));
        let (senses, chain) = match place.map(|place| stack.remove(place)) {
            Some(Open { senses: [first, second], chain, .. }) => (
                [if shared(first) { first } else { second }, if shared(second) { second } else { first }],
                chain,
            ),
            None => (senses, chains.len()),
        };
        chains.resize_with(chains.len().max(chain + 1), Chain::default);
        chains[chain].members.push(Member { senses, ..member });
        stack.push(Open { senses, chain, last_sentence: member.sentence });
    }
    chains
}

pub fn nouns(sentence: usize, parsed: &Parsed) -> impl Iterator<Item = Member> {
    let lexicon = Lexicon::of(parsed.language);
    let nouns = parsed.words.iter().enumerate().filter(|(_, word)| word.class.is_noun()).take(MOST_NOUNS);
    nouns.map(move |(index, word)| Member {
        sentence,
        word: index,
        modifier: word.modifier,
        senses: senses(lexicon, word),
    })
}

/// Every noun is in exactly one of the chains, if only by itself.
pub fn of_nouns<'a>(sentences: impl Iterator<Item = &'a Parsed>) -> Vec<Chain> {
    build(sentences.enumerate().flat_map(|(sentence, parsed)| nouns(sentence, parsed)))
}

/// Each sentence's members, in order and numbered as if it stood first, with their chains' senses and
/// latest modifiers. Built again from `REACH` sentences of these, chains go on as they would have.
pub fn settled(chains: &[Chain], sentences: usize) -> Vec<Vec<Member>> {
    let mut settled = vec![Vec::new(); sentences];
    for chain in chains {
        let mut modifier = 0;
        for &member in &chain.members {
            modifier = if member.modifier == 0 { modifier } else { member.modifier };
            settled[member.sentence].push(Member { sentence: 0, modifier, ..member });
        }
    }
    settled.iter_mut().for_each(|members| members.sort_unstable_by_key(|member| member.word));
    settled
}

impl Chain {
    pub fn sentences(&self) -> std::ops::RangeInclusive<usize> {
        let sentence = |member: Option<&Member>| member.map_or(0, |member| member.sentence);
        sentence(self.members.first())..=sentence(self.members.last())
    }

    /// Whether it ties two sentences together.
    pub fn links(&self) -> bool {
        self.sentences().start() < self.sentences().end()
    }
}

/// What the chains do at the joint before a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points {
    pub changed_modifiers: u16,
    pub chain_starts: u16,
    pub chain_ends: u16,
    pub gap_starts: u16,
    pub gap_ends: u16,
}

/// One entry per joint, from before the first sentence to after the last.
pub fn points(chains: &[Chain], sentences: usize) -> Vec<Points> {
    let mut points = vec![Points::default(); sentences + 1];
    for chain in chains.iter().filter(|chain| chain.links()) {
        points[*chain.sentences().start()].chain_starts += 1;
        points[chain.sentences().end() + 1].chain_ends += 1;
        let mut modifier = chain.members[0].modifier;
        for &[earlier, later] in chain.members.array_windows() {
            if later.sentence - earlier.sentence > SHORTEST_GAP {
                points[earlier.sentence + 1].gap_starts += 1;
                points[later.sentence].gap_ends += 1;
            }
            if later.modifier != 0 {
                let changed =
                    later.sentence > earlier.sentence && modifier != 0 && modifier != later.modifier;
                points[later.sentence].changed_modifiers += u16::from(changed);
                modifier = later.modifier;
            }
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(sentence: usize) -> Member {
        Member { sentence, word: 0, modifier: 0, senses: [0; 2] }
    }

    /// Chains b, c and d of Mochizuki et al.'s figure 1. Sentences count from 1, as there, so the
    /// paper's point (n, n + 1) is the joint before sentence n + 1.
    #[test]
    fn chains_and_gaps_score_the_points_of_figure_1() {
        let chains = [vec![4, 5, 10, 11, 12, 13], vec![14, 15, 16], vec![8, 9]]
            .map(|sentences| Chain { members: sentences.into_iter().map(member).collect() });
        let points = points(&chains, 25);
        let marked = |count: fn(&Points) -> u16| {
            (1..25).filter(|&n| count(&points[n]) == 1).map(|n| (n - 1, n)).collect::<Vec<_>>()
        };
        assert_eq!(marked(|p| p.chain_starts), [(3, 4), (7, 8), (13, 14)]);
        assert_eq!(marked(|p| p.chain_ends), [(9, 10), (13, 14), (16, 17)]);
        assert_eq!(marked(|p| p.gap_starts), [(5, 6)]);
        assert_eq!(marked(|p| p.gap_ends), [(9, 10)]);
    }

    #[test]
    fn the_most_recent_chain_picks_the_sense() {
        let (money, river) = (1, 2);
        let words = [[money; 2], [river; 2], [money, river], [money; 2], [money, river]];
        let chains = build(words.into_iter().enumerate().map(|(n, senses)| Member { senses, ..member(n) }));
        let sentences: Vec<Vec<_>> =
            chains.iter().map(|c| c.members.iter().map(|m| m.sentence).collect()).collect();
        assert_eq!(sentences, [vec![0, 3, 4], vec![1, 2]]);
    }

    #[test]
    fn a_new_modifier_scores_its_point() {
        let members =
            [(0, 7), (1, 0), (2, 7), (3, 8)].map(|(n, modifier)| Member { modifier, ..member(n) })[..].into();
        let changes: Vec<_> = points(&[Chain { members }], 4).iter().map(|p| p.changed_modifiers).collect();
        assert_eq!(changes, [0, 0, 0, 1, 0]);
    }
}

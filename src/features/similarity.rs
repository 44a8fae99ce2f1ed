//! How two sentences' words match, exactly and by meaning.

use super::Reading;
use crate::language::{Lexicon, Role, Status, TokenClass, VECTOR_WIDTH, Word};

/// Only a sentence's first words are matched, which keeps a pair's cost bounded.
const MOST_WORDS: usize = 40;
const SIMILARITY_SCALE: f32 = 1.0 / (255.0 * 255.0);
/// Unrelated words reach this cosine by chance.
const CHANCE: f32 = 0.25;

pub const PAIR_WIDTH: usize = 24;

type Wide = [i16; VECTOR_WIDTH];

/// A set of keys, small enough to compare in a few instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bloom([u64; 8]);

impl Bloom {
    pub fn of(keys: impl IntoIterator<Item = u32>) -> Self {
        let mut blocks = [0; 8];
        keys.into_iter().for_each(|key| blocks[(key >> 29) as usize] |= 1 << (key >> 23 & 63));
        Self(blocks)
    }

    /// Beyond what chance would give.
    #[inline(always)]
    fn overlap(&self, other: &Self) -> f32 {
        let bits = |blocks: [u64; 8]| blocks.iter().map(|block| block.count_ones()).sum::<u32>() as f32;
        let (first, second, common) =
            (bits(self.0), bits(other.0), bits(std::array::from_fn(|block| self.0[block] & other.0[block])));
        4.0 * (common - first * second / 512.0) / ((first + 2.0) * (second + 2.0)).sqrt()
    }
}

/// A word, and the best match that it has found so far on each side.
#[derive(Clone, Copy, Debug)]
pub struct Matched {
    pub key: u32,
    pub weight: f32,
    pub role: Role,
    pub class: TokenClass,
    pub status: Status,
    /// In sentences, to the nearest repeat before it and after it. 0 means none.
    pub repeat: [u8; 2],
    pub closest: [f32; 2],
    /// The same, in the two sentences that adjoin its own.
    pub adjoining: [f32; 2],
}

/// A sentence, laid out for comparing.
pub struct Profile<'a> {
    reading: &'a Reading,
    pub words: Vec<Matched>,
    /// Widened, so that dot products compile to multiply-add instructions.
    vectors: Vec<Wide>,
    pub meaning: Wide,
    pub mass: f32,
}

#[inline(always)]
pub fn cosine(a: &Wide, b: &Wide) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).fold(0, i32::wrapping_add) as f32
        * SIMILARITY_SCALE
}

impl<'a> Profile<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let lexicon = Lexicon::of(reading.language);
        let count = reading.parsed.words.len().min(MOST_WORDS);
        let (mut words, mut vectors) = (Vec::<Matched>::with_capacity(count), Vec::with_capacity(count));
        for word in &reading.parsed.words {
            if let Some(seen) = words.iter_mut().find(|seen| seen.key == word.key) {
                seen.role = seen.role.max(word.role);
            } else if words.len() < MOST_WORDS {
                let Word { key, role, class, status, .. } = *word;
                words.push(Matched {
                    key,
                    weight: word.weight(),
                    role,
                    class,
                    status,
                    repeat: [0; 2],
                    closest: [0.0; 2],
                    adjoining: [0.0; 2],
                });
                vectors.push(
                    lexicon.vector(word.entry).map_or([0; VECTOR_WIDTH], |vector| vector.map(i16::from)),
                );
            }
        }
        let mass = words.iter().map(|word| word.weight).sum();
        Self { reading, words, vectors, meaning: reading.meaning.map(i16::from), mass }
    }

    /// What share of this sentence the other one covers, given each word's best match there.
    #[inline(always)]
    fn coverage(&mut self, best: &[f32], side: usize, distance: u8) -> [f32; 6] {
        let (mut exact, mut soft, mut subject, mut opening) = (0.0, 0.0, 0.0_f32, 0.0_f32);
        let (mut rarest, mut strongest) = (0.0_f32, 0.0_f32);
        for (index, (word, &best)) in self.words.iter_mut().zip(best).enumerate() {
            let related = (best.min(1.0) - CHANCE).max(0.0) / (1.0 - CHANCE);
            if best == SAME_WORD {
                exact += word.weight;
                rarest = rarest.max(word.weight);
                if word.repeat[side] == 0 || distance < word.repeat[side] {
                    word.repeat[side] = distance;
                }
            } else {
                word.closest[side] = word.closest[side].max(best);
                strongest = strongest.max(related * word.weight);
            }
            if distance == 1 {
                word.adjoining[side] = related;
            }
            soft += related * word.weight;
            subject = subject.max(if word.role >= Role::Subject { related } else { 0.0 });
            opening = opening.max(if index < 2 { related } else { 0.0 });
        }
        let share = |amount: f32| 3.0 * amount / (self.mass + 0.5);
        [share(exact), share(soft), subject, opening, rarest, 2.0 * strongest]
    }
}

const SAME_WORD: f32 = 2.0;

/// Compares two sentences `distance` apart, and notes in each word what it matched.
#[multiversion::multiversion(targets("x86_64+avx512bw+avx512vl+avx512vnni+popcnt", "x86_64+avx2+popcnt"))]
pub fn compare(earlier: &mut Profile<'_>, later: &mut Profile<'_>, distance: u8) -> [f32; PAIR_WIDTH] {
    let (mut forward, mut backward) = ([0.0_f32; MOST_WORDS], [0.0_f32; MOST_WORDS]);
    let mut shared = 0.0;
    for ((word, vector), ahead) in earlier.words.iter().zip(&earlier.vectors).zip(&mut forward) {
        for ((other, other_vector), behind) in later.words.iter().zip(&later.vectors).zip(&mut backward) {
            let similarity = if word.key == other.key { SAME_WORD } else { cosine(vector, other_vector) };
            *ahead = if similarity > *ahead { similarity } else { *ahead };
            *behind = if similarity > *behind { similarity } else { *behind };
        }
        shared += if *ahead == SAME_WORD { word.weight } else { 0.0 };
    }
    let (first, second) = (earlier.reading, later.reading);
    let years = first.parsed.year.zip(second.parsed.year).map(|(from, to)| f32::from(to) - f32::from(from));
    let same_opening = first
        .parsed
        .tokens
        .iter()
        .zip(&second.parsed.tokens)
        .take(3)
        .take_while(|(a, b)| a.key == b.key)
        .count();
    let same_closing = first
        .parsed
        .tokens
        .iter()
        .rev()
        .zip(second.parsed.tokens.iter().rev())
        .take(5)
        .take_while(|(a, b)| a.key == b.key)
        .count();
    let closing = earlier.words.len().saturating_sub(3)..earlier.words.len();
    let mut values = [0.0; PAIR_WIDTH];
    values[..6].copy_from_slice(&earlier.coverage(&forward, 1, distance));
    values[6..12].copy_from_slice(&later.coverage(&backward, 0, distance));
    values[12..].copy_from_slice(&[
        2.0 * cosine(&earlier.meaning, &later.meaning),
        f32::sqrt(shared),
        first.fragments.overlap(&second.fragments),
        first.phrases.overlap(&second.phrases),
        0.5 * same_opening as f32,
        0.25 * same_closing as f32,
        f32::from(years.is_some()),
        f32::from(years.is_some_and(|years| years < 0.0)),
        years.map_or(0.0, |years| 0.4 * years.abs().ln_1p()),
        forward[closing].iter().fold(0.0, |best, value| value.min(1.0).max(best)),
        0.4 * earlier.mass.sqrt(),
        0.4 * later.mass.sqrt(),
    ]);
    values
}

//! How two sentences' words match, exactly and by meaning.

use super::concatenated;
use crate::language::{Lexicon, Parsed, Role, Status, Token, TokenClass, UNIT_LENGTH, VECTOR_WIDTH, Word};

/// Only a sentence's first words are matched, which keeps a pair's cost bounded.
const MOST_WORDS: usize = 40;
const SIMILARITY_SCALE: f32 = 1.0 / (UNIT_LENGTH * UNIT_LENGTH);
/// Unrelated words reach this cosine by chance.
const CHANCE: f32 = 0.25;
/// Stands in for the cosine of a word with itself, and is above any real one.
const SAME_WORD: f32 = 2.0;
/// The content words that count as a sentence's opening, and as its close.
const OPENING_WORDS: usize = 2;
const CLOSING_WORDS: usize = 3;
/// How far in from each end two sentences are compared token by token.
const OPENING_TOKENS: usize = 3;
const CLOSING_TOKENS: usize = 5;

/// Gains bring each column to about the size of 1. Trained models depend on their exact values.
mod gain {
    pub const COVERED_SHARE: f32 = 3.0;
    pub const STRONGEST_RELATIVE: f32 = 2.0;
    pub const MEANING: f32 = 2.0;
    pub const OVERLAP: f32 = 4.0;
    pub const SAME_OPENING: f32 = 0.5;
    pub const SAME_CLOSING: f32 = 0.25;
    pub const YEARS_APART: f32 = 0.4;
    pub const MASS: f32 = 0.4;
}

/// A pair's columns: the `Coverage` of the earlier sentence, that of the later, and their `Likeness`.
pub const PAIR_WIDTH: usize = 2 * Coverage::WIDTH + Likeness::WIDTH;

/// The sides of a sentence, as indices into the pairs in `Matched`.
pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

type Wide = [i16; VECTOR_WIDTH];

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
    /// The cosine of the most similar other word.
    pub closest: [f32; 2],
    /// Its `relatedness` to the sentence just before its own, and to the one just after.
    pub adjoining: [f32; 2],
}

/// A sentence, laid out for comparing.
pub struct Profile<'a> {
    parsed: &'a Parsed,
    pub words: Vec<Matched>,
    /// Widened, so that dot products compile to multiply-add instructions.
    vectors: Vec<Wide>,
    pub meaning: Wide,
    /// The sum of its words' weights: how much it says.
    pub mass: f32,
}

/// How much of one sentence another one covers. Each field is a column, in this order.
#[derive(Default)]
struct Coverage {
    /// The share of its mass that the other repeats.
    repeated: f32,
    /// The same, with each word counted by its `relatedness`.
    related: f32,
    /// The best `relatedness` of a subject or topic.
    subject: f32,
    /// The best `relatedness` of an opening word.
    opening: f32,
    /// The weight of the rarest word that is repeated.
    rarest_repeat: f32,
    /// The greatest weight times `relatedness` of a word that is not.
    strongest_relative: f32,
}

impl Coverage {
    const WIDTH: usize = 6;

    #[inline(always)]
    fn columns(self) -> [f32; Self::WIDTH] {
        [self.repeated, self.related, self.subject, self.opening, self.rarest_repeat, self.strongest_relative]
    }
}

/// What two sentences have in common as wholes. Each field is a column, in this order.
struct Likeness {
    /// The cosine of their mean word vectors.
    meaning: f32,
    /// The root of the mass of the words in both.
    shared_words: f32,
    /// Overlap in parts of words, and in pairs of tokens.
    shared_fragments: f32,
    shared_phrases: f32,
    /// How many tokens they start with alike, and end with alike.
    same_opening: f32,
    same_closing: f32,
    /// Whether both name a year, whether the later names an earlier one, and the logarithm of the gap.
    both_dated: f32,
    goes_back_in_time: f32,
    years_apart: f32,
    /// The best match for a closing word of the earlier one, which is where new things are introduced.
    close_taken_up: f32,
    /// The root of each one's mass.
    earlier_mass: f32,
    later_mass: f32,
}

impl Likeness {
    const WIDTH: usize = 12;

    #[inline(always)]
    fn columns(self) -> [f32; Self::WIDTH] {
        [
            self.meaning,
            self.shared_words,
            self.shared_fragments,
            self.shared_phrases,
            self.same_opening,
            self.same_closing,
            self.both_dated,
            self.goes_back_in_time,
            self.years_apart,
            self.close_taken_up,
            self.earlier_mass,
            self.later_mass,
        ]
    }
}

/// A word's best match, rescaled so that chance is 0 and the same word is 1.
#[inline(always)]
fn relatedness(best_match: f32) -> f32 {
    (best_match.min(1.0) - CHANCE).max(0.0) / (1.0 - CHANCE)
}

#[inline(always)]
fn common_run<'a>(
    first: impl Iterator<Item = &'a Token>,
    second: impl Iterator<Item = &'a Token>,
    most: usize,
) -> f32 {
    first.zip(second).take(most).take_while(|(a, b)| a.key == b.key).count() as f32
}

#[inline(always)]
pub fn cosine(a: &Wide, b: &Wide) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).fold(0, i32::wrapping_add) as f32
        * SIMILARITY_SCALE
}

impl<'a> Profile<'a> {
    pub fn new(parsed: &'a Parsed) -> Self {
        let lexicon = Lexicon::of(parsed.language);
        let count = parsed.words.len().min(MOST_WORDS);
        let (mut words, mut vectors) = (Vec::<Matched>::with_capacity(count), Vec::with_capacity(count));
        for word in &parsed.words {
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
        Self { parsed, words, vectors, meaning: parsed.vector.map(i16::from), mass }
    }

    /// Given each word's best match in a sentence `distance` away on one `side`. Notes it in the word too.
    #[inline(always)]
    fn coverage(&mut self, best: &[f32], side: usize, distance: u8) -> Coverage {
        /// Added to the mass, so that one word is not the whole of a short sentence.
        const SMOOTHING: f32 = 0.5;
        let mut found = Coverage::default();
        for (index, (word, &best)) in self.words.iter_mut().zip(best).enumerate() {
            let related = relatedness(best);
            if best == SAME_WORD {
                found.repeated += word.weight;
                found.rarest_repeat = found.rarest_repeat.max(word.weight);
                if word.repeat[side] == 0 || distance < word.repeat[side] {
                    word.repeat[side] = distance;
                }
            } else {
                word.closest[side] = word.closest[side].max(best);
                found.strongest_relative = found.strongest_relative.max(related * word.weight);
            }
            if distance == 1 {
                word.adjoining[side] = related;
            }
            found.related += related * word.weight;
            found.subject = found.subject.max(if word.role >= Role::Subject { related } else { 0.0 });
            found.opening = found.opening.max(if index < OPENING_WORDS { related } else { 0.0 });
        }
        let share = |amount: f32| gain::COVERED_SHARE * amount / (self.mass + SMOOTHING);
        Coverage {
            repeated: share(found.repeated),
            related: share(found.related),
            strongest_relative: gain::STRONGEST_RELATIVE * found.strongest_relative,
            ..found
        }
    }
}

/// Compares two sentences `distance` apart, and notes in each word what it matched.
#[multiversion::multiversion(targets("x86_64+avx512bw+avx512vl+avx512vnni+popcnt", "x86_64+avx2+popcnt"))]
pub fn compare(earlier: &mut Profile<'_>, later: &mut Profile<'_>, distance: u8) -> [f32; PAIR_WIDTH] {
    // The best match of each earlier word among the later ones, and the other way round.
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
    let (first, second) = (earlier.parsed, later.parsed);
    let years = first.year.zip(second.year).map(|(from, to)| f32::from(to) - f32::from(from));
    let (first_tokens, second_tokens) = (first.tokens.iter(), second.tokens.iter());
    let closing = earlier.words.len().saturating_sub(CLOSING_WORDS)..earlier.words.len();
    let likeness = Likeness {
        meaning: gain::MEANING * cosine(&earlier.meaning, &later.meaning),
        shared_words: f32::sqrt(shared),
        shared_fragments: gain::OVERLAP * first.fragments.overlap(&second.fragments),
        shared_phrases: gain::OVERLAP * first.phrases.overlap(&second.phrases),
        same_opening: gain::SAME_OPENING
            * common_run(first_tokens.clone(), second_tokens.clone(), OPENING_TOKENS),
        same_closing: gain::SAME_CLOSING
            * common_run(first_tokens.rev(), second_tokens.rev(), CLOSING_TOKENS),
        both_dated: f32::from(years.is_some()),
        goes_back_in_time: f32::from(years.is_some_and(|years| years < 0.0)),
        years_apart: years.map_or(0.0, |years| gain::YEARS_APART * years.abs().ln_1p()),
        close_taken_up: forward[closing].iter().fold(0.0, |best, value| value.min(1.0).max(best)),
        earlier_mass: gain::MASS * earlier.mass.sqrt(),
        later_mass: gain::MASS * later.mass.sqrt(),
    };
    let coverages =
        [earlier.coverage(&forward, AFTER, distance), later.coverage(&backward, BEFORE, distance)];
    concatenated(&[coverages.map(Coverage::columns).as_flattened(), &likeness.columns()])
}

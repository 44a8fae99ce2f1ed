//! What is known about a word apart from any model: its vector, rarity, thesaurus classes and synonyms.
//! `models/scripts/derive_lexicon.py` writes the files.

use std::sync::LazyLock;

use safetensors::SafeTensors;

use super::Language;

pub const VECTOR_WIDTH: usize = 128;
/// The length of a unit vector that is stored in whole numbers.
pub const UNIT_LENGTH: f32 = 255.0;
pub type WordVector = [i8; VECTOR_WIDTH];

const MISSING: u16 = u16::MAX;
/// Rarity is stored as 12 × log₂ of the frequency rank. Ranks up to 32 carry no weight.
const COMMONEST: u8 = 60;
const RAREST: u8 = 200;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    row: u16,
    rarity: u8,
    /// Words with the same group above 0 are synonyms.
    pub synonym_group: u16,
}

impl Entry {
    pub fn rarity(self) -> f32 {
        f32::from(self.rarity.clamp(COMMONEST + 7, RAREST) - COMMONEST) / f32::from(RAREST - COMMONEST)
    }
}

/// Borrowed from the binary, so only the pages in use are ever read.
pub struct Lexicon {
    keys: &'static [[u8; 4]],
    rows: &'static [[u8; 2]],
    rarity: &'static [u8],
    synonyms: &'static [[u8; 2]],
    vectors: &'static [WordVector],
    classes: &'static [[[u8; 2]; 2]],
}

impl Lexicon {
    pub fn of(language: Language) -> &'static Self {
        static JAPANESE_FILE: &[u8] = include_bytes!("../../models/ja/lexicon.safetensors");
        static ENGLISH_FILE: &[u8] = include_bytes!("../../models/en/lexicon.safetensors");
        static JAPANESE: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::embedded(JAPANESE_FILE));
        static ENGLISH: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::embedded(ENGLISH_FILE));
        language.pick(&JAPANESE, &ENGLISH)
    }

    fn embedded(bytes: &'static [u8]) -> Self {
        let file = SafeTensors::deserialize(bytes).expect("the embedded lexicon is valid");
        let data = |name: &str| file.tensor(name).expect("the embedded lexicon is complete").data();
        Self {
            keys: bytemuck::cast_slice(data("keys")),
            rows: bytemuck::cast_slice(data("rows")),
            rarity: data("rarity"),
            synonyms: bytemuck::cast_slice(data("synonyms")),
            vectors: bytemuck::cast_slice(data("vectors")),
            classes: bytemuck::cast_slice(data("classes")),
        }
    }

    pub fn entry(&self, key: u32) -> Entry {
        match self.keys.binary_search_by_key(&key, |&bytes| u32::from_le_bytes(bytes)) {
            Ok(index) => Entry {
                row: u16::from_le_bytes(self.rows[index]),
                rarity: self.rarity[index],
                synonym_group: u16::from_le_bytes(self.synonyms[index]),
            },
            Err(_) => Entry { row: MISSING, rarity: RAREST, synonym_group: 0 },
        }
    }

    pub fn vector(&self, entry: Entry) -> Option<&'static WordVector> {
        self.vectors.get(usize::from(entry.row))
    }

    /// The thesaurus classes of a word's senses, likeliest first.
    pub fn senses(&self, entry: Entry) -> impl Iterator<Item = u16> + use<> {
        let classes = self.classes.get(usize::from(entry.row)).into_iter().flatten();
        classes.map(|&bytes| u16::from_le_bytes(bytes)).filter(|&class| class != MISSING)
    }
}

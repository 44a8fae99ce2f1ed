//! English function words, from which the roles of the words between them are guessed.

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closed {
    /// Not a function word.
    Open,
    Definite,
    Indefinite,
    Personal,
    Preposition,
    Auxiliary,
    /// Opens a clause.
    Linker,
    Other,
}

const WORDS: [(Closed, &str); 7] = [
    (Closed::Definite, "the this these those its his her their our my your such"),
    (
        Closed::Indefinite,
        "a an some any many much few several each every no all both another other most more either neither",
    ),
    (Closed::Personal, "i we you he she it they me us him them"),
    (
        Closed::Preposition,
        "of in on at by for with from to into onto about over under between among through during without within against \
         across after before around toward towards upon like as than despite beyond per via near off out up down",
    ),
    (
        Closed::Auxiliary,
        "is are was were be been being am has have had do does did will would can could shall should may might must \
         isn't aren't wasn't weren't don't doesn't didn't won't can't cannot couldn't wouldn't shouldn't hasn't haven't hadn't",
    ),
    (
        Closed::Linker,
        "that which who whom whose when where while if because although though since unless until whether but so how why what whereas",
    ),
    (
        Closed::Other,
        "and or nor not also very too just only even then there here now yet still however therefore thus hence one own \
         same itself themselves himself herself myself ourselves yourself something anything nothing everything someone \
         anyone everyone often always never already again ever quite rather well perhaps maybe instead moreover",
    ),
];

pub fn of(lower_case: &str) -> Closed {
    static CLASSES: LazyLock<HashMap<&str, Closed>> = LazyLock::new(|| {
        WORDS.iter().flat_map(|&(class, list)| list.split(' ').map(move |word| (word, class))).collect()
    });
    CLASSES.get(lower_case).copied().unwrap_or(Closed::Open)
}

mod cues;
mod split;
mod words;

use super::{Attachment, Boundary, Grammar, Morphology, Relation};

/// Even with no comma after them, these are no part of the clause. また, そこで and 特に may be.
const DETACHABLE: &str = "しかし しかしながら だが ですが ところが けれども そして しかも したがって だから ですから つまり すなわち \
                          要するに ただし ところで たとえば 例えば でも けれど だけど それでも それなのに \
                          それにしても とはいえ あるいは または もしくは";
/// Before these a connective is the start of a longer word: だからって, or だがら typed for だから.
const RUNNING_ON: [char; 4] = ['っ', 'ー', 'ん', 'ら'];
/// With a particle after them, these are nouns.
const NOUNS: [&str; 3] = ["その結果", "他方", "反面"];
const DEFINING: [&str; 3] = ["というのは", "と言うのは", "とは"];

pub struct Japanese;

impl Grammar for Japanese {
    fn split(&self, paragraph: &str, sentences: &mut Vec<Boundary>) {
        split::split(paragraph, sentences);
    }

    fn parse(&self, sentence: &str) -> Morphology {
        words::parse(sentence)
    }

    fn attachment(&self, phrase: &str, rest: &str) -> Attachment {
        let needs_no_comma =
            DETACHABLE.split(' ').any(|known| known == phrase) && !rest.starts_with(RUNNING_ON);
        if needs_no_comma || rest.starts_with(['、', '，', '､', ',']) {
            Attachment::Detachable
        } else if NOUNS.contains(&phrase) && rest.starts_with(['は', 'が', 'を', 'に', 'の', 'も']) {
            Attachment::Literal
        } else {
            Attachment::Bound
        }
    }

    fn defined_term<'a>(&self, sentence: &'a str) -> Option<&'a str> {
        let end = DEFINING.iter().filter_map(|marker| sentence.find(marker)).min()?;
        // One character is more often the start of ことは or あとは.
        Some(sentence[..end].trim_matches(['「', '」'])).filter(|term| term.chars().count() > 1)
    }

    fn connective(&self, relation: Relation, polite: bool) -> Option<&'static str> {
        Some(match relation {
            Relation::Addition => "さらに",
            Relation::Consequence if polite => "ですから",
            Relation::Consequence => "そのため",
            Relation::Contrast => "しかし",
            Relation::Comparison => "一方",
            Relation::Shift => "ところで",
            Relation::Restatement => "つまり",
            Relation::Example => "たとえば",
            Relation::Supplement => "ただし",
            Relation::Emphasis => "むしろ",
            // なぜなら needs から at the other end of the sentence.
            Relation::Reason => return None,
        })
    }
}

mod cues;
mod split;
mod words;

use super::{Attachment, Boundary, Grammar, Morphology, Relation};

/// Even with no comma after them, these are no part of the clause. また, そこで and 特に may be.
const DETACHABLE: &str = "しかし しかしながら だが ですが ところが けれども そして しかも したがって だから ですから つまり すなわち \
                          要するに ただし ところで たとえば 例えば でも けれど だけど それでも それなのに \
                          それにしても とはいえ あるいは または もしくは";
/// With a particle after them, these are nouns.
const NOUNS: [&str; 3] = ["その結果", "他方", "反面"];

pub struct Japanese;

impl Grammar for Japanese {
    fn split(&self, paragraph: &str, sentences: &mut Vec<Boundary>) {
        split::split(paragraph, sentences);
    }

    fn parse(&self, sentence: &str) -> Morphology {
        words::parse(sentence)
    }

    fn attachment(&self, phrase: &str, rest: &str) -> Attachment {
        if rest.starts_with(['、', '，', '､', ',']) || DETACHABLE.split(' ').any(|known| known == phrase)
        {
            Attachment::Detachable
        } else if NOUNS.contains(&phrase) && rest.starts_with(['は', 'が', 'を', 'に', 'の', 'も']) {
            Attachment::Literal
        } else {
            Attachment::Bound
        }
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

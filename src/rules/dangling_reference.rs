//! `dangling-reference`: a reference back, at the very start of a text.

use super::{Detector, Finding, Pattern};
use crate::config::{Rule, Settings};
use crate::essay::Essay;
use crate::messages::Message;

pub const DETECTOR: Detector = Detector { rules: &[Rule::DanglingReference], margin: 1, detect };

/// Later in a sentence, these may refer to its own first half.
static OPENING: Pattern = Pattern::new(
    r"^(?:後者|前者|その理由|そのため|その結果|このように|以上のよう|以上のこと|したがって)",
    r"^(?:The (?:latter|former)(?-u:\b) (?:is|was|are|were|has|had|can|will)|For (?:this|that) reason|As a result,|Therefore,|This is (?:why|because))",
);
static ANYWHERE: Pattern = Pattern::new(
    r"前述|先述|上述|既述|(?:先|前|上)[にで]述べた",
    r"(?-u)\b(?:[Aa]forementioned|[Aa]s (?:mentioned|noted|stated|discussed|described) (?:above|earlier|before|previously))\b",
);

fn detect(essay: &Essay, index: usize, _: &Settings) -> Option<Finding> {
    if index > 0 || essay.marks(index).after_block {
        return None;
    }
    let found = OPENING.find(essay, index).or_else(|| ANYWHERE.find(essay, index))?;
    let phrase = found.as_str().trim_end_matches(',');
    let message = Message::new("dangling-reference").with("phrase", phrase);
    Some(Finding::new(Rule::DanglingReference, message).at(found.range().into()))
}

//! `paragraph-break`: a paragraph's breaks are chosen together, weighing each joint's score against
//! the lengths of the paragraphs that would result. The total is a sum over joints and paragraphs, so
//! when one break is accepted, the others are still the best division of what remains.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::Finding;
use super::series::ITEM;
use crate::config::{Rule, Settings};
use crate::edits;
use crate::messages::Message;
use crate::scores::logit;
use crate::scoring::Scored;
use crate::text::excerpt;

/// Added to a joint's log-odds. It and the spreads were set on held-out paragraphs of the corpus.
const BREAK_BONUS: f32 = 0.3;
const LIKELY_TANGENT: f32 = 0.8;
/// The standard deviation of a paragraph's log length, below the target and above it.
const SHORT_SPREAD: f32 = 1.2;
const LONG_SPREAD: f32 = 0.55;
/// Added again before "Second, …", which announces a new point.
const SIGNPOST_BONUS: f32 = 1.0;
/// Rules out a paragraph of one sentence, unless a requested count needs it.
const SCRAP_COST: f32 = 30.0;
/// The most places back that a paragraph may start, which keeps the search linear.
const LONGEST_STEP: usize = 40;
const MOST_SENTENCES_FOR_A_COUNT: usize = 3000;
const QUOTED_COLUMNS: usize = 16;

/// A place where a paragraph may start or end.
struct Joint {
    sentence: usize,
    /// Characters before it.
    offset: f32,
    gain: f32,
    existing: bool,
}

/// What a new break before a sentence is worth, if one can go there.
fn gain(scored: &Scored, index: usize) -> Option<f32> {
    let (essay, probability) = (&scored.essay, scored.scores(index).get(Rule::ParagraphBreak)?);
    let is_signpost = |index: usize| ITEM.find(essay, index).is_some();
    // The subject changes on both sides of a tangent, and a new paragraph does not repair it.
    if [index - 1, index].iter().any(|&side| scored.scores(side).get(Rule::OffTopic) > Some(LIKELY_TANGENT)) {
        return None;
    }
    // A signpost stays with the sentences that it introduces.
    if !essay.marks(index).finished || is_signpost(index - 1) || !edits::can_open_paragraph(essay, index) {
        return None;
    }
    Some(logit(probability) + BREAK_BONUS + if is_signpost(index) { SIGNPOST_BONUS } else { 0.0 })
}

fn joints(scored: &Scored, sentences: Range<usize>) -> Vec<Joint> {
    let (essay, mut joints, mut offset) = (&scored.essay, Vec::new(), 0.0);
    for sentence in sentences.clone() {
        let existing = sentence == sentences.start || essay.marks(sentence).opens_paragraph;
        let gain = if existing { Some(0.0) } else { gain(scored, sentence) };
        joints.extend(gain.map(|gain| Joint { sentence, offset, gain, existing }));
        offset += essay.parsed(sentence).characters as f32;
    }
    joints.push(Joint { sentence: sentences.end, offset, gain: 0.0, existing: true });
    joints
}

/// A prior on log length, in which too long is worse than too short.
fn length_cost(from: &Joint, to: &Joint, target: f32) -> f32 {
    let ratio = (to.offset - from.offset).max(1.0) / target;
    let scrap = (to.sentence - from.sentence < 2 || ratio < 0.25) && !(from.existing && to.existing);
    let spread = if ratio < 1.0 { SHORT_SPREAD } else { LONG_SPREAD };
    0.5 * (ratio.ln() / spread).powi(2) + if scrap { SCRAP_COST } else { 0.0 }
}

/// The new breaks of the best division, into exactly `count` paragraphs if that is given.
fn divide(joints: &[Joint], target: f32, count: Option<usize>) -> Vec<usize> {
    let step = count.map_or(LONGEST_STEP, |count| LONGEST_STEP.max(4 * joints.len() / count));
    // `best[layer][joint]` is the best total up to a joint, and the joint before it. With a count,
    // the layer is the number of paragraphs so far. Without one, there is a single layer.
    let (layers, down) = count.map_or((1, 0), |count| (count + 1, 1));
    let mut best = vec![vec![(f32::NEG_INFINITY, 0); joints.len()]; layers];
    best[0][0].0 = 0.0;
    for layer in down..layers {
        for end in 1..joints.len() {
            for start in (end.saturating_sub(step)..end).rev() {
                let total = best[layer - down][start].0 + joints[end].gain
                    - length_cost(&joints[start], &joints[end], target);
                if total > best[layer][end].0 {
                    best[layer][end] = (total, start);
                }
                if joints[start].existing {
                    break;
                }
            }
        }
    }
    let path = std::iter::successors(Some((layers - 1, joints.len() - 1)), |&(layer, end)| {
        (end > 0).then(|| (layer - down, best[layer][end].1))
    });
    let mut breaks: Vec<usize> =
        path.filter(|&(_, joint)| !joints[joint].existing).map(|(_, joint)| joints[joint].sentence).collect();
    breaks.reverse();
    breaks
}

/// Breaks that the writer asked for. A count includes the paragraphs that are already there.
pub fn propose(
    scored: &Scored,
    sentences: Range<usize>,
    count: Option<usize>,
    settings: &Settings,
) -> Result<Vec<usize>> {
    ensure!(!sentences.is_empty(), "there are no sentences to divide");
    let (essay, joints) = (&scored.essay, joints(scored, sentences.clone()));
    let Some(count) = count else {
        return Ok(divide(&joints, settings.paragraph_length.of(essay.language(sentences.start)), None));
    };
    ensure!(
        sentences.len() <= MOST_SENTENCES_FOR_A_COUNT,
        "a number of paragraphs can be asked for up to {MOST_SENTENCES_FOR_A_COUNT} sentences"
    );
    let (existing, most) = (joints.iter().filter(|joint| joint.existing).count() - 1, joints.len() - 1);
    ensure!(
        (existing..=most).contains(&count),
        "this text can be divided into {existing} to {most} paragraphs, not {count}"
    );
    let breaks = divide(&joints, essay.characters(sentences) as f32 / count as f32, Some(count));
    ensure!(breaks.len() + existing == count, "this text cannot be divided evenly into {count} paragraphs");
    Ok(breaks)
}

pub fn finding(scored: &Scored, index: usize) -> Finding {
    let essay = &scored.essay;
    let opening =
        excerpt(essay.prose.text(index), essay.language(index).pick(QUOTED_COLUMNS, QUOTED_COLUMNS + 8));
    let message = Message::new("paragraph-break").with("opening", opening);
    Finding {
        confidence: scored.scores(index).get(Rule::ParagraphBreak),
        ..Finding::new(Rule::ParagraphBreak, message)
    }
}

pub fn advise(scored: &Scored, paragraph: Range<usize>, settings: &Settings) -> Vec<usize> {
    let target = settings.paragraph_length.of(scored.essay.language(paragraph.start));
    if paragraph.len() < 4 { Vec::new() } else { divide(&joints(scored, paragraph), target, None) }
}

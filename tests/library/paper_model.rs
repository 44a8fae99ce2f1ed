//! The papers' models judge a section as a whole, though an edit has only a part of it read again.

use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use serde_json::json;

use super::common::{in_repository, seeded};
use super::support::project;
use crate::analysis::Analysis;
use crate::config::Rule;
use crate::prose::Format;
use crate::scoring::{Scored, Scorers};

/// The paragraphs of all the essays in one language, with no heading between them.
fn paragraphs(language: &str) -> String {
    let essays = std::fs::read_dir(in_repository("tests/essays")).unwrap().map(|entry| entry.unwrap());
    let mut essays =
        Vec::from_iter(essays.filter(|entry| entry.file_name().to_string_lossy().starts_with(language)));
    essays.sort_by_key(|entry| entry.file_name());
    let text =
        String::from_iter(essays.iter().map(|entry| std::fs::read_to_string(entry.path()).unwrap() + "\n"));
    text.lines()
        .filter(|line| line.ends_with(['。', '.']) && !line.starts_with('#'))
        .map(|line| format!("{line}\n\n"))
        .collect()
}

fn read(text: String, previous: Option<&Analysis>) -> Analysis {
    let project = project(Scorers::default(), json!({ "model": "paper" }));
    Analysis::new(text, Format::Markdown, &project, previous, &AtomicBool::new(false)).unwrap()
}

fn assert_as_if_read_whole(analysis: &Analysis) {
    let scored = &analysis.scored;
    for section in analysis.essay.prose.sections() {
        let whole = scored.quick_scorer(section.start).score(&scored.run(section.clone()), 0..section.len());
        let kept = [Rule::MissingLink.into(), Rule::ParagraphBreak.into()];
        assert_eq!(Vec::from_iter(section.map(|index| scored.scores(index).only(&kept))), whole);
    }
    assert_eq!(analysis.reports(), read(analysis.essay.source.clone(), None).reports());
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_long_section_after_sentences_are_cut_and_pasted(
        language in prop::sample::select(&["ja", "en"][..]),
        moves in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>()), 6),
    ) {
        let mut analysis = read(paragraphs(language).repeat(2), None);
        prop_assert!(analysis.essay.prose.sections().any(|section| section.len() > 150));
        for (from, to) in moves {
            let essay = &analysis.essay;
            let [from, to] = [from, to].map(|place| essay.span(place.index(essay.len())));
            let mut text = essay.source.clone();
            text.replace_range(to.start..to.end, from.of(&essay.source));
            analysis = read(text, Some(&analysis));
            assert_as_if_read_whole(&analysis);
        }
    }
}

#[test]
fn an_edit_that_puts_the_section_in_another_cluster_changes_every_break() {
    let before = read(paragraphs("en"), None);
    let after = read(before.essay.source.clone() + &"It rains. ".repeat(200), Some(&before));
    let readiness = |analysis: &Analysis| analysis.scored.scores(1).get(Rule::ParagraphBreak);
    assert_ne!(readiness(&before), readiness(&after));
    assert_as_if_read_whole(&after);
}

#[test]
fn a_key_in_a_long_section_makes_only_its_surroundings_stale() {
    let before = read(paragraphs("ja").repeat(8), None);
    let mut text = before.essay.source.clone();
    text.insert(before.essay.span(400).start, '猫');
    let (scorers, cancelled) = (&before.project.scorers, &AtomicBool::new(false));
    let (after, staleness) =
        Scored::new(text, before.essay.syntax, scorers, Some(&before.scored), cancelled).unwrap();
    assert!(after.essay.prose.nearby(400, 300).len() > 600);
    assert!(staleness.is_stale(400, 0) && staleness.stale(0).all(|index| index.abs_diff(400) < 30));
}

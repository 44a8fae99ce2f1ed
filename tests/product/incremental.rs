//! Incremental analysis must equal a fresh one, always.

use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use tsunagari::analysis::Analysis;
use tsunagari::model::Models;
use tsunagari::project::Project;
use tsunagari::prose::Format;

use crate::support::{ENGLISH, JAPANESE, STRAY, seeded};

const INSERTIONS: [&str; 18] = [
    "",
    "あ",
    "。",
    "𠮷",
    "✍️",
    "\r\n",
    "\r\n\r\n",
    "\n\n# 見出し\n\n",
    "\n\n- 項目\n\n",
    "「",
    "」",
    "*",
    STRAY,
    "しかし、雨だ。しかし、晴れた。",
    "。第二に、費用が安い。",
    "。第一に、町に近い。",
    ". It rained all day. ",
    "<!-- tsunagari-disable-next -->",
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn after_random_edits(
        format in prop::sample::select(&[Format::Markdown, Format::Plain][..]),
        paper in prop::bool::weighted(0.2),
        edits in prop::collection::vec((0.0..1.0_f64, prop_oneof![Just(0), 0..9_usize, 0..900_usize], 0..=INSERTIONS.len(), 0.0..1.0_f64), 1..12),
    ) {
        let mut project = Project::default();
        project.models = if paper { Models::Paper } else { Models::Default };
        let body = JAPANESE.split_once('\n').unwrap().1;
        let mut text = format!("{JAPANESE}{}{}\n{ENGLISH}", body.replace("図書館", "美術館"), body.replace("\n\n", "\r\n\r\n"));
        let mut previous = Analysis::once(text.clone(), format, &project).unwrap();
        for (place, length, insertion, destination) in edits {
            let start = text.floor_char_boundary((place * text.len() as f64) as usize);
            let cut: String = text.drain(start..text.floor_char_boundary(start + length)).collect();
            match INSERTIONS.get(insertion) {
                Some(insertion) => text.insert_str(start, insertion),
                None => text.insert_str(text.floor_char_boundary((destination * text.len() as f64) as usize), &cut),
            }
            let incremental = Analysis::new(text.clone(), format, &project, Some(&previous), &AtomicBool::new(false)).unwrap();
            let fresh = Analysis::once(text.clone(), format, &project).unwrap();
            prop_assert_eq!(&incremental.essay.scores, &fresh.essay.scores);
            prop_assert_eq!(incremental.reports(), fresh.reports());
            previous = incremental;
        }
    }
}

#[test]
fn an_edit_reads_only_its_own_sentence_again() {
    let project = Project::default();
    let before = Analysis::once(JAPANESE.to_owned(), Format::Markdown, &project).unwrap();
    let after = Analysis::new(
        JAPANESE.replace("十二億", "十三億"),
        Format::Markdown,
        &project,
        Some(&before),
        &AtomicBool::new(false),
    )
    .unwrap();
    assert_eq!(
        (0..after.essay.len())
            .filter(|&index| !std::ptr::eq(before.essay.reading(index), after.essay.reading(index)))
            .count(),
        1
    );
}

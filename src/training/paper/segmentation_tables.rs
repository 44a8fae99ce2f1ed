//! Mochizuki et al.'s tables 4 to 9 on other data, and the two things that they left open.

use anyhow::Result;
use rayon::prelude::*;

use super::segmentation::{self, Design, HAND_WEIGHTS, Removal, THRESHOLDS, Target, Text};
use super::validation;
use crate::features::surface::{GROUPS, PARAMETERS};
use crate::model::paper::{Linear, Segmenter};
use crate::training::corpus::Corpus;
use crate::training::table::Table;

pub fn all(corpus: &Corpus, most_texts: usize, seed: u64) -> Result<Vec<Table>> {
    let texts = segmentation::texts(corpus, |_| true, most_texts, seed)?;
    let texts: Vec<&Text> = texts.iter().collect();
    eprintln!("Cross-validating on {} texts", texts.len());
    let header = ["Method", "Training recall", "Training precision", "Recall", "Precision"];
    let table = |title: &str, rows: Vec<(String, Design)>| -> Result<Table> {
        let measure = |(name, design): (String, Design)| {
            Ok((name, validation::cross_validate(&texts, |training| segmentation::fit(training, design))?))
        };
        let mut table = Table::new(title, header);
        rows.into_par_iter()
            .map(measure)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .for_each(|(name, values)| table.row(name, values));
        Ok(table)
    };
    let mut fixed = Table::new("Tables 4 and 5: fixed weights", ["Method", "Recall", "Precision"]);
    let chains = (0..PARAMETERS).map(|parameter| f32::from(GROUPS[6].contains(&parameter))).collect();
    for (name, weights) in [("chains alone", chains), ("weights by hand", HAND_WEIGHTS.to_vec())] {
        fixed.row(
            name,
            validation::top_third(
                &Segmenter { global: Linear { weights, intercept: 0.0 }, ..Segmenter::default() },
                &texts,
            ),
        );
    }
    let s2 = Design::new(Target::S2);
    let removal = |removal: Removal| match removal {
        Removal::Groups(groups) => (
            format!("G{}", groups.iter().map(usize::to_string).collect::<Vec<_>>().join("+")),
            Design { removal, ..s2 },
        ),
        Removal::Rare(share) => (format!("absent from over {share}"), Design { removal, ..s2 }),
        Removal::Nothing => (String::new(), s2),
    };
    let mut open = Table::new("Chosen by inner cross-validation", header);
    for (name, removes, clusters) in
        [("clusters", false, true), ("removal", true, false), ("removal and clusters", true, true)]
    {
        let fit = |training: &[&Text]| {
            let design = if removes { validation::choose_removal(training, s2)? } else { s2 };
            segmentation::fit(
                training,
                if clusters { validation::choose_threshold(training, design)? } else { design },
            )
        };
        open.row(name, validation::cross_validate(&texts, fit)?);
    }
    Ok(vec![
        fixed,
        table(
            "Table 6: regression",
            [Target::S1, Target::S2, Target::S11, Target::S12]
                .map(|target| (format!("{target:?}"), Design::new(target)))
                .to_vec(),
        )?,
        table(
            "Table 7: clusters",
            THRESHOLDS
                .map(|multiple| (format!("mean × {multiple:.1}"), Design { threshold: Some(multiple), ..s2 }))
                .to_vec(),
        )?,
        table("Tables 8 and 9: parameters removed", Removal::all().map(removal).collect())?,
        open,
    ])
}

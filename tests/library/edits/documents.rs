//! Marked-up documents whose parts are known, and every fix that can be made in one.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::edits::{self, Place};
use crate::essay::Essay;
use crate::prose::Format;
use crate::tests::common::seeded;
use crate::text::Edit;

/// In a pattern, § is a sentence and № a number that no other part has.
pub struct Dialect {
    pub format: Format,
    /// What a sentence may own.
    pub notes: &'static [&'static str],
    /// No edit may go inside one of these.
    pub constructs: &'static [&'static str],
    /// No sentence may cross one of these.
    pub blocks: &'static [&'static str],
}

pub const PLAIN: Dialect = Dialect {
    format: Format::Plain,
    notes: &[
        "§ [№]",
        "§[№, 3]",
        "§ (Sato, №)",
        "§（注№）",
        "§※№",
        "§ <!-- № -->",
        "§［＃№］",
        "§ (Sato №) [2]",
    ],
    constructs: &[],
    blocks: &["- item №"],
};

pub const MARKDOWN: Dialect = Dialect {
    format: Format::Markdown,
    notes: &[
        "§ [@k№]",
        "§[see @k№, p. 3; @b]",
        "§ @k№ ",
        "§ [^№]",
        "§[^№]",
        "§ ^[Note №. More [here].]",
        "§ <!-- № -->",
        "§ %%№. Later.%%",
        "§ [№]",
        "§ (Sato, №)",
        "**§** [^№]",
        "§\n[@k№]",
        "§ <sup>№</sup>",
    ],
    constructs: &[
        "**§ §**",
        "[§ §]{.aside}",
        "[§\n§]{.aside}",
        "==§ §==",
        "[§ §](a.html)",
        "<span>§ §</span>",
        "§^[§\n§]",
        "{% note %}§ §{% endnote %}",
        "{{< box >}}§ §{{< /box >}}",
        "§ %%§ §%%",
        "§\\\n§",
        "§  \n§",
        "§<br>§",
        "\\emph{§ §}",
        "{++§ §++}",
        "[§ § §]",
        "§\n<!-- № -->\n§",
        "§ (a) §",
    ],
    blocks: &[
        "```\ncode №\n```",
        "- § §\n- §",
        "!!! note\n    § §\n\n    §",
        "!!! note\n§ §",
        "> § §",
        "$$\nx = №\n$$",
        "{% note %}\n§ §\n\n§\n{% endnote %}",
        "> [!NOTE]\n> § §",
        "Term №\n: § §",
        "| a | № |\n|---|---|\n| § | c |",
    ],
};

pub const LATEX: Dialect = Dialect {
    format: Format::Latex,
    notes: &[
        "§~\\cite{k№}",
        "§ \\cite[p.~3]{k№}",
        "§\\footnote{Note №. More.}",
        "§%\n\\footnote{Note №.}",
        "§ % №\n",
        "§\\label{k№}",
        "§\n\\footnote{№}",
        "\\emph{§} \\cite{k№}",
        "§%\n% aside\n\\footnote{№}",
        "§ [№]",
    ],
    constructs: &[
        "\\emph{§ §}",
        "{\\bf § §}",
        "\\short{§ §}",
        "\\pair{§}{§}",
        "\\pair{§}\n{§}",
        "§\\\\\n§",
        "§ \\\\[2pt] §",
        "§\\newline §",
        "Let\n\\be\nx = 1. Y = №\n\\ee\nand §",
        "§\n% №\n§",
        "\\iftrue § § \\fi",
        "§\\footnote{§ §}",
    ],
    blocks: &[
        "\\begin{itemize}\n\\item § §\n\\item §\n\\end{itemize}",
        "\\[ x = № \\]",
        "\\be\nx = 1. Y = №.\n\\ee",
        "\\begin{boxed}\n§ §\n\\end{boxed}",
        "\\begin{quote}\n§ §\n\\end{quote}",
        "\\begin{verbatim}\n№\n\\end{verbatim}",
    ],
};

pub const TYPST: Dialect = Dialect {
    format: Format::Typst,
    notes: &[
        "§ @k№ ",
        "§ #footnote[Note №. More.];",
        "§#footnote[№];",
        "§ // №\n",
        "§ /* № */",
        "§ <l№>",
        "*§* #cite(<k№>);",
    ],
    constructs: &["#emph[§ §];", "#short[§ §];", "#[§ §];", "§ \\\n§", "§\n// №\n§", "§#footnote[§ §];"],
    blocks: &["- § §\n- §", "```\n№\n```", "$ x = № $", "#short[\n§ §\n]", "#quote(block: true)[§ §]"],
};

pub const REVIEW: Dialect = Dialect {
    format: Format::Review,
    notes: &["§ @<fn>{k№}", "§@<fn>{k№}", "§ @<bib>{k№}", "@<b>{§}@<fn>{k№}", "§（注№）"],
    constructs: &["@<em>{§ §}", "§@<br>{}§", "§\n#@# №\n§"],
    blocks: &[" * § §\n * §", "//list[a][b]{\n№\n//}"],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sentence,
    Construct,
    Block,
}

#[derive(Debug)]
pub struct Part {
    pub kind: Kind,
    pub text: String,
    /// In each of its sentences and notes.
    pub number: String,
}

pub struct Document {
    pub text: String,
    pub parts: Vec<Part>,
}

fn fill(pattern: &str, number: &str, english: bool) -> String {
    let sentence = |place: usize| match english {
        true => format!("The train {number} stops at platform {place} today."),
        false => format!("列車{number}は{place}番線に止まる。"),
    };
    let pieces = pattern.split('§').enumerate();
    let filled: String = pieces
        .map(|(place, piece)| if place == 0 { piece.to_owned() } else { sentence(place) + piece })
        .collect();
    filled.replace('№', number)
}

/// The same documents on every run.
pub fn documents(dialect: &Dialect, count: usize, languages: &[bool]) -> Vec<Document> {
    let mut runner = TestRunner::new(seeded(0));
    let plans =
        prop::collection::vec((0..10_u8, any::<prop::sample::Index>(), prop::bool::weighted(0.2)), 12);
    let write = |serial: usize| {
        let (english, line_end) =
            (languages[serial % languages.len()], if serial % 3 == 2 { "\r\n" } else { "\n" });
        let space = if serial % 4 >= 2 {
            "\n"
        } else if english {
            " "
        } else {
            ""
        };
        let mut document = Document { text: String::new(), parts: Vec::new() };
        let mut owed = "";
        for (place, (roll, pick, ends_paragraph)) in
            plans.new_tree(&mut runner).unwrap().current().into_iter().enumerate()
        {
            let (kind, pattern) = match roll {
                0 => (Kind::Block, *pick.get(dialect.blocks)),
                1 | 2 if !dialect.constructs.is_empty() => (Kind::Construct, *pick.get(dialect.constructs)),
                3..=6 => (Kind::Sentence, *pick.get(dialect.notes)),
                _ => (Kind::Sentence, "§"),
            };
            let number = (1901 + place).to_string();
            let text = fill(pattern, &number, english).replace('\n', line_end);
            let gap = if kind == Kind::Block && place > 0 { "\n\n" } else { owed };
            document.text += &(gap.replace('\n', line_end) + text.trim_end());
            owed = if ends_paragraph || kind == Kind::Block {
                "\n\n"
            } else if pattern.ends_with('\n') {
                "\n"
            } else if pattern.ends_with([' ', 'i']) && space.is_empty() {
                " "
            } else {
                space
            };
            document.parts.push(Part { kind, text: text.trim_end().to_owned(), number });
        }
        document.text += line_end;
        document
    };
    (0..count).map(write).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Break,
    Join,
    Move,
    Removal,
}

impl Action {
    pub const ALL: [Self; 4] = [Self::Break, Self::Join, Self::Move, Self::Removal];
}

/// Asks for each fix directly, so that nothing depends on what a model would flag.
pub fn every_fix(essay: &Essay, index: usize) -> Vec<(Action, Vec<Edit>)> {
    let others = index.saturating_sub(3)..essay.len().min(index + 4);
    let before = others.clone().filter(|&other| essay.marks(other).opens_paragraph).map(Place::Before);
    let moves = others
        .map(Place::After)
        .chain(before)
        .map(|place| (Action::Move, edits::relocate(essay, index, place)));
    let rest = [
        (Action::Break, edits::new_paragraph(essay, index)),
        (Action::Join, edits::join(essay, index)),
        (Action::Removal, edits::remove(essay, index)),
    ];
    rest.into_iter().chain(moves).filter_map(|(action, fix)| Some((action, fix?))).collect()
}

/// A test that tries no fix proves nothing.
#[track_caller]
pub fn assert_tried(tried: &[Action], fewest: usize) {
    let counts = Action::ALL.map(|action| (action, tried.iter().filter(|&&other| other == action).count()));
    println!("{counts:?}");
    assert!(counts.iter().all(|&(_, count)| count >= fewest), "{counts:?}");
}

//! Other programs see no change from a fix but the one that was meant.

use std::process::Command;

use super::documents::{self, Action, Dialect, assert_tried, documents, every_fix};
use crate::tests::common::Folder;
use crate::tests::support::analyse;
use crate::text::apply;

#[derive(Debug, PartialEq)]
struct Rendered {
    /// All that is shown, with its styles, less white space and paragraph breaks.
    content: Vec<String>,
    paragraphs: usize,
}

type Renderer = fn(&str) -> Option<Rendered>;

fn run(folder: &Folder, command: &str) -> Option<String> {
    let (program, arguments) = command.split_once(' ').unwrap();
    let output = Command::new(program).args(arguments.split(' ')).current_dir(folder.path()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

fn of_html(html: &str) -> Rendered {
    let bare = html.replace("<p>", " ").replace("</p>", " ");
    Rendered {
        content: bare.chars().filter(|c| !c.is_whitespace()).map(String::from).collect(),
        paragraphs: html.matches("<p>").count(),
    }
}

fn pandoc(text: &str) -> Option<Rendered> {
    let folder = Folder::with_defaults();
    let notes: String = (1901..1913).map(|number| format!("\n\n[^{number}]: Note {number}.")).collect();
    folder.write("a.md", format!("{text}{notes}"));
    run(&folder, "pandoc --wrap=none --mathjax a.md").as_deref().map(of_html)
}

fn latex(text: &str) -> Option<Rendered> {
    const PREAMBLE: &str = r"\documentclass{article}\textwidth=9000pt\textheight=9000pt\showoutput
        \def\be{\begin{equation}}\def\ee{\end{equation}}\def\short#1{#1}\def\pair#1#2{#1 #2}
        \newenvironment{boxed}{\begin{center}}{\end{center}}";
    let folder = Folder::with_defaults();
    // The reader is not shown the definitions, as with a chapter in a file of its own.
    folder.write("a.tex", format!("{PREAMBLE}\\begin{{document}}\n{text}\n\\end{{document}}\n"));
    let log = run(&folder, "latex -interaction=nonstopmode -halt-on-error a.tex")?;
    let items = || log.lines().filter(|line| line.starts_with("..")).map(|line| line.trim_start_matches('.'));
    let content =
        items().filter(|item| item.starts_with("\\OT1/") || item.starts_with("\\OM")).map(String::from);
    Some(Rendered {
        content: content.collect(),
        paragraphs: items().filter(|item| item.starts_with("\\glue(\\parskip) 0.0 plus")).count(),
    })
}

fn typst(text: &str) -> Option<Rendered> {
    let folder = Folder::with_defaults();
    let preamble = "#let short(body) = underline(body)\n#show ref: it => [(#str(it.target))]\n#show cite: it => [(#str(it.key))]";
    folder.write("a.typ", format!("{preamble}\n\n{text}\n\nThe end.\n"));
    run(&folder, "typst compile --ignore-system-fonts --features html --format html a.typ -")
        .as_deref()
        .map(of_html)
}

/// Notes are numbered in order, so a move is compared by what is shown and not where.
fn is_as_meant(action: Action, before: &Rendered, after: &Rendered) -> bool {
    let sorted = |rendered: &Rendered| {
        let mut content = rendered.content.clone();
        content.sort();
        content
    };
    let lost = before.paragraphs as isize - after.paragraphs as isize;
    match action {
        Action::Break => after.content == before.content && lost == -1,
        Action::Join => after.content == before.content && lost == 1,
        Action::Move => sorted(after) == sorted(before) && (0..=1).contains(&lost),
        Action::Removal => after.content.len() < before.content.len() && lost >= 0,
    }
}

/// `trap` has a construct that a blank line at its `|` would damage, to show that damage is seen.
fn check(dialect: &Dialect, render: Renderer, trap: &str) {
    let (whole, damaged) = (render(&trap.replace('|', " ")).unwrap(), render(&trap.replace('|', "\n\n")));
    assert!(damaged.is_none_or(|damaged| !is_as_meant(Action::Break, &whole, &damaged)));
    let mut tried = Vec::new();
    for document in documents(dialect, 16, &[true]) {
        let (essay, before) =
            (analyse(&document.text, dialect.format).essay, render(&document.text).expect(&document.text));
        let fixes = (0..essay.len()).flat_map(|index| every_fix(&essay, index)).enumerate();
        // Each run is slow, so moves and removals are sampled.
        let is_sampled = |serial: usize, action: Action| {
            matches!(action, Action::Break | Action::Join) || serial.is_multiple_of(7)
        };
        for (_, (action, fix)) in fixes.filter(|(serial, (action, _))| is_sampled(*serial, *action)) {
            let fixed = apply(&document.text, &fix);
            let is_sound = render(&fixed).is_some_and(|after| is_as_meant(action, &before, &after));
            assert!(is_sound, "{action:?}\n{}\n-----\n{fixed}", document.text);
            tried.push(action);
        }
    }
    assert_tried(&tried, 5);
}

#[test]
#[ignore = "needs pandoc"]
fn pandoc_agrees() {
    check(&documents::MARKDOWN, pandoc, "[It rained.|We left.]{.aside}");
}

#[test]
#[ignore = "needs LaTeX"]
fn latex_agrees() {
    check(&documents::LATEX, latex, "\\short{It rained.|We left.}");
}

#[test]
#[ignore = "needs Typst"]
fn typst_agrees() {
    check(&documents::TYPST, typst, "*It rained.|We left.*");
}

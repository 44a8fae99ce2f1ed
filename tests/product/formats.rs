//! One essay, however it was typed or saved.

mod mangled;
mod reading;
mod stretches;
mod word;

use encoding_rs::{EUC_JP, SHIFT_JIS};
use serde_json::Value;
use tsunagari::prose::{Format, Prose};
use unicode_normalization::UnicodeNormalization;

use crate::support::{ENGLISH, Folder, JAPANESE, analyse, docx, paragraphs, sentences};

type Essay = [Vec<String>];
type Form = (&'static str, fn(&Essay) -> String);

fn join(essay: &Essay, indent: &str, between_sentences: &str, between_paragraphs: &str) -> String {
    let space = if between_sentences.is_empty() && essay[0][0].is_ascii() { " " } else { between_sentences };
    essay
        .iter()
        .map(|paragraph| indent.to_owned() + &paragraph.join(space))
        .collect::<Vec<_>>()
        .join(between_paragraphs)
        + "\n"
}

fn spaced(essay: &Essay) -> String {
    join(essay, "", "", "\n\n")
}

/// Wraps inside sentences only, so that a new break moves no other line end.
fn wrapped(essay: &Essay) -> String {
    let wrap = |sentence: &String| match sentence.is_ascii() {
        true => sentence
            .split(' ')
            .collect::<Vec<_>>()
            .chunks(5)
            .map(|words| words.join(" "))
            .collect::<Vec<_>>()
            .join("\n"),
        false => sentence
            .chars()
            .collect::<Vec<_>>()
            .chunks(12)
            .map(String::from_iter)
            .collect::<Vec<_>>()
            .join("\n")
            .replace("\n。", "。"),
    };
    spaced(&essay.iter().map(|paragraph| paragraph.iter().map(wrap).collect()).collect::<Vec<_>>())
}

/// Marks up one word wherever it stands, and puts a note after one sentence.
fn marked(essay: &Essay, word: &str, note: &str) -> String {
    let text = spaced(essay)
        .replace("司書", &word.replace('@', "司書"))
        .replace("council", &word.replace('@', "council"));
    text.replace("多くない。", &format!("多くない。{note}")).replace("trucks.", &format!("trucks.{note}"))
}

const ANY_LANGUAGE: [Form; 14] = [
    ("typewriter.txt", |essay| join(essay, "", "", "\n").replace(". ", ".  ")),
    ("spaced.txt", spaced),
    ("titled.txt", |essay| format!("Title\nName\n\n{}", spaced(essay))),
    ("pasted.txt", |essay| format!("Title\n{}", join(essay, "", "", "\n"))),
    ("tabs.txt", |essay| join(essay, "\t", "", "\n")),
    ("lines.txt", |essay| join(essay, "", "\n", "\n\n")),
    ("wrapped.txt", wrapped),
    ("wrapped.md", wrapped),
    ("rich.md", |essay| {
        format!(
            "---\ntitle: 雨だ。\n---\n\n# 題。\n\n{}\n[^1]: 注だ。\n\n| 表だ。 |\n|---|\n| a. |\n\n```\nコードだ。\n```\n",
            marked(essay, "**@**", "[^1]")
        )
    }),
    ("quarto.qmd", |essay| {
        format!("::: {{.note}}\n{}:::\n", marked(essay, "[@](a.html){.b}", "[@key, p. 3]"))
    }),
    ("page.mdx", |essay| {
        format!("import X from './x'\n\n<X a=\"猫。\" />\n\n{}", marked(essay, "<em>@</em>", "{/* 注。 */}"))
    }),
    ("paper.tex", |essay| {
        format!(
            "\\documentclass{{article}}\n\\begin{{document}}\n\\section{{題。}}\n{}\\end{{document}}\n",
            marked(essay, "\\emph{@}", "\\footnote{注。}\\cite{a}")
        )
    }),
    ("paper.typ", |essay| {
        format!("#set page(margin: 1cm)\n= 題。\n\n{}", marked(essay, "#emph[@];", "#footnote[注。]"))
    }),
    ("book.re", |essay| {
        format!(
            "= 題。\n\n{}\n//footnote[a][注。]\n",
            marked(essay, "%<b>{@}", "@<fn>{a}").replace("%<", "@<")
        )
    }),
];

const JAPANESE_ONLY: [Form; 9] = [
    ("indented.txt", |essay| format!("はじめに\n{}", join(essay, "\u{3000}", "", "\n"))),
    ("indented.md", |essay| join(essay, "\u{3000}", "", "\n")),
    ("both.txt", |essay| join(essay, "\u{3000}", "", "\n\n")),
    ("science.txt", |essay| spaced(essay).replace('、', "，").replace('。', "．")),
    ("official.txt", |essay| spaced(essay).replace('、', "，")),
    ("narrow.txt", |essay| {
        spaced(essay)
            .replace('、', "､")
            .replace('。', "｡")
            .replace("サッカー", "ｻｯｶｰ")
            .replace("ゴール", "ｺﾞｰﾙ")
    }),
    ("nfd.txt", |essay| spaced(essay).nfd().collect()),
    ("ruby.md", |essay| marked(essay, "<ruby>@<rt>ししょ</rt></ruby>", "")),
    ("aozora.txt", |essay| {
        format!(
            "題\n著者\n\n{}\n底本：「本だ。」\n",
            join(essay, "\u{3000}", "", "\n")
                .replace("司書", "｜司書《ししょ》")
                .replace("校舎", "校舎《こうしゃ》［＃「校舎」に傍点］")
        )
    }),
];

type Saver = fn(&str) -> Vec<u8>;

const SAVERS: [(&str, Saver); 8] = [
    ("utf-8", |text| text.into()),
    ("crlf", |text| text.replace('\n', "\r\n").into()),
    ("cr", |text| text.replace('\n', "\r").into()),
    ("bom", |text| format!("\u{FEFF}{text}").into()),
    ("utf-16le", |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("utf-16be", |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ("shift-jis", |text| SHIFT_JIS.encode(&text.replace('\n', "\r\n")).0.into()),
    ("euc-jp", |text| EUC_JP.encode(text).0.into()),
];

#[test]
fn every_form_gets_the_same_scores_and_findings_and_its_own_kind_of_break() {
    for (sample, forms) in
        [(JAPANESE, [&ANY_LANGUAGE[..], &JAPANESE_ONLY].concat()), (ENGLISH, ANY_LANGUAGE.to_vec())]
    {
        let (essay, reference, folder) =
            (paragraphs(sample), analyse(sample, Format::Markdown), Folder::new());
        let breaks: Vec<&str> =
            reference.advice().map(|report| reference.essay.prose.text(report.sentence)).collect();
        assert!(!breaks.is_empty());
        let divided: Vec<Vec<String>> = essay
            .iter()
            .flat_map(|p| p.chunk_by(|_, next| !breaks.contains(&next.as_str())))
            .map(<[_]>::to_vec)
            .collect();
        let mut files = Vec::new();
        for (name, render) in forms {
            for (saved, save) in SAVERS.iter().filter(|(saved, _)| name != "nfd.txt" || !saved.contains("-j"))
            {
                files.push((format!("text/{saved}/{name}"), save(&render(&divided))));
                folder.write(&format!("text/{saved}/{name}"), save(&render(&essay)));
            }
        }
        let run = |sentence: &String| {
            format!(
                "<w:r><w:t>{}</w:t></w:r><w:del><w:r><w:delText>消した。</w:delText></w:r></w:del>",
                sentence.replace('\'', "&apos;") + if sentence.is_ascii() { " " } else { "" }
            )
        };
        let body: String = essay
            .iter()
            .map(|paragraph| format!("<w:p>{}</w:p><w:p/>", paragraph.iter().map(run).collect::<String>()))
            .collect();
        folder.write(
            "word.docx",
            docx(&format!(
                r#"<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>題だ。</w:t></w:r></w:p>{body}"#
            )),
        );

        for (command, fields) in [("scores", &["scores"][..]), ("check", &["rule", "confidence"])] {
            let rows = folder.run(&format!("{command} --format json word.docx text")).rows();
            let by_file: Vec<&[Value]> = rows.chunk_by(|a, b| a["path"] == b["path"]).collect();
            let results = |rows: &[Value]| {
                rows.iter().flat_map(|row| fields.iter().map(|field| row[field].clone())).collect::<Vec<_>>()
            };
            let differing: Vec<&Value> = by_file
                .iter()
                .filter(|rows| results(rows) != results(by_file[0]))
                .map(|rows| &rows[0]["path"])
                .collect();
            assert!(differing.is_empty() && by_file.len() == files.len() + 1, "{command}: {differing:?}");
        }
        assert_eq!(folder.run("check --fix text").code, 1);
        for (name, expected) in files {
            assert!(
                folder.read(&name) == expected,
                "{name}:\n{}",
                String::from_utf8_lossy(&folder.read(&name))
            );
        }
    }
}

/// Each sentence's source, then its text where that differs. ¶ opens a paragraph, and § a section.
#[test]
fn faults_that_other_tools_have_shipped() {
    use Format::*;
    let cases: [(Format, &str, &[&str]); 22] = [
        (Plain, "雨だ。\r\n\r\n猫が鳴く。\r\n", &["§雨だ。", "¶猫が鳴く。"]),
        (
            Plain,
            "今日は雨が\n降った。傘を買う。",
            &["§今日は雨が\n降った。=今日は雨が降った。", "傘を買う。"],
        ),
        (Markdown, "\u{FEFF}---\ntitle: 雨。\n---\n雨だ。", &["§雨だ。"]),
        (Plain, "本当か？\u{3000}私は疑った。", &["§本当か？", "私は疑った。"]),
        (Plain, "はじめに\n\u{3000}雨が降った。", &["§雨が降った。"]),
        (Plain, "なぜ本を読むのか？\n\n本は楽しい。", &["§本は楽しい。"]),
        (
            Plain,
            "雨だ。\n風も強い\n傘を買う。\n家に帰る。\n",
            &["§雨だ。", "風も強い", "傘を買う。", "家に帰る。"],
        ),
        (
            Plain,
            "人々《ひとびと》が｜東京駅《とうきょうえき》に集う。",
            &["§人々《ひとびと》が｜東京駅《とうきょうえき》に集う。=人々が東京駅に集う。"],
        ),
        (
            Plain,
            "オペラ《魔笛》を見た。\n・猫だ。\n・税だ。\n次へ進む。",
            &["§オペラ《魔笛》を見た。", "¶猫だ。", "¶税だ。", "¶次へ進む。"],
        ),
        (
            Plain,
            "오늘은 비가 내렸다.\n\n私はRustでLSPを書く。\n\nIt rained.",
            &["§私はRustでLSPを書く。", "§It rained."],
        ),
        (Markdown, "*晴れた！*外へ出る。", &["§*晴れた！*=晴れた！", "外へ出る。"]),
        (
            Markdown,
            "私は**「雨」**と書いた。**次だ。**終わる。",
            &["§私は**「雨」**と書いた。=私は「雨」と書いた。", "**次だ。**=次だ。", "終わる。"],
        ),
        (Mdx, "import X from './x'\n\n<X a=\"猫。\" />\n\n雨だ。", &["§雨だ。"]),
        (Typst, "雨#footnote[小雨。]が降った。", &["§雨#footnote[小雨。]が降った。=雨が降った。"]),
        (Markdown, "It rained.[^1] We left.\n\n[^1]: Briefly.", &["§It rained.[^1]=It rained.", "We left."]),
        (
            Markdown,
            "$x$ は正だ。値は $0.5$ だ。",
            &["§$x$ は正だ。=x は正だ。", "値は $0.5$ だ。=値は 0 5 だ。"],
        ),
        (Markdown, "It was $5. Now it is $6.", &["§It was $5.", "Now it is $6."]),
        (Markdown, "前は$5だ。今は$6だ。", &["§前は$5だ。", "今は$6だ。"]),
        (
            Markdown,
            "雨だ。\n\n![猫だ。](a.png)\n\n晴れた。\n\n$$x$$\n\nIt is\n*wet*.",
            &["§雨だ。", "¶晴れた。", "§It is\n*wet*.=It is wet."],
        ),
        (Latex, "雨だ。\\begin{itemize}\\item 猫 \\item 税\\end{itemize}晴れた。", &["§雨だ。", "¶晴れた。"]),
        (
            Latex,
            "It costs 5\\% (Fig.~\\ref{a}). % Why.\nWe left.",
            &["§It costs 5\\% (Fig.~\\ref{a}). % Why.=It costs 5% (Fig. x).", "We left."],
        ),
        (
            Review,
            "@<ruby>{雨,あめ}だ。\n//list[a][b]{\n猫だ。\n//}\n * 税だ。\n\n晴れた。",
            &["§@<ruby>{雨,あめ}だ。=雨だ。", "¶税だ。", "¶晴れた。"],
        ),
    ];
    for (format, source, expected) in cases {
        let prose = Prose::parse(source, format.into());
        let describe = |(sentence, text): (&tsunagari::prose::Sentence, String)| {
            let mark = if sentence.marks.opens_section {
                "§"
            } else if sentence.marks.opens_paragraph {
                "¶"
            } else {
                ""
            };
            let raw = sentence.span.of(source);
            if raw == text { format!("{mark}{raw}") } else { format!("{mark}{raw}={text}") }
        };
        assert_eq!(prose.sentences.iter().zip(sentences(&prose)).map(describe).collect::<Vec<_>>(), expected);
    }
}

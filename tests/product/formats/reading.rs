//! Which sentences are read in each format, and how they flow.

use tsunagari::prose::Format::{self, *};
use tsunagari::prose::{Prose, Unread};

/// § opens a section, ¶ a paragraph, ‖ a paragraph after a block, • one in an aside, and | a sentence.
pub fn outline(prose: &Prose) -> String {
    let describe = |index: usize| {
        let marks = prose.sentences[index].marks;
        let joint = match marks {
            _ if marks.opens_section => "§",
            _ if !marks.opens_paragraph => "|",
            _ if marks.aside => "•",
            _ if marks.after_block => "‖",
            _ => "¶",
        };
        joint.to_owned() + &prose.text(index).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    (0..prose.sentences.len()).map(describe).collect()
}

fn parse(source: &str, format: Format) -> Prose {
    Prose::parse(source, format.into())
}

#[track_caller]
fn check(format: Format, cases: &[(&str, &str)]) {
    let runs =
        cases.iter().flat_map(|case| ["\n", "\r\n"].map(|line_end| (case.0.replace('\n', line_end), case.1)));
    let read = runs.map(|(source, expected)| {
        super::stretches::assert_seamless(&source, format);
        (outline(&parse(&source, format)), expected, source)
    });
    let wrong: Vec<_> = read.filter(|(found, expected, _)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn latex_structure_is_not_found_in_comments_code_or_definitions() {
    check(
        Latex,
        &[
            (
                "Owls hunt.\n\\begin{table}\n% \\begin{table}[t]\n\\end{table}\nMice hide.",
                "§Owls hunt.‖Mice hide.",
            ),
            (
                "Owls hunt.\n\\begin{table}\n% \\end{table}\nNo. Not this.\n\\end{table}\nMice hide.",
                "§Owls hunt.‖Mice hide.",
            ),
            (
                "% \\begin{document}\n\\usepackage{a}\n\\mine{Not this. Nor this.}\n\\begin{document}\nOwls hunt.",
                "§Owls hunt.",
            ),
            (
                "Owls hunt.\n\\begin{verbatim}\n\\begin{verbatim} 5% \\end{document}\n\\end{verbatim}\nMice hide.",
                "§Owls hunt.‖Mice hide.",
            ),
            (
                "Type \\verb|\\begin{document}| now. See \\url{a.b/%20}. Go \\lstinline{$a} now.",
                "§Type begin document now.|See x.|Go a now.",
            ),
            (
                "\\newcommand{\\f}[1]\n{\\begin{figure}#1.}\n\\def\\g#1{Not this. \\end{document}}\nOwls hunt.",
                "§Owls hunt.",
            ),
            ("\\newenvironment{e}\n{\\begin{quote}}\n{\\end{quote}}\nOwls hunt.", "§Owls hunt."),
            ("Owls hunt\\footnote{Mostly % }\nat night.}. Mice hide.", "§Owls hunt.|Mice hide."),
            (
                "Owls hunt.\n\\iffalse No. \\ifx a \\fi Not this.\\else Bats fly.\\fi\nMice hide.",
                "§Owls hunt.|Bats fly.|Mice hide.",
            ),
            ("梟が鳴く。\n\\if0\n消した。\n\\fi\n鼠が隠れる。", "§梟が鳴く。|鼠が隠れる。"),
            ("\\newcommand{\\hide}[1]{}\nOwls hunt. \\hide{Not this.} Mice hide.", "§Owls hunt.|Mice hide."),
            ("\\newif\\ifdraft\n\\parindent=0pt \\vskip 2em plus 1fil Owls hunt.", "§Owls hunt."),
        ],
    );
}

#[test]
fn latex_prose_is_read_wherever_it_stands() {
    check(
        Latex,
        &[
            ("\\begin{eabstract}Owls hunt.\\end{eabstract}\nMice hide.", "§Owls hunt.§Mice hide."),
            (
                "\\documentclass{a}\n\\jabstract{梟を調べた。数を示す。}\n\\begin{document}\n鼠もいる。",
                "§梟を調べた。|数を示す。§鼠もいる。",
            ),
            (
                "Owls hunt.\n\\begin{claim}[Sato]\\label{c}\nAll owls hear well.\n\\end{claim}\nMice hide.",
                "§Owls hunt.•All owls hear well.‖Mice hide.",
            ),
            (
                "We saw two things:\n\\begin{itemize}\\item[a] Owls hunt. \\item mice\\end{itemize}\nWe left.",
                "§We saw two things:•Owls hunt.‖We left.",
            ),
            (
                "See Eq.~\\ref{a}. It is $\\mathbb{R}^N$. $T$ is not. Why? \\Cref{b} says.",
                "§See Eq. x.|It is x.|x is not.|Why?|x says.",
            ),
            ("We call it \\tool. \\tool{} is fast.", "§We call it tool.|tool is fast."),
            (
                "\\newcommand*\\aside[1]{\\footnote{#1}}\nOwls hunt.\\aside{Not this. Nor this.} Mice hide.",
                "§Owls hunt.|Mice hide.",
            ),
            ("\\MakeShortVerb{\\|}\nType |%s {| now. Mice hide.", "§Type s now.|Mice hide."),
            ("{\\XeTeX}は速い。", "§XeTeXは速い。"),
            (
                "\\begin{description}\\item [Owls] They hunt.\n\\term[Mice] They hide.",
                "§They hunt.|They hide.",
            ),
            (
                "\\begin{configuration}Owls hunt.\\end{configuration}\n\\begin{center}Mice hide.\\end{center}",
                "§Owls hunt.•Mice hide.",
            ),
            ("\\affiliation{Owl Institute}\nOwls hunt.", "§Owls hunt."),
        ],
    );
}

#[test]
fn a_sentence_runs_through_a_displayed_formula() {
    check(
        Latex,
        &[
            (
                "The area\n\\begin{align*}\nA = \\left. r \\right.\n\\end{align*}\ngrows fast. We plot it.",
                "§The area x grows fast.|We plot it.",
            ),
            (
                "We have\n\\begin{equation}\na = b. \\label{e}\n\\end{equation}\nthe proof ends.",
                "§We have x.|the proof ends.",
            ),
            (
                "It is this:\n\n\\[ a \\]\n\n\\noindent where $a$ is small.",
                "§It is this: x where x is small.",
            ),
            ("It is given by \\[ a \\] We plot it.", "§It is given by x|We plot it."),
            ("It is below.\n\\[ a \\]\nWe plot it.", "§It is below.‖We plot it."),
            (
                "\\def\\eq{\\begin{equation}}\\def\\qe{\\end{equation}}\nSo \\eq a. B \\qe holds.",
                "§So x holds.",
            ),
        ],
    );
    check(
        Markdown,
        &[
            ("面積は\n\n$$\nS\n=\n- r\n$$\n\nで求まる。図に示す。", "§面積はxで求まる。|図に示す。"),
            (
                "次の式を使う\n$$\nS\n$$ {#eq-a}\n\nはじめに半径を測る。",
                "§次の式を使うx‖はじめに半径を測る。",
            ),
        ],
    );
    check(
        Typst,
        &[("The area\n$ A = r $ <a>\ngrows fast. We plot it.", "§The area x grows fast.|We plot it.")],
    );
    check(Review, &[("面積は\n\n//texequation{\nS\n//}\n\nとなる。", "§面積はxとなる。")]);
}

#[test]
fn typst_content_is_read_in_calls_and_templates() {
    check(
        Typst,
        &[
            ("#text(red)[Owls hunt. Mice hide.]\n\n#[Bats fly.]", "§Owls hunt.|Mice hide.¶Bats fly."),
            ("#pad(x: 1em)[\n= Birds\nOwls hunt.\n\nMice hide.\n]", "§Owls hunt.¶Mice hide."),
            (
                "Owls hunt.\n\n#theorem(title: [Hearing])[All owls hear.]\n\nMice hide.",
                "§Owls hunt.•All owls hear.‖Mice hide.",
            ),
            (
                "#show: paper.with(title: [Owls], summary: [We count owls.])\nMice hide.",
                "§We count owls.§Mice hide.",
            ),
            (
                "#let thanks = [We thank the owls.]\n#let f(x) = [Not this.]\nMice hide.",
                "§We thank the owls.§Mice hide.",
            ),
            (
                "Owls hunt.\n#set text(red)\n#figure(caption: [Not this.])[]\nSee @fig:a.",
                "§Owls hunt.‖See x.",
            ),
            ("#grid(columns: 2, [Owls hunt.], [Owl], [Mice hide.])", "§Owls hunt.•Mice hide."),
            ("#photo(\"a.png\", caption: [Not this.])\n\nOwls hunt.", "§Owls hunt."),
            (
                "#show: paper.with(summary: \"We count the owls that hunt in the wood.\")\nMice hide.",
                "§We count the owls that hunt in the wood.§Mice hide.",
            ),
            (
                "@lee counts owls @sato. It is in @a. #acr(\"GPS\") helps \\u{41}l, says #cite(<b>, form: \"prose\").",
                "§x counts owls .|It is in x.|GPS helps Al, says x.",
            ),
            (
                "Owls hunt.\n- They hear well.\n- feathers\nMice hide.",
                "§Owls hunt.•They hear well.‖Mice hide.",
            ),
        ],
    );
}

#[test]
fn markdown_is_read_as_people_write_it() {
    check(
        Markdown,
        &[
            (
                "Owls hunt.\n\n{% figure alt=\"An owl. At dusk.\"\n  src=a %}\n\nMice hide.",
                "§Owls hunt.‖Mice hide.",
            ),
            (
                "Owls hunt.\n\n{% highlight c %}\nNot this.\n\nNor this.\n{% endhighlight %}\n\nMice hide.",
                "§Owls hunt.‖Mice hide.",
            ),
            ("See [the owl]({{ site.url }}/a.html). It is on {{ page.date }}.", "§See the owl.|It is on x."),
            (
                "{{< em >}}梟{{< /em >}}を見た。[続き]({{< relref \"b.md\" >}} \"何か？\")を読む。",
                "§梟を見た。|続きを読む。",
            ),
            (
                "See [[Birds/1. Owls|night birds]] and [[Mice]]. ![[a.png]] We left. ^ab12",
                "§See night birds and Mice.|We left.",
            ),
            (
                "Owls hunt.\n\n%%\nNot this.\n\nNor this.\n%%\n\n==Mice hide.== Bats fly.",
                "§Owls hunt.¶Mice hide.|Bats fly.",
            ),
            (
                "Owls hunt.\n\n???+ tip \"Why? Because.\"\n\n    Go at dusk.\n\n    Keep still.\n\nMice hide.",
                "§Owls hunt.•Go at dusk.•Keep still.‖Mice hide.",
            ),
            (
                "Owls hunt.\n\n> [!tip]- A title. Not this.\n> Go at dusk.\n\n> Not this.\n\nMice hide.",
                "§Owls hunt.•Go at dusk.‖Mice hide.",
            ),
            (
                "梟がいる。\n\n:::message alert\n夜に行く。\n:::\n\n@[card](https://a.b/c)\n\nhttps://a.b/c\n\n鼠もいる。",
                "§梟がいる。•夜に行く。‖鼠もいる。",
            ),
            (
                "Owls hunt.\n\n```{note}\nGo at dusk.\n```\n\n```{r}\n%% {% a. B\n```\n\nMice hide.",
                "§Owls hunt.•Go at dusk.‖Mice hide.",
            ),
            (
                "資料は https://a.b/?q=梟 で読める。次にhttps://a.b/cを開く。",
                "§資料は x で読める。|次にxを開く。",
            ),
            (
                "Read <https://a.b/C.The> first. It is at https://a.b/c. We left.",
                "§Read x first.|It is at x.|We left.",
            ),
            (
                "Owls hunt.\n\n---\nMice hide: always.\n\nBats fly.\n\n---\nWe left.",
                "§Owls hunt.§Mice hide: always.¶Bats fly.§We left.",
            ),
            ("(owls)=\n% Not this.\nSee {doc}`owls`. It is 5\n% of them.", "§See owls.|It is 5 % of them."),
            ("---\nOwls hunt at night.\n\n---\n\nMice hide.", "§Owls hunt at night.§Mice hide."),
            (
                "<div class=\"a\">\n<p>Owls <b>hunt</b>. Mice hide.</p>\n</div>\n\n<table><tr><td>Not this.</td></tr></table>",
                "§Owls hunt.|Mice hide.",
            ),
            (
                "できました🎉\n次へ進みます！✨\n✅ 保存します。",
                "§できました🎉|次へ進みます！✨|✅ 保存します。",
            ),
        ],
    );
}

#[test]
fn only_a_heading_ends_a_section() {
    check(
        Markdown,
        &[
            (
                "# Owls\n\nRun this command:\n\n```\na\n```\n\nOutput\n\n    b\n\nIt ends.\n\n![a](b)\n\n> Not this.\n\nWe left.\n\n## Mice\n\nThey hide.",
                "§Run this command:‖It ends.‖We left.§They hide.",
            ),
            (
                "Owls hunt.\n\n- feathers\n- Fast.\n- They hear well. They see too.\n  1. So do we.\n\nMice hide.",
                "§Owls hunt.•They hear well.|They see too.•So do we.‖Mice hide.",
            ),
            (
                "# 梟\n\n次を実行します\n\n```\na\n```\n\n終わりです。\n\n**鼠**\n\n隠れます。",
                "§次を実行します‖終わりです。§隠れます。",
            ),
            ("Owls hunt.\n\n부엉이는 밤에 사냥한다.\n\nMice hide.", "§Owls hunt.‖Mice hide."),
        ],
    );
    check(
        Review,
        &[(
            "梟がいる。\n\n//note[注]{\n夜に行く。\n//}\n\n 1. 静かに待つ。\n 2. 羽\n\n鼠もいる。",
            "§梟がいる。•夜に行く。•静かに待つ。‖鼠もいる。",
        )],
    );
}

#[test]
fn an_item_that_carries_its_lead_in_on_is_read_once_it_is_long() {
    let long = format!("the wood, where {}.", ["the owls hunt the mice"; 5].join(" and "));
    let source = format!("We went to two places:\n\n- the barn.\n- {long}");
    check(Markdown, &[(&source, &format!("§We went to two places:•{long}"))]);
}

#[test]
fn a_review_block_that_we_do_not_know_is_read_but_sealed() {
    let source = "//abstract{\n梟を調べる。\n//}\n\n//terminal{\n違う。\n//}\n\n//box{\n夜に行く。\n\n= 鼠\n\n隠れる。";
    let prose = parse(source, Review);
    assert_eq!(outline(&prose), "§梟を調べる。•夜に行く。§隠れる。");
    let sealed = prose.sentences.iter().map(|sentence| prose.is_sealed(sentence.span.start));
    assert_eq!(Vec::from_iter(sealed), [true, true, false]);
}

#[test]
fn plain_text_is_not_taken_for_notation_that_it_only_resembles() {
    check(
        Plain,
        &[
            (
                "モネの《ルーアン》と代表作《すいれん》を見た。",
                "§モネの《ルーアン》と代表作《すいれん》を見た。",
            ),
            ("梟《ふくろう》が硝子《ガラス》を見た。", "§梟が硝子を見た。"),
            (
                "夜だ。森へ行く。\n|白梟《しろふくろう》が《《三羽》》いた。|鼠(ねずみ)もいた。",
                "§夜だ。|森へ行く。¶白梟が三羽いた。|鼠もいた。",
            ),
            (
                "方針を記す。二つある。\n底本：再版による。\n字は改めた。注も付けた。",
                "§方針を記す。|二つある。¶底本：再版による。¶字は改めた。|注も付けた。",
            ),
            ("梟がいた。\n\n底本：「森」\n入力：某\nこのファイルは作られました。", "§梟がいた。"),
            (
                "\u{3000}夜だ。\n\u{3000}●森は暗い。梟がいる。\n\u{3000}○○町へ帰る。",
                "§夜だ。•森は暗い。|梟がいる。‖○○町へ帰る。",
            ),
            (
                "夜だ。\n\n■ 梟の話\n\n森は暗い。\n\n・羽\n・爪\n\n| 表だ。 | 二 |\n\n帰る。\n\n＊＊＊\n\n朝だ。",
                "§夜だ。§森は暗い。‖帰る。§朝だ。",
            ),
            (
                "Owls hunt.\n\n1. Wait by the\n   old oak.\n2. Keep still.\n\nSee https://a.b/?C.The page.",
                "§Owls hunt.•Wait by the old oak.•Keep still.‖See x page.",
            ),
            (
                "3. Owls hunt the small animals of\nEurope and Asia by night, and they\nsleep in old trees by day.\n\nMice hide.",
                "§Owls hunt the small animals of Europe and Asia by night, and they sleep in old trees by day.‖Mice hide.",
            ),
            ("梟がいる。\n\n第二章\n\n鼠もいる。", "§梟がいる。§鼠もいる。"),
            ("Owls hunt.\n\nChapter 2. Mice\n\nThey hide.", "§Owls hunt.§They hide."),
        ],
    );
}

#[test]
fn what_is_left_open_costs_no_more_than_its_paragraph_and_is_reported() {
    for (format, open, is_skipped) in [
        (Latex, "\\begin{figure} lost", true),
        (Latex, "\\begin{verbatim} lost", true),
        (Latex, "\\iffalse lost", true),
        (Latex, "\\newcommand{\\a}{ lost", true),
        (Latex, "\\section{Mice", false),
        (Latex, "\\begin{itemize}", false),
        (Latex, "\\cite{", false),
        (Latex, "\\[", false),
        (Latex, "$", false),
        (Markdown, "```c\nlost", true),
        (Markdown, "<!-- lost", true),
        (Markdown, "<pre> lost", true),
        (Markdown, "<SCRIPT> lost", true),
        (Markdown, "$$", false),
        (Markdown, "%%", false),
        (Markdown, ":::note", false),
        (Markdown, "{% highlight c %}", false),
        (Typst, "```c\nlost", true),
        (Typst, "/* lost", true),
        (Typst, "#figure(lost,", true),
        (Typst, "#box[lost", true),
        (Typst, "```c  \n```", false),
        (Typst, "$", false),
        (Typst, "`", false),
        (Review, "//list[a][b]{\nlost", true),
    ] {
        let source = format!("Owls hunt.\n\n{open}\n\nMice hide.\n\nBats fly.\n");
        let prose = parse(&source, format);
        assert_eq!(crate::support::sentences(&prose), ["Owls hunt.", "Mice hide.", "Bats fly."], "{open}");
        let skipped: Vec<_> =
            prose.skipped.iter().map(|skipped| (skipped.span.of(&source), skipped.reason)).collect();
        assert_eq!(skipped, [(open, Unread::LeftOpen)][..usize::from(is_skipped)], "{open}");
    }
    for format in [Latex, Typst] {
        check(
            format,
            &[(
                "A ticket is $9 now.\n\nWe pay it.\n\nSo $n$ falls.",
                "§A ticket is 9 now.¶We pay it.¶So x falls.",
            )],
        );
    }
}

#[test]
fn prose_that_cannot_be_judged_is_reported() {
    let (french, endless) =
        ("Les hiboux chassent la nuit, et les souris se cachent.", "and then the owl came ".repeat(8));
    let source = format!("Owls hunt.\n\n{french}\n\n{endless}\n\nMice hide.");
    let skipped: Vec<_> = parse(&source, Plain)
        .skipped
        .iter()
        .map(|skipped| (skipped.span.of(&source), skipped.reason))
        .collect();
    assert_eq!(skipped, [(french, Unread::OtherLanguage), (endless.trim(), Unread::NoStop)]);
}

#[test]
fn a_sentence_knows_its_heading() {
    for (format, source) in [
        (Markdown, "Bats fly.\n\n# Birds\n\n## The *night* owl {#a}\n\nOwls hunt.\n\n---\n\nMice hide."),
        (Latex, "Bats fly.\n\\section*[Owl]{The \\emph{night} owl\\label{a}}\nOwls hunt.\n\n雨だ。"),
        (Typst, "Bats fly.\n== The _night_ owl <a>\nOwls hunt.\n\nMice hide."),
        (Review, "Bats fly.\n\n==[column]{a} The @<b>{night} owl\n\nOwls hunt.\n\nMice hide."),
        (Plain, "Bats fly.\n\nThe night owl\n\nOwls hunt.\n\nMice hide."),
        (Markdown, "Bats fly.\n##\u{3000}The night owl\nOwls hunt.\n\nMice hide."),
        (Markdown, "Bats fly.\n\n#\u{A0}The night owl\n\nOwls hunt.\n\nMice hide."),
        (Markdown, "Bats fly.\n\n# \u{3000}The night owl\n\nOwls hunt.\n\nMice hide."),
        (Plain, "Bats fly.\n#\u{3000}The night owl\nOwls hunt.\n\nMice hide."),
    ] {
        let (prose, heading) = (parse(source, format), Some("The night owl"));
        assert_eq!([0, 1, 2].map(|index| prose.heading(index)), [None, heading, heading], "{format:?}");
    }
    assert_eq!(parse("---\ntitle: \"Owls\"\n---\nThey hunt.", Markdown).heading(0), Some("Owls"));
    assert_eq!(parse("\\title{Owls}\\begin{document}\\maketitle They hunt.", Latex).heading(0), Some("Owls"));
}

#[test]
fn included_files_are_named() {
    let includes = |source: &'static str, format: Format| -> Vec<String> {
        parse(source, format)
            .includes
            .iter()
            .map(|include| format!("{} {}", include.span.of(source), include.path))
            .collect()
    };
    let latex = "\\input{macros}\\begin{document}\\include{ch/1.2}\n% \\input{old}\n\\input b.tex\n\\iffalse\\input{c}\\fi\\input{\\dir/d}\\subimport{e/}{f}";
    assert_eq!(
        includes(latex, Latex),
        ["\\include{ch/1.2} ch/1.2.tex", "\\input b.tex b.tex", "\\subimport{e/}{f} e/f.tex"]
    );
    let typst =
        "#import \"a.typ\": b\n// #include \"old.typ\"\n#include \"ch/1.typ\"\n#{ include \"2.typ\" }";
    assert_eq!(includes(typst, Typst), ["#include \"ch/1.typ\" ch/1.typ", "include \"2.typ\" 2.typ"]);
}

//! What the commands and environments that we know do to the prose.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Heading,
    /// It starts a part of the document that has no heading of its own.
    Divider,
    Block,
    Include,
    Note,
    Citation,
    /// It stands for a word.
    Atom,
    /// Its argument is taken literally, and stands for a word.
    Verbatim,
    /// It makes a character stand for `\verb`.
    ShortVerbatim,
    /// It sets the page or a parameter.
    Layout,
    /// It changes the look of all that follows in its group.
    Declaration,
    /// A name, and then this many arguments in braces.
    Definition(usize),
    /// Its first argument is prose, and the second is not.
    Ruby,
    /// The argument after this many others is prose.
    Wrapper(usize),
    Unknown,
}

pub fn command(name: &str) -> Command {
    match name {
        "part" | "chapter" | "section" | "subsection" | "subsubsection" | "paragraph" | "subparagraph"
        | "addchap" | "addsec" | "title" | "frametitle" => Command::Heading,
        "author" | "date" | "maketitle" | "tableofcontents" | "appendix" | "frontmatter" | "mainmatter"
        | "backmatter" | "bibliography" | "printbibliography" => Command::Divider,
        "input" | "include" | "subfile" | "import" | "subimport" => Command::Include,
        "includegraphics" | "item" | "caption" | "captionof" | "lstinputlisting" | "inputminted"
        | "verbatiminput" | "epigraph" | "keywords" => Command::Block,
        "citet" | "Citet" | "textcite" | "Textcite" | "citeauthor" | "citeyear" | "newcite" | "ref"
        | "eqref" | "autoref" | "cref" | "Cref" | "pageref" | "nameref" | "vref" | "ensuremath" | "SI"
        | "si" | "qty" | "num" | "ce" => Command::Atom,
        "verb" | "lstinline" | "mintinline" | "url" | "path" | "nolinkurl" => Command::Verbatim,
        "MakeShortVerb" | "DefineShortVerb" | "lstMakeShortInline" => Command::ShortVerbatim,
        "footnote" | "footnotemark" | "footnotetext" | "endnote" | "sidenote" | "marginnote" | "thanks"
        | "label" | "index" | "marginpar" | "todo" | "nocite" | "textsuperscript" | "qed" | "qedhere" => {
            Command::Note
        }
        "usepackage" | "bibliographystyle" | "setlength" | "addtolength" | "setcounter" | "addtocounter"
        | "addcontentsline" | "pagestyle" | "thispagestyle" | "pagenumbering" | "markboth" | "hypersetup"
        | "lstset" | "tikzset" | "newtheorem" | "vspace" | "hspace" | "noindent" | "indent" | "newpage"
        | "clearpage" | "cleardoublepage" | "pagebreak" | "linebreak" | "newline" | "smallskip"
        | "medskip" | "bigskip" | "hfill" | "vfill" | "relax" | "protect" => Command::Layout,
        "bf" | "it" | "em" | "sl" | "sc" | "tt" | "rm" | "sf" | "gt" | "mc" | "bfseries" | "itshape"
        | "scshape" | "ttfamily" | "sffamily" | "rmfamily" | "normalfont" | "tiny" | "scriptsize"
        | "footnotesize" | "small" | "normalsize" | "large" | "Large" | "LARGE" | "huge" | "Huge"
        | "color" | "centering" | "raggedright" | "raggedleft" | "selectfont" => Command::Declaration,
        "newcommand"
        | "renewcommand"
        | "providecommand"
        | "DeclareRobustCommand"
        | "DeclareMathOperator"
        | "def"
        | "gdef"
        | "edef"
        | "xdef" => Command::Definition(1),
        "newenvironment"
        | "renewenvironment"
        | "lstnewenvironment"
        | "NewDocumentCommand"
        | "RenewDocumentCommand" => Command::Definition(2),
        "NewDocumentEnvironment" | "RenewDocumentEnvironment" => Command::Definition(3),
        "newif" => Command::Definition(0),
        "ruby" | "texorpdfstring" => Command::Ruby,
        "href" | "textcolor" | "colorbox" | "foreignlanguage" => Command::Wrapper(1),
        "emph" | "textbf" | "textit" | "textsl" | "textsc" | "textsf" | "textrm" | "textgt" | "texttt"
        | "underline" => Command::Wrapper(0),
        _ if name.contains("cite") => Command::Citation,
        _ if name.ends_with("ref") => Command::Atom,
        _ if name.ends_with("section") || name.ends_with("chapter") => Command::Heading,
        _ => Command::Unknown,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Environment {
    Document,
    /// It only lays its paragraphs out.
    Layout,
    /// A section of its own.
    Part,
    /// It is known to hold paragraphs.
    Aside,
    /// A list, or one that we do not know: read, but never edited.
    Sealed,
    Formula,
    /// Nothing inside is markup, not even `%`.
    Verbatim,
    Block,
}

pub fn environment(name: &str) -> Environment {
    const VERBATIM: &str = "verb verbatim listing minted code alltt filecontents ccsxml ltxexample";
    const FORMULAS: &str = "equation equations align alignat aligned eqnarray gather multline math empheq";
    const BLOCKS: &str = "fig figure table tabu tabular tblr tabbing quot quote quotation verse picture tikz algorithm \
                          array matrix bibliography keyword keywords titlepage epigraph";
    let name = name.trim_end_matches('*').to_ascii_lowercase();
    // Packages add to either end of a name. In its middle, as in `configuration`, a stem is chance.
    let has = |stems: &str| stems.split(' ').any(|stem| name.starts_with(stem) || name.ends_with(stem));
    match name.as_str() {
        "document" => Environment::Document,
        "multicols" | "cjk" | "spacing" | "sloppypar" | "singlespace" | "onehalfspace" | "doublespace"
        | "subequations" => Environment::Layout,
        "proof" | "theorem" | "lemma" | "proposition" | "corollary" | "definition" | "remark" => {
            Environment::Aside
        }
        _ if ["abstract", "acknowledg", "preface"].iter().any(|stem| name.contains(stem)) => {
            Environment::Part
        }
        _ if name == "comment" || has(VERBATIM) => Environment::Verbatim,
        _ if has(FORMULAS) => Environment::Formula,
        _ if has(BLOCKS) => Environment::Block,
        _ => Environment::Sealed,
    }
}

use std::sync::LazyLock;

use super::words::Morpheme;
use crate::language::cues::{ConnectiveTable, Connectives};
use crate::language::{Cues, Deixis, Relation, SentenceType, TokenClass};
use crate::text::Span;

const CONNECTIVES: ConnectiveTable = [
    (
        Relation::Addition,
        "そして|また|さらに|更に|しかも|そのうえ|その上、|それから|加えて|それに、|そうして|おまけに|のみならず|次に|つぎに|かつ|同様に",
    ),
    (
        Relation::Consequence,
        "だから|だからこそ|ですから|したがって|従って|ゆえに|故に|それゆえ|それ故|そのため|このため|そこで|それで|すると|よって|その結果|なので|こうして|かくして|そうすれば",
    ),
    (
        Relation::Contrast,
        "しかし|しかしながら|然し|併し|だが|ですが|けれども|けれど|だけど|ところが|でも|それでも|が、|それなのに|なのに|にもかかわらず|しかるに|然るに|とはいえ|だからといって",
    ),
    (
        Relation::Comparison,
        "一方、|一方で|一方では|その一方で|他方|逆に|反対に|これに対して|これに対し|それに対して|それに対し|あるいは|或いは|或は|または|それとも|もしくは|反面",
    ),
    (Relation::Shift, "ところで|さて|では|それでは|ときに、|それはさておき|それにしても"),
    (
        Relation::Restatement,
        "つまり|すなわち|即ち|要するに|言い換えれば|言い換えると|換言すれば|いわば|結局|このように",
    ),
    (Relation::Example, "たとえば|例えば|具体的には|実際、|現に|事実、"),
    (Relation::Supplement, "ただし|但し|なお|尚、|ちなみに|因みに|もっとも、|尤も|ただ、"),
    (Relation::Reason, "なぜなら|なぜならば|何故なら|何故ならば|というのは|というのも|なぜかというと|だって"),
    (Relation::Emphasis, "むしろ|寧ろ|とにかく|ともかく|とりわけ|特に|とくに|ことに|殊に|まして|少なくとも"),
];

const JUDGEMENTS: [&str; 19] = [
    "違いない",
    "ちがいない",
    "だろう",
    "であろう",
    "でしょう",
    "しれない",
    "しれません",
    "知れない",
    "はずだ",
    "はずです",
    "べきだ",
    "べきです",
    "べきである",
    "ならない",
    "なりません",
    "思う",
    "思います",
    "思われる",
    "らしい",
];
const ASSERTIONS: [&str; 8] =
    ["のである", "のだ", "のです", "んだ", "んです", "である", "わけだ", "わけです"];

fn sentence_type(sentence: &str, last: Option<&Morpheme<'_>>) -> SentenceType {
    let Some(last) = last else { return SentenceType::Other };
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| sentence[..last.span.end].ends_with(ending));
    if ends_in(&JUDGEMENTS) || ends_in(&["考える", "考えます", "考えられる", "判断する", "言える", "いえる"])
    {
        SentenceType::Judgement
    } else if ends_in(&ASSERTIONS) || matches!(last.lemma, "だ" | "です") {
        SentenceType::Assertion
    } else if matches!(last.part, "動詞" | "形容詞" | "助動詞") && last.lemma != "う" {
        SentenceType::Statement
    } else {
        SentenceType::Other
    }
}

fn anaphor(first: &Morpheme<'_>) -> Option<Deixis> {
    let mut characters = first.lemma.chars();
    let series = match characters.next()? {
        'あ' => Deixis::Far,
        'こ' => Deixis::Near,
        'そ' => Deixis::Middle,
        _ => return None,
    };
    let endings =
        ["の", "れ", "れら", "んな", "こ", "そこ", "う", "あ", "ちら", "ういう", "うした", "のような"];
    endings.contains(&characters.as_str()).then_some(series)
}

pub fn read(sentence: &str, morphemes: &[Morpheme<'_>]) -> Cues {
    static LISTED: LazyLock<Connectives> = LazyLock::new(|| Connectives::new(&CONNECTIVES));
    let opening: Vec<Span> = morphemes.iter().take(10).map(|morpheme| morpheme.span).collect();
    let connective = LISTED.opening(sentence, &opening);
    let body = &morphemes[connective.map_or(0, |connective| connective.tokens.into())..];
    let has = |particle: &str, detail: &str| body.iter().any(|m| m.lemma == particle && m.detail == detail);
    let (topic_marker, subject_marker) = (has("は", "係助詞"), has("が", "格助詞"));
    let mut ending = body.iter().rev().filter(|morpheme| morpheme.class != TokenClass::Punctuation);
    Cues {
        connective,
        anaphor: body.first().and_then(anaphor),
        topic_marker,
        subject_marker,
        has_subject: topic_marker || subject_marker,
        sentence_type: sentence_type(sentence, ending.clone().next()),
        polite: ending
            .by_ref()
            .take(4)
            .any(|morpheme| matches!(morpheme.lemma, "です" | "ます" | "くださる")),
    }
}

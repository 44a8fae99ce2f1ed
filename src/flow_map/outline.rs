//! Each paragraph's opening sentence, topic and length.

use std::ops::Range;

use maud::{Markup, html};

use super::page::say;
use super::topics::Topic;
use crate::essay::Essay;
use crate::language::Language;
use crate::messages::{Locale, Message};
use crate::text::printable;

const MOST_TOPICS: usize = 2;

/// As a teacher counts it: characters of Japanese, and words of English.
pub fn length(essay: &Essay, sentences: Range<usize>) -> Message {
    if !sentences.is_empty() && essay.main_language() == Language::English {
        let words: usize = sentences.map(|index| essay.prose.text(index).split_whitespace().count()).sum();
        return Message::new("length-in-words").with("count", words);
    }
    Message::new("length-in-characters").with("count", essay.characters(sentences))
}

/// For each paragraph, the topics that it names most, and that the rest of the essay names least.
fn topics_by_paragraph<'a>(paragraphs: &[Range<usize>], topics: &'a [Topic]) -> Vec<Vec<&'a str>> {
    let mut ranked: Vec<Vec<(f32, &str)>> = vec![Vec::new(); paragraphs.len()];
    let paragraph = |index: usize| paragraphs.partition_point(|paragraph| paragraph.end <= index);
    for topic in topics {
        let sentences = topic.sentences();
        for here in sentences.chunk_by(|&a, &b| paragraph(a) == paragraph(b)) {
            let merit = here.len().pow(2) as f32 * (topic.weight / sentences.len() as f32).sqrt();
            ranked[paragraph(here[0])].push((merit, &topic.name));
        }
    }
    let best = |mut topics: Vec<(f32, &'a str)>| {
        topics.sort_by(|a, b| b.0.total_cmp(&a.0));
        topics.into_iter().take(MOST_TOPICS).map(|(_, name)| name).collect()
    };
    ranked.into_iter().map(best).collect()
}

pub fn draw(essay: &Essay, topics: &[Topic], locale: Locale) -> Markup {
    let paragraphs: Vec<Range<usize>> = essay.prose.paragraphs().collect();
    let topics = topics_by_paragraph(&paragraphs, topics);
    html! {
        h2 { (say(&Message::new("outline"), locale)) }
        ol.outline {
            @for (paragraph, topics) in paragraphs.into_iter().zip(topics) {
                @let first = paragraph.start;
                li {
                    (super::link_to(essay, first, printable(essay.prose.text(first))))
                    p.about {
                        @for topic in topics { span.topic { (topic) } " " }
                        (say(&length(essay, paragraph), locale))
                    }
                }
                "\n"
            }
        }
    }
}

//! Times each stage of analysing a Japanese text on one core, beside lindera's tokenising alone.
//!
//!     cargo bench --bench stages -- essay.md

use std::hint::black_box;
use std::time::Instant;

use lindera::{mode::Mode, segmenter::Segmenter};
use tsunagari::features::Reading;
use tsunagari::language::Language;
use tsunagari::model::{Models, Placed, architecture::REACH};
use tsunagari::prose::{Format, Prose};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BATCH: usize = 160;

/// Prints the best of five runs, in milliseconds.
fn time<T>(stage: &str, mut work: impl FnMut() -> T) -> T {
    let mut once = || (Instant::now(), black_box(work()), Instant::now());
    let (start, result, end) =
        (0..5).map(|_| once()).min_by_key(|(start, _, end)| *end - *start).expect("it ran");
    println!("{stage} {:.2}", (end - start).as_secs_f64() * 1e3);
    result
}

fn main() -> anyhow::Result<()> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let source = std::fs::read_to_string(path.as_deref().unwrap_or("samples/library.md"))?;
    let prose = time("markup", || Prose::parse(&source, Format::Markdown.into()));
    let texts: Vec<&str> = (0..prose.sentences.len()).map(|index| prose.text(index)).collect();

    let mut worker = Segmenter::new(Mode::Normal, tsunagari_ipadic::load()?, None).into_worker();
    time("lindera", || {
        texts.iter().map(|text| worker.segment(text).map_or(0, |tokens| tokens.len())).sum::<usize>()
    });
    let readings: Vec<Reading> =
        time("words", || texts.iter().map(|text| Reading::new(Language::Japanese, text)).collect());

    let model = Models::Default.get(Language::Japanese);
    let encoded: Vec<_> =
        time("encoding", || readings.chunks(BATCH).flat_map(|batch| model.encode(batch.to_vec())).collect());
    let place = |(sentence, source): (_, &tsunagari::prose::Sentence)| Placed {
        sentence,
        opens_paragraph: source.marks.opens_paragraph,
    };
    let run: Vec<Placed<'_>> = encoded.iter().zip(&prose.sentences).map(place).collect();
    time("scoring", || {
        for start in (0..run.len()).step_by(BATCH) {
            let (first, end) = (start.saturating_sub(REACH), run.len().min(start + BATCH));
            black_box(model.score(&run[first..run.len().min(end + REACH)], start - first..end - first));
        }
    });
    Ok(())
}

//! Times each stage of the quick reading of a Japanese text on one core, beside lindera's tokenising alone.
//!
//!     cargo bench --bench stages -- essay.md

use std::hint::black_box;
use std::time::Instant;

use lindera::{mode::Mode, segmenter::Segmenter};
use tsunagari::files::Decoded;
use tsunagari::prose::{Format, Prose};
use tsunagari::{Analysis, Language, Placed, Project};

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
    let source = Decoded::read(
        path.as_deref().unwrap_or("tests/fixtures/library.md").as_ref(),
        Format::Markdown,
        None,
    )?
    .text;
    let prose = time("markup", || Prose::parse(&source, Format::Markdown.into()));
    let texts: Vec<&str> = (0..prose.sentences.len()).map(|index| prose.text(index)).collect();

    let mut worker = Segmenter::new(Mode::Normal, tsunagari_ipadic::load()?, None).into_worker();
    time("lindera", || {
        texts.iter().map(|text| worker.segment(text).map_or(0, |tokens| tokens.len())).sum::<usize>()
    });
    let parsed: Vec<_> = time("words", || texts.iter().map(|text| Language::Japanese.parse(text)).collect());

    let project = Project::default();
    let scorer = project.scorers.quick(Language::Japanese);
    let encodings: Vec<_> = time("encoding", || {
        parsed.chunks(BATCH).flat_map(|batch| scorer.encode(&Vec::from_iter(batch))).collect()
    });
    let place = |index: usize| Placed {
        parsed: &parsed[index],
        encoding: &encodings[index],
        opens_section: index == 0,
        opens_paragraph: prose.sentences[index].marks.opens_paragraph,
    };
    let run: Vec<Placed<'_>> = (0..parsed.len()).map(place).collect();
    time("scoring", || {
        for start in (0..run.len()).step_by(BATCH) {
            let (first, end) = (start.saturating_sub(scorer.reach()), run.len().min(start + BATCH));
            let context = &run[first..run.len().min(end + scorer.reach())];
            black_box(scorer.score(context, start - first..end - first));
        }
    });

    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    time("whole", || one_core.install(|| Analysis::once(source.clone(), Format::Markdown, &project)))?;
    Ok(())
}

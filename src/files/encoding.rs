//! Which encoding a file is in, and where it is damaged.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, EUC_JP, Encoding, ISO_2022_JP, SHIFT_JIS, UTF_8};

use crate::text::{BOM, count_line_ends, is_line_end};

/// The detector rules an encoding out at its first bad byte, and then names one in which any bytes
/// are valid. A damaged file must be refused, and not read as that.
pub fn detect(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Allow);
    // Text in one multi-byte encoding is now and then valid in another by chance.
    let signs_per_error = if guess.is_single_byte() { 1 } else { 3 };
    let is_damaged = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling(bytes).0;
        let errors = text.matches(char::REPLACEMENT_CHARACTER).count();
        let signs = if *encoding == UTF_8 {
            text.chars().filter(|character| !character.is_ascii()).count() - errors
        } else {
            text.matches(|character| matches!(character, 'ぁ'..='ん')).count()
        };
        errors > 0 && signs >= signs_per_error * errors
    };
    let ruled_out = [UTF_8, SHIFT_JIS, EUC_JP, ISO_2022_JP].into_iter().take_while(|&other| other != guess);
    ruled_out.into_iter().find(is_damaged).unwrap_or(guess)
}

/// The line and column of the first bytes that are not valid, counting from 1.
pub fn first_error(bytes: &[u8], encoding: &'static Encoding) -> Option<(usize, usize)> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len())?);
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    let line = text.trim_start_matches(BOM).rsplit(is_line_end).next()?;
    matches!(result, DecoderResult::Malformed(..))
        .then(|| (count_line_ends(&text) + 1, line.chars().count() + 1))
}

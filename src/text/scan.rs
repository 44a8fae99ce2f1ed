use wide::u8x16;

const LANES: usize = 16;

/// Sixteen bytes of a text, and the two after each.
#[derive(Clone, Copy)]
pub struct Bytes([u8x16; 3]);

impl Bytes {
    /// A bit for each place where the byte `ahead` of it is one of `wanted`.
    #[inline(always)]
    pub fn any<const N: usize>(self, ahead: usize, wanted: [u8; N]) -> u32 {
        wanted
            .into_iter()
            .fold(u8x16::splat(0), |found, byte| found | self.0[ahead].simd_eq(u8x16::splat(byte)))
            .to_bitmask()
    }
}

/// The offsets whose bits `wanted` sets. Every keystroke scans the whole document this way.
#[inline(always)]
pub fn for_each_match(text: &str, wanted: impl Fn(Bytes) -> u32, mut found: impl FnMut(usize)) {
    let bytes = text.as_bytes();
    for base in (0..bytes.len()).step_by(4 * LANES) {
        let mut padded = [0; 4 * LANES + 2];
        let block: &[u8; 4 * LANES + 2] = bytes[base..].first_chunk().unwrap_or_else(|| {
            padded[..bytes.len() - base].copy_from_slice(&bytes[base..]);
            &padded
        });
        let load = |start: usize| {
            u8x16::from_array(*block[start..].first_chunk().expect("the block has two bytes to spare"))
        };
        let part =
            |start: usize| u64::from(wanted(Bytes([load(start), load(start + 1), load(start + 2)]))) << start;
        let mut mask = part(0) | part(LANES) | part(2 * LANES) | part(3 * LANES);
        while mask != 0 {
            found(base + mask.trailing_zeros() as usize);
            mask &= mask - 1;
        }
    }
}

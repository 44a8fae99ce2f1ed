/// The offsets where `wanted(byte, next_byte)` holds. It is tested a block at a time, without
/// branches, so that the compiler vectorises it: every keystroke scans the whole document.
pub fn find_bytes(text: &str, wanted: impl Fn(u8, u8) -> bool + Copy) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 32;
    let bytes = text.as_bytes();
    (0..bytes.len()).step_by(BLOCK).flat_map(move |base| {
        let mut block = [0; BLOCK + 1];
        match bytes.get(base..base + BLOCK + 1) {
            Some(whole) => block.copy_from_slice(whole),
            None => block[..bytes.len() - base].copy_from_slice(&bytes[base..]),
        }
        let marks: [u8; BLOCK] =
            std::array::from_fn(|index| u8::from(wanted(block[index], block[index + 1])));
        // The multiplication gathers the low bits of eight bytes into one byte.
        let gather =
            |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
        let mut mask = marks.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight));
        std::iter::from_fn(move || {
            let offset = (mask != 0).then(|| base + mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(offset)
        })
    })
}

//! A set of keys, small enough to compare in a few instructions.

#[derive(Clone, Copy, Debug)]
pub struct Bloom([u64; 8]);

impl Bloom {
    const BITS: f32 = 512.0;
    /// Added to each set's size, so that two tiny sets do not match strongly by luck.
    const SMOOTHING: f32 = 2.0;

    /// A key's top three bits pick a block, and its next six a bit there.
    pub fn of(keys: impl IntoIterator<Item = u32>) -> Self {
        let mut blocks = [0; 8];
        keys.into_iter().for_each(|key| blocks[(key >> 29) as usize] |= 1 << (key >> 23 & 63));
        Self(blocks)
    }

    /// Beyond what chance would give.
    #[inline(always)]
    pub fn overlap(&self, other: &Self) -> f32 {
        let bits = |blocks: [u64; 8]| blocks.iter().map(|block| block.count_ones()).sum::<u32>() as f32;
        let (first, second, common) =
            (bits(self.0), bits(other.0), bits(std::array::from_fn(|block| self.0[block] & other.0[block])));
        let by_chance = first * second / Self::BITS;
        (common - by_chance) / ((first + Self::SMOOTHING) * (second + Self::SMOOTHING)).sqrt()
    }
}

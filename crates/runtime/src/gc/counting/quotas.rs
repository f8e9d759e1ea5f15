//! How much work each step of a pause may do. Work is measured in things and not in time, so runs repeat exactly.

/// Marking so many bytes takes about as long as changing one count.
pub const BYTES_MARKED_PER_COUNT: usize = 24;

pub struct Quotas {
    /// Stores to a longer row are counted one by one.
    pub longest_remembered_row: usize,
    /// A longer row is never gone through in one pause. What it holds when it dies is left to the search.
    pub longest_whole_row: usize,
    /// The decrements of a pause that has counted nothing.
    pub decrements: usize,
    /// The bytes that a search marks in a pause, if the heap has not grown.
    pub marked_bytes: usize,
    /// How much of a row it marks in one go.
    pub row_part: usize,
    /// The finalizers that it looks at, the blocks that it sweeps, and those that it gives back to the system.
    pub finalizers: usize,
    pub swept_blocks: u32,
    pub returned_blocks: u32,
}

impl Quotas {
    const USUAL: Self = Self {
        longest_remembered_row: 64,
        longest_whole_row: 1 << 15,
        decrements: 1 << 14,
        marked_bytes: 512 << 10,
        row_part: 1 << 10,
        finalizers: 1 << 12,
        swept_blocks: 1 << 11,
        returned_blocks: 1 << 7,
    };

    /// With these even a small program has long rows, and runs between all the steps of a search.
    const STRESSED: Self = Self {
        longest_remembered_row: 3,
        longest_whole_row: 32,
        decrements: 16,
        marked_bytes: 2 << 10,
        row_part: 4,
        finalizers: 64,
        swept_blocks: 16,
        returned_blocks: 16,
    };

    pub fn new(is_stressed: bool) -> Self {
        if is_stressed { Self::STRESSED } else { Self::USUAL }
    }
}

//! Places fields in instances and in a class's block of statics.

use dexlift_compiler::bytecode::Storage;

/// Gives each field an aligned offset from `start` on, and returns those with the end of the last.
///
/// Large fields go first, so the only gaps lie before the first of them, where small fields fill them.
pub(super) fn place(start: u32, fields: &[Storage]) -> (Vec<u32>, u32) {
    let mut offsets = vec![0; fields.len()];
    let mut end = start;
    let mut gap = start..start;
    for size in [8, 4, 2, 1] {
        for (offset, _) in offsets.iter_mut().zip(fields).filter(|(_, storage)| storage.size() == size) {
            if gap.end - gap.start >= size {
                gap.end -= size;
                *offset = gap.end;
                continue;
            }
            *offset = end.next_multiple_of(size);
            if end == start {
                gap = start..*offset;
            }
            end = *offset + size;
        }
    }
    (offsets, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_fields_fill_the_gap_before_large_ones() {
        let fields = [Storage::Byte, Storage::Long, Storage::Reference, Storage::Char, Storage::Int];
        assert_eq!(place(9, &fields), (vec![9, 16, 12, 10, 24], 28));
        assert_eq!(place(8, &fields), (vec![26, 8, 16, 24, 20], 27));
        assert_eq!(place(13, &[]), (vec![], 13));
    }
}

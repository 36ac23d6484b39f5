//! The loops over whole columns that every batch goes through. Each is also compiled for AVX2, without which x86 cannot
//! compare several cells at once. They are plain loops, since an adapter's `fold` cannot inline a closure of that version.

use multiversion::multiversion;

/// The lowest and the highest cell. There must be one.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn extremes(cells: &[i64]) -> (i64, i64) {
    let (mut low, mut high) = (cells[0], cells[0]);
    for &cell in cells {
        (low, high) = (low.min(cell), high.max(cell));
    }
    (low, high)
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn all<F: Fn(i64) -> bool>(cells: &[i64], holds: F) -> bool {
    let mut all = true;
    for &cell in cells {
        all &= holds(cell);
    }
    all
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn count_pairs<F: Fn(i64, i64) -> bool>(left: &[i64], right: &[i64], counts: F) -> u64 {
    let mut count = 0;
    for (&left, &right) in left.iter().zip(right) {
        count += u64::from(counts(left, right));
    }
    count
}

/// True only if the terms, one for each column and then a constant, sum to 0 in every row. With numbers so large that a
/// sum might overflow, it is false.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn surely_cancel<'a, I: Iterator<Item = &'a [i64]>>(terms: &[i64], columns: I) -> bool {
    let Some((&constant, coefficients)) = terms.split_last() else { return false };
    let (mut sums, mut rows, mut excess) = ([constant; 64], 0, constant.unsigned_abs() >> 60);
    for (&coefficient, column) in coefficients.iter().zip(columns) {
        if coefficient == 0 {
            continue;
        }
        (rows, excess) = (column.len(), excess | coefficient.unsigned_abs() >> 25);
        for (sum, &cell) in sums.iter_mut().zip(column) {
            excess |= cell.wrapping_add(1 << 31) as u64 >> 32;
            *sum = sum.wrapping_add(i64::from(coefficient as i32) * i64::from(cell as i32));
        }
    }
    excess == 0 && rows > 0 && sums[..rows] == [0; 64][..rows]
}

#[cfg(test)]
mod tests {
    use super::surely_cancel;

    #[test]
    fn a_sum_that_only_wraps_around_to_zero_does_not_cancel() {
        let cancels = |terms: &[i64], left: i64, right: i64| surely_cancel(terms, [&[left][..], &[right]].into_iter());
        assert!(cancels(&[2, -1, 3], -4, -5));
        assert!(!cancels(&[2, -1, 3], -4, -6));
        assert!(!cancels(&[1, -1, 0], 1 << 32, 0));
        assert!(!cancels(&[1 << 32, 0, 0], 1, 0));
    }
}

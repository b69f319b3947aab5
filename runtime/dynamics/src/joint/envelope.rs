//! A symmetric quasi-definite matrix that keeps each row from its first entry to the diagonal. Factoring it fills
//! nothing outside that envelope, so a chain costs the same for each link however long it is.

#[derive(Default)]
pub(crate) struct Envelope {
    /// Row after row. Once factored: L of LDLᵀ, with one over D on the diagonal.
    values: Vec<f64>,
    /// For each row, its first column and where it starts in `values`.
    rows: Vec<(usize, usize)>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Four sums that do not wait for each other.
    let ((fours, rest), mut sums) = (a.as_chunks::<4>(), [0.0; 4]);
    for (a, b) in fours.iter().zip(b.as_chunks::<4>().0) {
        sums = std::array::from_fn(|nth| sums[nth] + a[nth] * b[nth]);
    }
    let sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    rest.iter().zip(&b[4 * fours.len()..]).fold(sum, |sum, (a, b)| sum + a * b)
}

impl Envelope {
    pub fn clear(&mut self) {
        self.values.clear();
        self.rows.clear();
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Adds a row, given its entries from the column `first` to the diagonal, and factors it.
    pub fn push_row(&mut self, first: usize, entries: impl Iterator<Item = f64>) {
        let start = self.values.len();
        self.values.extend(entries);
        let (earlier, row) = self.values.split_at_mut(start);
        let (diagonal, row) = row.split_last_mut().expect("a row has its diagonal");
        for nth in 0..row.len() {
            let (other_first, other_start) = self.rows[first + nth];
            let from = first.max(other_first);
            let other = &earlier[other_start + from - other_first..][..first + nth - from];
            row[nth] -= dot(&row[from - first..nth], other);
        }
        let mut pivot = *diagonal;
        for (nth, entry) in row.iter_mut().enumerate() {
            let (other_first, other_start) = self.rows[first + nth];
            let factor = *entry * earlier[other_start + first + nth - other_first];
            pivot -= factor * *entry;
            *entry = factor;
        }
        // Only rounding can leave so small a pivot. Such a row depends on the others, and is left out.
        *diagonal = if *diagonal != 0.0 && pivot / *diagonal > 1e-12 { 1.0 / pivot } else { 0.0 };
        self.rows.push((first, start));
    }

    /// Replaces a right-hand side by the solution.
    pub fn solve(&self, vector: &mut [f64]) {
        for (nth, &(first, start)) in self.rows.iter().enumerate() {
            vector[nth] -= dot(&self.values[start..][..nth - first], &vector[first..nth]);
        }
        for (nth, &(first, start)) in self.rows.iter().enumerate() {
            vector[nth] *= self.values[start + nth - first];
        }
        for (nth, &(first, start)) in self.rows.iter().enumerate().rev() {
            let value = vector[nth];
            vector[first..nth]
                .iter_mut()
                .zip(&self.values[start..])
                .for_each(|(entry, factor)| *entry -= factor * value);
        }
    }
}

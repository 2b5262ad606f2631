//! A sparse, symmetric, positive definite matrix of 3 by 3 blocks, and its Cholesky factor `L`, where `A = L L^T`.

use super::pattern::Pattern;
use glam::{DMat3, DVec3};

/// The blocks on and below the diagonal, in a [`Pattern`]'s order. Factoring turns them into those of `L`.
#[derive(Debug, Default)]
pub(super) struct Matrix {
    diagonal: Vec<DMat3>,
    below: Vec<DMat3>,
    /// The factor's diagonal blocks.
    pivots: Vec<Triangle>,
}

/// A lower triangular block. It is solved by substitution, since an inverse by cofactors would lose twice the digits.
#[derive(Clone, Copy, Debug)]
struct Triangle {
    inverse_diagonal: DVec3,
    yx: f64,
    zx: f64,
    zy: f64,
}

impl Triangle {
    /// The Cholesky factor of a block. Rounding may not take a pivot below `least`.
    #[inline]
    fn factor_of(block: &DMat3, least: DVec3) -> Self {
        let inverse_root = |pivot: f64, least: f64| 1.0 / if pivot > least { pivot } else { least }.sqrt();
        let x = inverse_root(block.x_axis.x, least.x);
        let yx = block.x_axis.y * x;
        let zx = block.x_axis.z * x;
        let y = inverse_root(block.y_axis.y - yx * yx, least.y);
        let zy = (block.y_axis.z - zx * yx) * y;
        let z = inverse_root(block.z_axis.z - zx * zx - zy * zy, least.z);
        Self { inverse_diagonal: DVec3::new(x, y, z), yx, zx, zy }
    }

    /// `L^-1 vector`.
    #[inline]
    fn divide(&self, vector: DVec3) -> DVec3 {
        let x = vector.x * self.inverse_diagonal.x;
        let y = (vector.y - self.yx * x) * self.inverse_diagonal.y;
        DVec3::new(x, y, (vector.z - self.zx * x - self.zy * y) * self.inverse_diagonal.z)
    }

    /// `L^-T vector`.
    #[inline]
    fn divide_transposed(&self, vector: DVec3) -> DVec3 {
        let z = vector.z * self.inverse_diagonal.z;
        let y = (vector.y - self.zy * z) * self.inverse_diagonal.y;
        DVec3::new((vector.x - self.yx * y - self.zx * z) * self.inverse_diagonal.x, y, z)
    }

    /// `block L^-T`.
    #[inline]
    fn divide_from_right(&self, block: &DMat3) -> DMat3 {
        let x = block.x_axis * self.inverse_diagonal.x;
        let y = (block.y_axis - x * self.yx) * self.inverse_diagonal.y;
        DMat3::from_cols(x, y, (block.z_axis - x * self.zx - y * self.zy) * self.inverse_diagonal.z)
    }
}

/// `a b^T`.
#[inline]
fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Matrix {
    /// Adds `J^T stiffness J` for a row with these `parts` at two positions. A position past the last is a stand-in's, and
    /// otherwise `block` joins the two.
    #[inline(always)]
    pub fn add_row(&mut self, positions: [usize; 2], block: Option<usize>, parts: [DVec3; 2], stiffness: f64) {
        let scaled = [parts[0] * stiffness, parts[1] * stiffness];
        for side in 0..2 {
            if let Some(diagonal) = self.diagonal.get_mut(positions[side]) {
                *diagonal += outer(scaled[side], parts[side]);
            }
        }
        if let Some(block) = block {
            let is_second_later = positions[1] > positions[0];
            self.below[block] += if is_second_later { outer(scaled[1], parts[0]) } else { outer(scaled[0], parts[1]) };
        }
    }

    /// Becomes the diagonal matrix of these masses.
    pub fn start_from(&mut self, pattern: &Pattern, masses: impl Iterator<Item = DVec3>) {
        self.diagonal.clear();
        self.diagonal.extend(masses.map(DMat3::from_diagonal));
        self.below.clear();
        self.below.resize(pattern.block_rows.len(), DMat3::ZERO);
    }

    /// Factors the matrix, column by column. It is `masses` plus something semidefinite, so no true pivot is below those.
    pub fn factor(&mut self, pattern: &Pattern, masses: impl Iterator<Item = DVec3>) {
        self.pivots.clear();
        for (position, mass) in masses.enumerate() {
            let pivot = Triangle::factor_of(&self.diagonal[position], mass);
            self.pivots.push(pivot);
            let column = pattern.column(position);
            let (earlier, later) = self.below.split_at_mut(column.end);
            let blocks = &mut earlier[column.clone()];
            let rows = &pattern.block_rows[column.clone()];
            let later_rows = &pattern.block_rows[column.end..];
            blocks.iter_mut().for_each(|block| *block = pivot.divide_from_right(block));
            // The rest of the matrix loses this column times its own transpose.
            for (index, (&row, block)) in rows.iter().zip(&*blocks).enumerate() {
                let transposed = block.transpose();
                self.diagonal[row as usize] -= *block * transposed;
                // The fill has given that row's column a block for each of the rows below it here.
                let mut target = pattern.column(row as usize).start - column.end;
                for (&lower_row, lower_block) in rows[index + 1..].iter().zip(&blocks[index + 1..]) {
                    while later_rows[target] != lower_row {
                        target += 1;
                    }
                    later[target] -= *lower_block * transposed;
                }
            }
        }
    }

    /// Replaces `b` by the `x` of `A x = b`, once the matrix is factored.
    pub fn solve(&self, pattern: &Pattern, vector: &mut [DVec3]) {
        let column = |position: usize| {
            let blocks = pattern.column(position);
            pattern.block_rows[blocks.clone()].iter().map(|&row| row as usize).zip(&self.below[blocks])
        };
        for (position, pivot) in self.pivots.iter().enumerate() {
            let solved = pivot.divide(vector[position]);
            vector[position] = solved;
            column(position).for_each(|(row, block)| vector[row] -= *block * solved);
        }
        for (position, pivot) in self.pivots.iter().enumerate().rev() {
            let rest =
                column(position).fold(vector[position], |rest, (row, block)| rest - block.transpose() * vector[row]);
            vector[position] = pivot.divide_transposed(rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solution_of_a_random_system_gives_back_its_right_side() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let count = random.u32(2..30);
            let mut edge = |_| {
                let first = random.u32(..count);
                [first, (first + random.u32(1..count)) % count]
            };
            let edges: Vec<[u32; 2]> = (0..2 * count).map(&mut edge).collect();
            let mut pattern = Pattern::default();
            pattern.find(count as usize, &edges);
            let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
            let wanted: Vec<DVec3> = (0..count).map(|_| vector()).collect();
            let masses = || (0..count).map(|_| DVec3::ONE);
            let mut matrix = Matrix::default();
            matrix.start_from(&pattern, masses());
            let mut found = wanted.clone();
            for edge in &edges {
                let [a, b] = edge.map(|node| pattern.position_of[node as usize]);
                let [one, other] = [a as usize, b as usize];
                let [first, second] = [1e3 * vector(), 1e3 * vector()];
                matrix.add_row([one, other], Some(pattern.block_between(a, b)), [first, second], 1.0);
                let rate = first.dot(wanted[one]) + second.dot(wanted[other]);
                found[one] += first * rate;
                found[other] += second * rate;
            }
            matrix.factor(&pattern, masses());
            matrix.solve(&pattern, &mut found);
            assert!(found.iter().zip(&wanted).all(|(found, wanted)| found.distance(*wanted) < 1e-8), "seed {seed}");
        }
    }
}

//! Tables of whole numbers, stored as what changed in them. What rests or sleeps then costs nothing.
//!
//! For each changed row, in order, there is its distance from the one before, a byte with a bit for each changed
//! column, and those columns' differences. Numbers are LEB128, and differences are zigzagged first.
//! `page/recording.js` reads this.

pub const COLUMNS: usize = 8;
pub type Row = [i64; COLUMNS];

/// A zigzagged difference of two numbers within this is exact in JavaScript.
const LARGEST: f64 = (1u64 << 50) as f64;

/// The nearest whole number of `unit`s.
pub fn quantized(value: f64, unit: f64) -> i64 {
    (value / unit).round().clamp(-LARGEST, LARGEST) as i64
}

/// The changes that lead from `old` to `new`. Rows that `old` lacks were zero.
pub fn between(old: &[Row], new: &[Row]) -> Vec<u8> {
    let before = old.iter().chain(std::iter::repeat(&[0; COLUMNS]));
    let changed = new.iter().zip(before).enumerate().filter(|(_, (new, old))| new != old);
    encode(changed.map(|(index, (new, old))| (index, std::array::from_fn(|column| new[column] - old[column]))))
}

/// The changes that do what `first` and then `second` do.
pub fn merged(first: &[u8], second: &[u8]) -> Vec<u8> {
    let mut both = [decode(first).peekable(), decode(second).peekable()];
    encode(std::iter::from_fn(|| {
        let index = both.iter_mut().filter_map(|rows| Some(rows.peek()?.0)).min()?;
        let [a, b] = both.each_mut().map(|rows| rows.next_if(|row| row.0 == index).unwrap_or_default().1);
        Some((index, std::array::from_fn(|column| a[column] + b[column])))
    }))
}

pub fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// The rows must come in order.
pub fn encode(differences: impl Iterator<Item = (usize, Row)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut last = 0;
    for (index, row) in differences.filter(|(_, row)| *row != [0; COLUMNS]) {
        push_number(&mut bytes, (index - std::mem::replace(&mut last, index)) as u64);
        bytes.push(row.iter().rev().fold(0, |mask, &difference| mask << 1 | u8::from(difference != 0)));
        for difference in row.into_iter().filter(|&difference| difference != 0) {
            push_number(&mut bytes, ((difference << 1) ^ (difference >> 63)) as u64);
        }
    }
    bytes.shrink_to_fit();
    bytes
}

fn decode(bytes: &[u8]) -> impl Iterator<Item = (usize, Row)> {
    let mut bytes = bytes.iter().copied();
    let mut index = 0;
    std::iter::from_fn(move || {
        index += next_number(&mut bytes)? as usize;
        let mask = bytes.next()?;
        let mut row = [0; COLUMNS];
        for column in (0..COLUMNS).filter(|column| mask >> column & 1 == 1) {
            let zigzag = next_number(&mut bytes)?;
            row[column] = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
        }
        Some((index, row))
    })
}

fn next_number(bytes: &mut impl Iterator<Item = u8>) -> Option<u64> {
    let mut number = 0;
    for (place, byte) in bytes.enumerate() {
        number |= u64::from(byte & 0x7f) << (7 * place);
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_changes_are_those_between_the_ends() {
        let mut dice = fastrand::Rng::with_seed(1);
        let choices = [0, 0, 0, 0, 1, -1, 64, -65, 1 << 50, -(1 << 50)];
        let effort =
            std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().expect("SKERRY_FUZZ is a whole number"));
        for _ in 0..200 * effort {
            let mut table = |rows| (0..rows).map(|_| [(); COLUMNS].map(|()| choices[dice.usize(..10)])).collect();
            let (a, mut b, mut c): (Vec<Row>, Vec<Row>, Vec<Row>) = (table(5), table(7), table(9));
            (b[1], c[2], c[3]) = (a[1], a[2], b[3]);
            let changes = merged(&between(&a, &b), &between(&b, &c));
            assert_eq!(changes, between(&a, &c));
            let mut rebuilt = [a, vec![[0; COLUMNS]; 4]].concat();
            decode(&changes).for_each(|(index, row)| (0..COLUMNS).for_each(|k| rebuilt[index][k] += row[k]));
            assert_eq!(rebuilt, c);
        }
    }
}

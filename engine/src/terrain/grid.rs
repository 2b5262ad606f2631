//! Outlines from tiles, and from a field by marching squares.

use super::Outlines;
use super::combine::overlay;
use super::simplify::simplified;
use crate::error::{Result, check};
use crate::geometry::{Knot, Lattice, rings_of};
use glam::{DVec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;

const MOST_CELLS: usize = 1 << 26;
/// Single precision must tell the two sides of a cell apart.
const LONGEST_SIDE: usize = 1 << 20;
/// From a cell's first corner to the others, counter-clockwise.
const CORNERS: [Knot; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// Values in rows, and where they lie. The value in column `i` of row `j` lies at `[i, j] * spacing`.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a, T> {
    values: &'a [T],
    columns: usize,
    spacing: Vec2,
}

impl<'a, T: Copy> Grid<'a, T> {
    /// A grid with one row after another in `values`. `spacing` is in world units. With y up, a negative `spacing.y` has the rows
    /// go down, as those of a picture do.
    ///
    /// # Errors
    /// Unless the values fill whole rows, with at most 2²⁰ along a side and 2²⁶ in all. Also unless each side of a cell is from
    /// 1e-9 long, and each side of the grid up to 1e9.
    pub fn new(values: &'a [T], columns: usize, spacing: impl Into<Vec2>) -> Result<Self> {
        let count = values.len();
        let spacing: Vec2 = spacing.into();
        check::that(count <= MOST_CELLS, "the number of values", count as f64, "at most 67108864")?;
        let fills_rows = columns > 0 && count.is_multiple_of(columns);
        check::that(fills_rows, "the number of columns", columns as f64, "a divisor of the number of values")?;
        for (cells, spacing) in [(columns, spacing.x), (count / columns, spacing.y)] {
            check::that(cells <= LONGEST_SIDE, "the number of rows or columns", cells as f64, "at most 1048576")?;
            let is_fit = spacing.abs() >= 1e-9 && cells as f32 * spacing.abs() <= 1e9;
            check::that(is_fit, "spacing", spacing, "at least 1e-9 long, and at most 1e9 over all the cells")?;
        }
        Ok(Self { values, columns, spacing })
    }

    fn size(&self) -> Knot {
        [self.columns as i32, (self.values.len() / self.columns) as i32]
    }

    fn get(&self, [column, row]: Knot) -> Option<T> {
        let column = usize::try_from(column).ok().filter(|&column| column < self.columns)?;
        self.values.get(usize::try_from(row).ok()? * self.columns + column).copied()
    }

    /// A point that is measured in cells, in world units.
    fn place(&self, point: DVec2) -> DVec2 {
        point * self.spacing.as_dvec2() + 0.0
    }

    /// An edge whose inside will be on its left once it is placed. A mirror swaps left and right.
    fn oriented(&self, [start, end]: [Knot; 2]) -> [Knot; 2] {
        if (self.spacing.x < 0.0) == (self.spacing.y < 0.0) { [start, end] } else { [end, start] }
    }
}

/// Each cell's first corner, row by row.
fn cells([columns, rows]: Knot) -> impl Iterator<Item = Knot> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
}

fn sum(a: Knot, b: Knot) -> Knot {
    [a[0] + b[0], a[1] + b[1]]
}

/// The outlines of the tiles that are `true`. Each tile reaches from where its value lies to where the next column's and the next
/// row's do.
///
/// ```
/// # use skerry2d::terrain::{Grid, area, outlines_of_tiles};
/// let tiles: Vec<bool> = ["###", "#.#", "###"].concat().bytes().map(|tile| tile == b'#').collect();
/// let room = outlines_of_tiles(Grid::new(&tiles, 3, [2.0, -2.0])?);
/// assert_eq!((room.len(), room[0].len(), area(&room)?), (2, 4, 32.0));
/// # Ok::<(), skerry2d::Error>(())
/// ```
pub fn outlines_of_tiles(grid: Grid<bool>) -> Outlines {
    let mut edges = Vec::new();
    for tile in cells(grid.size()).filter(|&tile| grid.get(tile) == Some(true)) {
        for (side, outward) in [[0, -1], [1, 0], [0, 1], [-1, 0]].into_iter().enumerate() {
            if grid.get(sum(tile, outward)) != Some(true) {
                edges.push(grid.oriented([side, (side + 1) % 4].map(|corner| sum(tile, CORNERS[corner]))));
            }
        }
    }
    let place = |knot: Knot| grid.place(knot.map(f64::from).into()).as_vec2();
    rings_of(edges).into_iter().map(|ring| ring.into_iter().map(place).collect()).collect()
}

/// The outlines of where a field is above `level`, by marching squares. They close along the grid's border. Corners are then left
/// out as far as that moves an outline by no more than `tolerance`, in world units.
///
/// A bitmap is a field too: give its bytes with a level of 127.5. A tolerance of about one pixel then smooths its stairs.
///
/// # Errors
/// If a value or the level is not finite, or `tolerance` is negative.
pub fn outlines_of_field<T: Copy + Into<f64>>(grid: Grid<T>, level: f64, tolerance: f32) -> Result<Outlines> {
    check::finite("level", level).and(check::non_negative("tolerance", tolerance))?;
    grid.values.iter().try_for_each(|&value| check::finite("a field's value", value))?;
    let squares = sum(grid.size(), [-1, -1]);
    let lattice = Lattice::of_singles(grid.place(squares.map(f64::from).into()).abs().max_element());
    let mut edges = Vec::new();
    for square in cells(squares) {
        let corners = CORNERS.map(|corner| sum(square, corner));
        let heights = corners.map(|corner| grid.get(corner).map_or(0.0, Into::into) - level);
        let borders = [square[1] == 0, square[0] == squares[0] - 1, square[1] == squares[1] - 1, square[0] == 0];
        march(corners, heights, borders, &mut |ends| {
            edges.push(grid.oriented(ends.map(|end| lattice.knot(grid.place(end)))));
        });
    }
    Ok(tidied(edges, lattice, tolerance))
}

fn tidied(mut edges: Vec<[Knot; 2]>, lattice: Lattice, tolerance: f32) -> Outlines {
    edges.retain(|[start, end]| start != end);
    let tolerance = f64::from(tolerance) / lattice.spacing;
    let rings = Vec::from_iter(rings_of(edges).iter().map(|ring| simplified(ring, tolerance)));
    // Outlines that were close may have come to cross.
    lattice.outlines(&overlay([&rings, &[]], OverlayRule::Union, FillRule::Positive).concat())
}

/// Visits the edges of the outline within one square, with what is above zero on their left. The square's corners run
/// counter-clockwise, and `borders` says which of the sides that leave them are on the grid's border.
fn march(corners: [Knot; 4], heights: [f64; 4], borders: [bool; 4], visit: &mut dyn FnMut([DVec2; 2])) {
    let is_inside = |corner: usize| heights[corner % 4] > 0.0;
    let point = |corner: usize| DVec2::from(corners[corner % 4].map(f64::from));
    // The two squares on a side work its crossing out from the same end, so they agree on it.
    let crossing = |side: usize| {
        let [from, to] = if is_inside(side) { [side % 4, (side + 1) % 4] } else { [(side + 1) % 4, side % 4] };
        point(from) + (point(to) - point(from)) * (heights[from] / (heights[from] - heights[to]))
    };
    for side in 0..4 {
        let end = |corner: usize| if is_inside(corner) { point(corner) } else { crossing(side) };
        if borders[side] && (is_inside(side) || is_inside(side + 1)) {
            visit([end(side), end(side + 1)]);
        }
        if is_inside(side) && !is_inside(side + 1) {
            // The outline goes to a side that leads back in. A saddle has two, and its middle tells which.
            let offsets = if heights.iter().sum::<f64>() > 0.0 { [1, 2, 3] } else { [3, 2, 1] };
            let leads_in = |&other: &usize| !is_inside(other) && is_inside(other + 1);
            let entry = offsets.map(|offset| side + offset).into_iter().find(leads_in);
            visit([crossing(side), crossing(entry.expect("what leaves comes back"))]);
        }
    }
}

//! Greedy colouring, which lets constraints share a vector.
//!
//! No body appears twice in a colour, and a constraint's colour depends only on the constraints before it in
//! its own island. So neither lane width nor packing can change the order in which a body feels its impulses.

use std::ops::Range;

/// Constraints that find no free colour go to the overflow, which is solved in order at one lane.
pub(crate) const COLORS: usize = 16;

/// One constraint in its pack.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    /// Its record in the world.
    pub item: u32,
    /// Its bodies in the pack.
    pub local: [u32; 2],
}

/// Constraints sorted by colour, in their given order within each.
#[derive(Debug, Default)]
pub(crate) struct Schedule {
    pub links: Vec<Link>,
    ends: [u32; COLORS + 1],
}

#[derive(Debug, Default)]
pub(crate) struct Palette {
    taken: Vec<u16>,
    colors: Vec<u8>,
}

impl Schedule {
    /// Colours `links`, whose local bodies are below `body_count`.
    pub fn build(&mut self, links: &[Link], body_count: usize, palette: &mut Palette) {
        self.ends = [0; COLORS + 1];
        self.links.resize(links.len(), Link::default());
        if links.is_empty() {
            return;
        }
        palette.taken.clear();
        palette.taken.resize(body_count, 0);
        let taken = &mut palette.taken[..];
        let cursors = &mut self.ends;
        palette.colors.clear();
        palette.colors.extend(links.iter().map(|link| {
            let [a, b] = link.local.map(|body| body as usize);
            let color = (taken[a] | taken[b]).trailing_ones();
            let bit = (1_u32 << color) as u16;
            taken[a] |= bit;
            taken[b] |= bit;
            cursors[color as usize] += 1;
            color as u8
        }));
        let mut total = 0;
        cursors.iter_mut().for_each(|cursor| total += std::mem::replace(cursor, total));
        for (link, &color) in links.iter().zip(&palette.colors) {
            let cursor = &mut cursors[usize::from(color)];
            self.links[*cursor as usize] = *link;
            *cursor += 1;
        }
    }

    /// The links of each colour in use.
    pub fn colors(&self) -> impl Iterator<Item = Range<usize>> {
        let start = |color: usize| color.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        (0..COLORS).map(move |color| start(color)..self.ends[color] as usize).take_while(|links| !links.is_empty())
    }

    pub fn overflow(&self) -> Range<usize> {
        self.ends[COLORS - 1] as usize..self.links.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_body_appears_twice_in_a_colour_and_no_link_is_lost() {
        let effort =
            std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().expect("SKERRY_FUZZ is a whole number"));
        (1..=effort).map(fastrand::Rng::with_seed).for_each(check_random_links);
    }

    fn check_random_links(mut rng: fastrand::Rng) {
        // Body 0 is a hub that overflows the colours.
        let local = |rng: &mut fastrand::Rng| [if rng.u8(..4) == 0 { 0 } else { rng.u32(1..50) }, rng.u32(50..100)];
        let links: Vec<Link> = (0..300).map(|item| Link { item, local: local(&mut rng) }).collect();
        let mut schedule = Schedule::default();
        schedule.build(&links, 100, &mut Palette::default());
        let mut items = Vec::new();
        for color in schedule.colors() {
            let mut seen = [false; 100];
            let mut bodies = schedule.links[color.clone()].iter().flat_map(|link| link.local);
            assert!(bodies.all(|body| !std::mem::replace(&mut seen[body as usize], true)));
            items.extend(schedule.links[color].iter().map(|link| link.item));
        }
        let overflow = &schedule.links[schedule.overflow()];
        assert!(!overflow.is_empty() && overflow.is_sorted_by_key(|link| link.item));
        items.extend(overflow.iter().map(|link| link.item));
        items.sort_unstable();
        assert!(items.into_iter().eq(0..300));
    }
}

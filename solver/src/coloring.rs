//! Greedy colouring, which lets constraints share a vector.
//!
//! No body appears twice in a colour, and a constraint's colour depends only on the constraints before it in
//! its own island. So neither lane width nor packing can change the order in which a body feels its impulses.
//!
//! Threads rely on the first of these (see `family`). So a schedule's fields are private, and hold it whatever links
//! they were built from.

use crate::pool::hands::Hands;

/// Constraints that find no free colour go to the overflow, which is solved in order at one lane.
pub(crate) const COLORS: usize = 16;

/// One constraint in its pack.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Link {
    /// Its record in the world.
    pub item: u32,
    /// Its bodies in the pack.
    pub local: [u32; 2],
}

/// Constraints sorted by colour, in their given order within each.
#[derive(Debug, Default)]
pub(crate) struct Schedule {
    links: Vec<Link>,
    /// Where each colour's links end. The overflow follows the last.
    ends: [usize; COLORS],
    /// Every body of a coloured link is below this.
    body_count: usize,
}

/// Scratch space for colouring.
#[derive(Debug, Default)]
pub(crate) struct Palette {
    /// For each body, a bit for each colour in which it appears.
    taken: Vec<u16>,
    /// For each link, its colour. The overflow counts as colour [`COLORS`].
    colors: Vec<u8>,
}

/// New numbers for some bodies. Its field is private, so no two bodies ever get the same.
#[derive(Debug, Default)]
pub(crate) struct Permutation(Vec<u32>);

impl Permutation {
    /// Numbers the bodies by their keys, and those of one key in their order.
    pub fn sort_by(&mut self, keys: &[u8]) {
        let mut cursors = [0_u32; 1 << u8::BITS];
        keys.iter().for_each(|&key| cursors[usize::from(key)] += 1);
        start_at_running_totals(&mut cursors, 0);
        self.0.clear();
        self.0.extend(keys.iter().map(|&key| take_next(&mut cursors[usize::from(key)])));
    }

    #[inline]
    pub fn of(&self, body: u32) -> u32 {
        self.0[body as usize]
    }

    pub fn all(&self) -> &[u32] {
        &self.0
    }

    /// Sets `to` to the items, one for each body or none at all, in the new order.
    pub fn scatter<T: Copy>(&self, items: &[T], to: &mut Vec<T>) {
        items.clone_into(to);
        items.iter().zip(&self.0).for_each(|(&item, &place)| to[place as usize] = item);
    }
}

/// Turns counts into the places at which a counting sort begins to put each kind.
fn start_at_running_totals(counts: &mut [u32], mut total: u32) {
    counts.iter_mut().for_each(|count| total += std::mem::replace(count, total));
}

#[inline]
fn take_next(cursor: &mut u32) -> u32 {
    std::mem::replace(cursor, *cursor + 1)
}

impl Schedule {
    /// Becomes `other` with its bodies renumbered, and with each colour roughly in the order of the new numbers. It sets
    /// `link_places` to where each of the other's links went.
    pub fn renumber(&mut self, other: &Self, numbers: &Permutation, link_places: &mut Vec<u32>, hands: &mut Hands) {
        const BINS: usize = 64;
        // As in `build`, nothing has a colour until the end.
        self.ends = [0; COLORS];
        self.body_count = numbers.0.len();
        self.links.resize(other.links.len(), Link::default());
        link_places.resize(other.links.len(), 0);
        let shift = (self.body_count / BINS).checked_ilog2().map_or(0, |bits| bits + 1);
        let renumbered = |link: &Link| Link { local: [numbers.of(link.local[0]), numbers.of(link.local[1])], ..*link };
        // Stand-ins come last, so the lower body is the pack's own.
        let bin = |link: &Link| (link.local[0].min(link.local[1]) >> shift) as usize;
        let mut rest = (&mut self.links[..], &mut link_places[..]);
        let mut end = 0;
        let colors = other.colors().map(|given| {
            let first = end;
            end += given.len() as u32;
            (first, given, rest.0.split_off_mut(..given.len()).zip(rest.1.split_off_mut(..given.len())))
        });
        hands.for_each(colors, |(first, given, own)| {
            let (links, places) = own.expect("the colours are within the links");
            let mut cursors = [0; BINS];
            given.iter().for_each(|link| cursors[bin(&renumbered(link))] += 1);
            start_at_running_totals(&mut cursors, 0);
            for (link, place) in given.iter().map(renumbered).zip(places) {
                let offset = take_next(&mut cursors[bin(&link)]);
                links[offset as usize] = link;
                *place = first + offset;
            }
        });
        for (place, link) in (end..).zip(other.overflow()) {
            self.links[place as usize] = renumbered(link);
            link_places[place as usize] = place;
        }
        self.ends = other.ends;
    }

    /// Colours `links`, whose local bodies are below `body_count`.
    pub fn build(&mut self, links: &[Link], body_count: usize, palette: &mut Palette) {
        // Until the end nothing has a colour, so a panic on the way leaves no wrong one.
        self.ends = [0; COLORS];
        self.body_count = body_count;
        self.links.resize(links.len(), Link::default());
        if links.is_empty() {
            return;
        }
        palette.taken.clear();
        palette.taken.resize(body_count, 0);
        let taken = &mut palette.taken[..];
        let mut counts = [0_usize; COLORS + 1];
        palette.colors.clear();
        palette.colors.extend(links.iter().map(|link| {
            let [a, b] = link.local.map(|body| body as usize);
            let color = (taken[a] | taken[b]).trailing_ones();
            // The overflow's bit falls off the end.
            let bit = (1_u32 << color) as u16;
            taken[a] |= bit;
            taken[b] |= bit;
            counts[color as usize] += 1;
            color as u8
        }));

        // A counting sort. Each cursor runs from its colour's start to its end.
        let mut cursors = [0; COLORS + 1];
        for color in 0..COLORS {
            cursors[color + 1] = cursors[color] + counts[color];
        }
        for (link, &color) in links.iter().zip(&palette.colors) {
            let cursor = &mut cursors[usize::from(color)];
            self.links[*cursor] = *link;
            *cursor += 1;
        }
        self.ends.copy_from_slice(&cursors[..COLORS]);
    }

    /// All links: colour by colour, then the overflow.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub fn body_count(&self) -> usize {
        self.body_count
    }

    /// The links of each colour in use.
    pub fn colors(&self) -> impl Iterator<Item = &[Link]> {
        let start = |color: usize| color.checked_sub(1).map_or(0, |before| self.ends[before]);
        (0..COLORS).map(move |color| &self.links[start(color)..self.ends[color]]).take_while(|links| !links.is_empty())
    }

    pub fn overflow(&self) -> &[Link] {
        &self.links[self.ends[COLORS - 1]..]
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

    #[test]
    fn a_build_that_panics_leaves_no_colours() {
        let mut schedule = Schedule::default();
        let mut palette = Palette::default();
        let link = |local| Link { item: 0, local };
        schedule.build(&[link([0, 1]), link([2, 3])], 4, &mut palette);
        let build = || schedule.build(&[link([0, 1]), link([0, 9])], 2, &mut palette);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(build)).is_err());
        assert_eq!(schedule.colors().count(), 0);
    }

    fn check_random_links(mut rng: fastrand::Rng) {
        // Body 0 is a hub that overflows the colours.
        let local = |rng: &mut fastrand::Rng| [if rng.u8(..4) == 0 { 0 } else { rng.u32(1..50) }, rng.u32(50..100)];
        let links: Vec<Link> = (0..300).map(|item| Link { item, local: local(&mut rng) }).collect();
        let mut schedule = Schedule::default();
        schedule.build(&links, 100, &mut Palette::default());
        check_colors(&schedule);

        let mut numbers = Permutation::default();
        numbers.sort_by(&Vec::from_iter((0..100).map(|_| rng.u8(..))));
        let mut twin = Schedule::default();
        let mut places = Vec::new();
        twin.renumber(&schedule, &numbers, &mut places, &mut Hands::default());
        check_colors(&twin);
        for (link, &place) in schedule.links().iter().zip(&places) {
            let moved = twin.links()[place as usize];
            assert_eq!((moved.item, moved.local), (link.item, link.local.map(|body| numbers.of(body))));
        }
    }

    fn check_colors(schedule: &Schedule) {
        let mut items = Vec::new();
        for color in schedule.colors() {
            let mut seen = [false; 100];
            let mut bodies = color.iter().flat_map(|link| link.local);
            assert!(bodies.all(|body| !std::mem::replace(&mut seen[body as usize], true)));
            items.extend(color.iter().map(|link| link.item));
        }
        let overflow = schedule.overflow();
        assert!(!overflow.is_empty() && overflow.is_sorted_by_key(|link| link.item));
        items.extend(overflow.iter().map(|link| link.item));
        items.sort_unstable();
        assert!(items.into_iter().eq(0..300));
    }
}

//! The queue that workers take jobs from, and hand them back through.
//!
//! Jobs that must start soon are open to all. The others are dealt into a *hand* of consecutive jobs for each thread, so
//! that from step to step the same islands tend to meet the same core's cache. A thread whose hand is empty takes from the
//! next one's.

use super::sync::{Receiver, Sender, bounded};

/// Carries jobs, each with its index.
#[derive(Debug)]
struct Channel<T> {
    sender: Sender<(usize, T)>,
    receiver: Receiver<(usize, T)>,
}

impl<T> Channel<T> {
    fn with_capacity(capacity: usize) -> Self {
        // A channel without capacity would make the sender wait for a receiver.
        let (sender, receiver) = bounded(capacity.max(1));
        Self { sender, receiver }
    }

    fn push(&self, index: usize, job: T) {
        assert!(self.sender.try_send((index, job)).is_ok(), "the queue has space for every job");
    }

    fn pop(&self) -> Option<(usize, T)> {
        self.receiver.try_recv().ok()
    }

    fn len(&self) -> usize {
        self.receiver.len()
    }
}

#[derive(Debug)]
pub(crate) struct Queue<T> {
    urgent: Channel<T>,
    hands: Vec<Channel<T>>,
    finished: Channel<T>,
    capacity: usize,
}

impl<T> Queue<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            urgent: Channel::with_capacity(capacity),
            hands: Vec::new(),
            finished: Channel::with_capacity(capacity),
            capacity,
        }
    }

    /// Moves the jobs that `order` lists into the queue, for so many threads. The first `urgent` of them go in no hand.
    pub fn submit(&mut self, jobs: &mut [T], order: &[u32], urgent: usize, threads: usize)
    where
        T: Default,
    {
        // A run that panicked may have left jobs behind.
        let is_empty = self.hands.iter().chain([&self.urgent, &self.finished]).all(|channel| channel.len() == 0);
        if order.len() > self.capacity || threads != self.hands.len() || !is_empty {
            *self = Self::with_capacity(2 * order.len());
            self.hands.resize_with(threads, || Channel::with_capacity(self.capacity.div_ceil(threads)));
        }
        let mut deal = |channel: &Channel<T>, order: &[u32]| {
            order.iter().for_each(|&index| channel.push(index as usize, std::mem::take(&mut jobs[index as usize])));
        };
        let (first, rest) = order.split_at(urgent);
        deal(&self.urgent, first);
        for (seat, hand) in self.hands.iter().enumerate() {
            deal(hand, &rest[rest.len() * seat / threads..rest.len() * (seat + 1) / threads]);
        }
    }

    /// Solves jobs until none is waiting. Any number of threads may call this at once.
    ///
    /// While a hand has more than one job waiting, it takes each a turn early, and shows it to `solve` as the next.
    pub fn work(&self, seat: usize, mut solve: impl FnMut(&mut T, Option<&mut T>)) {
        let (earlier, own_and_later) = self.hands.split_at(seat);
        let hands = own_and_later.iter().chain(earlier).map(|hand| (hand, true));
        for (waiting, looks_ahead) in [(&self.urgent, false)].into_iter().chain(hands) {
            let mut next = None;
            while let Some((index, mut job)) = next.or_else(|| waiting.pop()) {
                next = if looks_ahead && waiting.len() > 1 { waiting.pop() } else { None };
                solve(&mut job, next.as_mut().map(|(_, job)| job));
                self.finished.push(index, job);
            }
        }
    }

    /// Once every worker has returned, puts each job back at its index, whenever it finished.
    pub fn collect(&self, jobs: &mut [T]) {
        while let Some((index, job)) = self.finished.pop() {
            jobs[index] = job;
        }
    }
}

#[cfg(all(test, loom))]
mod tests {
    use super::Queue;
    use crate::pool::sync::testing::model;
    use std::sync::Arc;

    #[test]
    fn loom_each_job_is_solved_once_and_returns_to_its_index() {
        model(3, || {
            let mut jobs = [(10, 0), (11, 0), (12, 0), (13, 0), (14, 0), (15, 0)];
            let mut queue = Queue::with_capacity(0);
            queue.submit(&mut jobs, &[2, 0, 1, 3, 4, 5], 1, 2);
            let queue = Arc::new(queue);
            let work = |queue: Arc<Queue<(u32, u32)>>, seat| {
                move || queue.work(seat, |(_, times_solved), _| *times_solved += 1)
            };
            let other = loom::thread::spawn(work(queue.clone(), 1));
            work(queue.clone(), 0)();
            other.join().unwrap();
            queue.collect(&mut jobs);
            assert_eq!(jobs, [(10, 1), (11, 1), (12, 1), (13, 1), (14, 1), (15, 1)]);
        });
    }
}

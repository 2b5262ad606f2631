//! The queue that workers take jobs from, and hand them back through.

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
    waiting: Channel<T>,
    finished: Channel<T>,
    capacity: usize,
}

impl<T> Queue<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { waiting: Channel::with_capacity(capacity), finished: Channel::with_capacity(capacity), capacity }
    }

    /// Moves the jobs that `order` lists into the queue.
    pub fn submit(&mut self, jobs: &mut [T], order: &[u32])
    where
        T: Default,
    {
        // A run that panicked may have left jobs behind.
        if order.len() > self.capacity || self.waiting.len() + self.finished.len() > 0 {
            *self = Self::with_capacity(2 * order.len());
        }
        for index in order.iter().map(|&index| index as usize) {
            self.waiting.push(index, std::mem::take(&mut jobs[index]));
        }
    }

    /// Solves jobs until none is waiting. Any number of threads may call this at once.
    ///
    /// While more than `spare` are waiting, it takes each job a turn early, and shows it to `solve` as the next.
    pub fn work(&self, spare: usize, mut solve: impl FnMut(&mut T, Option<&mut T>)) {
        let waiting = &self.waiting;
        let mut next = None;
        while let Some((index, mut job)) = next.or_else(|| waiting.pop()) {
            next = if waiting.len() > spare { waiting.pop() } else { None };
            solve(&mut job, next.as_mut().map(|(_, job)| job));
            self.finished.push(index, job);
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
            let mut jobs = [(10, 0), (11, 0), (12, 0)];
            let mut queue = Queue::with_capacity(0);
            queue.submit(&mut jobs, &[2, 0, 1]);
            let queue = Arc::new(queue);
            let work = |queue: Arc<Queue<(u32, u32)>>| move || queue.work(1, |(_, times_solved), _| *times_solved += 1);
            let others = [(); 2].map(|()| loom::thread::spawn(work(queue.clone())));
            work(queue.clone())();
            others.into_iter().for_each(|other| other.join().unwrap());
            queue.collect(&mut jobs);
            assert_eq!(jobs, [(10, 1), (11, 1), (12, 1)]);
        });
    }
}

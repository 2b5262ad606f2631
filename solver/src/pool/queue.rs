//! The queue that workers take jobs from, and hand them back through.

use super::sync::{Receiver, Sender, bounded};

type Channel<T> = (Sender<(usize, T)>, Receiver<(usize, T)>);

#[derive(Debug)]
pub(super) struct Queue<T> {
    waiting: Channel<T>,
    finished: Channel<T>,
    capacity: usize,
}

impl<T> Queue<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { waiting: bounded(capacity.max(1)), finished: bounded(capacity.max(1)), capacity }
    }

    /// Moves the jobs that `order` lists into the queue.
    pub fn submit(&mut self, jobs: &mut [T], order: &[u32])
    where
        T: Default,
    {
        if order.len() > self.capacity {
            *self = Self::with_capacity(2 * order.len());
        }
        for index in order.iter().map(|&index| index as usize) {
            send(&self.waiting, index, std::mem::take(&mut jobs[index]));
        }
    }

    /// Solves jobs until none is waiting. Any number of threads may call this at once.
    ///
    /// While more than `spare` are waiting, it takes each job a turn early, and shows it to `solve` as the next.
    pub fn work(&self, spare: usize, mut solve: impl FnMut(&mut T, Option<&mut T>)) {
        let waiting = &self.waiting.1;
        let mut next = None;
        while let Some((index, mut job)) = next.or_else(|| waiting.try_recv().ok()) {
            next = if waiting.len() > spare { waiting.try_recv().ok() } else { None };
            solve(&mut job, next.as_mut().map(|(_, job)| job));
            send(&self.finished, index, job);
        }
    }

    /// Once every worker has returned, puts each job back at its index, whenever it finished.
    pub fn collect(&self, jobs: &mut [T]) {
        while let Ok((index, job)) = self.finished.1.try_recv() {
            jobs[index] = job;
        }
    }
}

fn send<T>(channel: &Channel<T>, index: usize, job: T) {
    assert!(channel.0.try_send((index, job)).is_ok(), "the queue has room for every job");
}

#[cfg(all(test, loom))]
mod tests {
    use super::Queue;
    use std::sync::Arc;

    #[test]
    fn loom_each_job_is_solved_once_and_returns_to_its_index() {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(3);
        model.check(|| {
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

//! Lets one query spread its work over several threads.

use std::sync::Mutex;

use crate::lock::locked;

/// The memory of the threads that may help a query. A helper needs some, so this also bounds how many run at once in
/// the whole process.
#[derive(Debug)]
pub struct Helpers<M> {
    idle: Mutex<Vec<M>>,
}

impl<M: Default + Send> Helpers<M> {
    pub fn new(count: usize) -> Self {
        Self { idle: Mutex::new(std::iter::repeat_with(M::default).take(count).collect()) }
    }

    /// Runs `own` on this thread, and `help` on a thread for each of up to `most` helpers that are idle. Each is told
    /// its [`Share`] of the work. Returns the results, that of `own` first.
    pub(super) fn spread<T: Send>(
        &self,
        most: usize,
        own: impl FnOnce(Share) -> T,
        help: impl Fn(Share, &mut M) -> T + Sync,
    ) -> Vec<T> {
        let mut lent = Lent { from: self, memories: Vec::new() };
        lent.memories.extend(std::iter::from_fn(|| self.idle.lock().ok()?.pop()).take(most));
        let (count, help) = (1 + lent.memories.len(), &help);
        std::thread::scope(|scope| {
            let start = |(number, memory)| scope.spawn(move || help(Share { number, count }, memory));
            let threads: Vec<_> = (1..).zip(&mut lent.memories).map(start).collect();
            let helped =
                threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(own(Share { number: 0, count })).chain(helped).collect()
        })
    }
}

/// One thread's part of a list of jobs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    number: usize,
    count: usize,
}

impl Share {
    pub const ALL: Self = Self { number: 0, count: 1 };

    /// Whether the job with this `key` is part of it.
    #[inline]
    pub fn has(self, key: usize) -> bool {
        self.count == 1 || key % self.count == self.number
    }
}

/// Gives the helpers' memory back. After a panic it may be half updated, and is replaced.
struct Lent<'a, M: Default> {
    from: &'a Helpers<M>,
    memories: Vec<M>,
}

impl<M: Default> Drop for Lent<'_, M> {
    fn drop(&mut self) {
        let sound = self.memories.drain(..).rev().map(|it| if std::thread::panicking() { M::default() } else { it });
        locked(&self.from.idle).extend(sound);
    }
}

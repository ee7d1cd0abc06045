//! Work that is spread over several steps.

use std::pin::Pin;
use std::sync::{Arc, Mutex, OnceLock};
use std::task::{Context, Poll, Waker};

use crate::codec::{Load, Sink, Walk, load};

type Work<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// A value that is computed a piece at a time, from inputs of its own. How much has been computed
/// cannot be seen: a save or a hash finishes it, and snapshots share it.
pub(super) struct Deferred<T>(Arc<Progress<T>>);

struct Progress<T> {
    work: Mutex<Option<Work<T>>>,
    value: OnceLock<T>,
}

impl<T> Clone for Deferred<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deferred<T> {
    /// Each piece of the `work` ends with a [`pause`].
    pub fn new(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Arc::new(Progress { work: Mutex::new(Some(Box::pin(work))), value: OnceLock::new() }))
    }

    /// Does the next piece, if there is one. Returns the value once there is none.
    pub fn advance(&self) -> Option<&T> {
        let Progress { work, value } = &*self.0;
        let mut work = work.lock().expect("an earlier piece did not panic");
        let context = &mut Context::from_waker(Waker::noop());
        if let Some(Poll::Ready(done)) = work.as_mut().map(|work| work.as_mut().poll(context)) {
            *work = None;
            value.get_or_init(|| done);
        }
        value.get()
    }

    pub fn finish(&self) -> &T {
        loop {
            if let Some(value) = self.advance() {
                return value;
            }
        }
    }
}

impl<T> From<T> for Deferred<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(Progress { work: Mutex::new(None), value: value.into() }))
    }
}

impl<T: Walk> Walk for Deferred<T> {
    fn walk(&self, out: &mut impl Sink) {
        self.finish().walk(out);
    }
}

load!([T: Load] Deferred<T>, |input| T::load(input).map(Self::from));

/// Ends a piece.
pub(super) async fn pause() {
    let mut has_paused = false;
    let poll = |_: &mut Context<'_>| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    std::future::poll_fn(poll).await;
}

//! The thread on which the world runs, so that no tick can hold up a frame.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use adjutant_sandbox::simulation::{Notice, Request, Snapshot, WorldSource};

use crate::editor::thread;

/// Whether a frame waits for the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pacing {
    /// It waits only a moment, and otherwise shows the last snapshot.
    RealTime,
    /// It waits for every answer, so that a test sees the same frames on any machine.
    Lockstep,
}

impl Pacing {
    /// Returns how long to wait, where a real window would wait for `patience`.
    pub fn limit(self, patience: Duration) -> Duration {
        if self == Self::RealTime { patience } else { Duration::MAX }
    }
}

/// A connection to a [`WorldSource`]. Its thread ends after this is dropped.
pub struct Link {
    messages: Sender<Message>,
    replies: Receiver<Reply>,
    thread: Option<JoinHandle<()>>,
    sent: RequestId,
    answered: RequestId,
    /// When a request was last made of an idle source, or last answered.
    last_progress: Instant,
}

/// Requests are numbered from one, and answered in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestId(usize);

enum Message {
    Request(Request),
    /// Freeing a large world takes long enough to be seen in a frame.
    Free(Box<Snapshot>),
}

pub struct Reply {
    requests_handled: usize,
    pub notices: Vec<Notice>,
    pub snapshot: Snapshot,
}

impl Link {
    pub fn start(source: impl WorldSource + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        let thread = Some(thread::spawn(move || serve(source, &inbox, &outbox)));
        Self {
            messages,
            replies,
            thread,
            sent: RequestId(0),
            answered: RequestId(0),
            last_progress: Instant::now(),
        }
    }

    pub fn send(&mut self, request: Request) -> RequestId {
        if self.is_idle() {
            self.last_progress = Instant::now();
        }
        self.sent.0 += 1;
        _ = self.messages.send(Message::Request(request));
        self.sent
    }

    pub fn free(&self, snapshot: Snapshot) {
        _ = self.messages.send(Message::Free(Box::new(snapshot)));
    }

    /// Returns whether every request has been answered.
    pub fn is_idle(&self) -> bool {
        self.has_answered(self.sent)
    }

    pub fn has_answered(&self, request: RequestId) -> bool {
        request <= self.answered
    }

    /// Returns how long the next answer has been awaited.
    pub fn delay(&self) -> Duration {
        if self.is_idle() { Duration::ZERO } else { self.last_progress.elapsed() }
    }

    /// Returns the next reply, if one is owed and comes within `limit`.
    pub fn receive(&mut self, limit: Duration) -> Option<Reply> {
        if self.is_idle() {
            return None;
        }
        match self.replies.recv_timeout(limit) {
            Ok(reply) => {
                self.answered.0 += reply.requests_handled;
                self.last_progress = Instant::now();
                Some(reply)
            }
            Err(RecvTimeoutError::Timeout) => None,
            // A panic in the world is a fault of the editor's, and must not pass for a pause.
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(self.thread.take()?.join().err()?)
            }
        }
    }
}

/// Handles all the requests that are waiting, and answers them with one snapshot.
fn serve(mut source: impl WorldSource, inbox: &Receiver<Message>, outbox: &Sender<Reply>) {
    while let Ok(first) = inbox.recv() {
        let mut requests = Vec::new();
        for message in [first].into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Request(request) => requests.push(request),
                Message::Free(snapshot) => drop(snapshot),
            }
        }
        let requests_handled = requests.len();
        let mut requests = requests.into_iter().peekable();
        while let Some(request) = requests.next() {
            if !requests.peek().is_some_and(|next| request.is_superseded_by(next)) {
                source.handle(request);
            }
        }
        if requests_handled > 0 {
            let (notices, snapshot) = source.report();
            _ = outbox.send(Reply { requests_handled, notices, snapshot });
        }
    }
}

/// The last request of each kind.
#[derive(Default)]
pub struct LastRequests {
    pub advance: RequestId,
    pub watch: RequestId,
    pub receive: RequestId,
    /// Any of the other kinds.
    pub change: RequestId,
}

//! The game's end of the link.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

use super::message::{EditorInput, EditorMessage, GameMessage, to_frame};
use super::registry::{Listing, RunningGame};
use crate::recording::call::Call;
use crate::recording::frame::{Frame, FrameBuffer, FrameKind};
use crate::recording::ring::Ring;

/// An editor that is silent for this long can no longer hold the game.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_STRANGERS: usize = 8;
const MAX_HELLO_BYTES: usize = 256;
const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// These bound the time that one tick spends on the link.
const MAX_BYTES_PER_TICK: usize = 4 << 20;
const MAX_MESSAGES_PER_TICK: usize = 256;

pub struct Server {
    listener: TcpListener,
    secret: String,
    _listing: Listing,
    /// The connections that have not shown the secret yet, oldest first.
    strangers: VecDeque<Connection>,
    editor: Option<Editor>,
}

struct Connection {
    stream: TcpStream,
    inbox: FrameBuffer,
}

struct Editor {
    connection: Connection,
    outbox: VecDeque<Frame>,
    /// How much of the first frame has been sent.
    sent_bytes: usize,
    queued_bytes: usize,
    max_queued_bytes: usize,
    last_heard: Instant,
    is_paused: bool,
    steps_owed: u32,
    wants_keyframe: bool,
}

/// The connection is closed or has sent rubbish, and is to be dropped.
struct Broken;

impl Server {
    pub fn start(folder: &Path, name: &str, project: &str) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let game = RunningGame::new(name, project, listener.local_addr()?.port())?;
        let listing = game.list_in(folder).map_err(|error| {
            let why = format!("cannot list the game in {}: {error}", folder.display());
            io::Error::new(error.kind(), why)
        })?;
        let (strangers, editor) = Default::default();
        Ok(Self { listener, secret: game.secret, _listing: listing, strangers, editor })
    }

    pub fn is_paused(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| editor.is_paused)
    }

    pub fn take_turn_to_tick(&mut self) -> bool {
        let Some(editor) = self.editor.as_mut().filter(|it| it.is_paused) else { return true };
        let may_step = editor.steps_owed > 0;
        editor.steps_owed -= u32::from(may_step);
        may_step
    }

    pub fn take_keyframe_request(&mut self) -> bool {
        self.editor.as_mut().is_some_and(|editor| std::mem::take(&mut editor.wants_keyframe))
    }

    pub fn start_over(&mut self) {
        self.send(&to_frame(&GameMessage::Start));
    }

    pub fn send(&mut self, frame: &Frame) {
        self.editor.take_if(|editor| {
            editor.queue(frame.clone());
            editor.flush().is_err()
        });
    }

    pub fn receive(&mut self, ring: &Ring) -> Vec<EditorInput> {
        self.admit(ring);
        let mut inputs = Vec::new();
        self.editor.take_if(|it| it.receive(&mut inputs).and_then(|()| it.flush()).is_err());
        inputs
    }

    /// The editor that has come last is the one that is attached.
    fn admit(&mut self, ring: &Ring) {
        for (stream, _) in (0..MAX_STRANGERS).map_while(|_| self.listener.accept().ok()) {
            if stream.set_nonblocking(true).and_then(|()| stream.set_nodelay(true)).is_ok() {
                self.strangers.drain(..self.strangers.len().saturating_sub(MAX_STRANGERS - 1));
                self.strangers.push_back(Connection { stream, inbox: FrameBuffer::default() });
            }
        }
        for mut stranger in std::mem::take(&mut self.strangers) {
            match stranger.next_message(MAX_HELLO_BYTES, &mut (2 * MAX_HELLO_BYTES)) {
                Ok(None) => self.strangers.push_back(stranger),
                Ok(Some(EditorMessage::Hello { secret })) if is_same(&secret, &self.secret) => {
                    self.editor = Some(Editor::welcome(stranger, ring));
                }
                _ => {}
            }
        }
    }
}

/// Takes as long wherever the two differ.
fn is_same(given: &str, secret: &str) -> bool {
    let differences = given.bytes().zip(secret.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    given.len() == secret.len() && std::hint::black_box(differences) == 0
}

impl Connection {
    /// Returns the next whole message, reading no more than `allowance` bytes for it.
    fn next_message(
        &mut self,
        max_bytes: usize,
        allowance: &mut usize,
    ) -> Result<Option<EditorMessage>, Broken> {
        let mut bytes = [0; 1 << 14];
        loop {
            match self.inbox.next_frame(max_bytes).map_err(|_| Broken)? {
                Some(frame) if frame.kind == FrameKind::Message => {
                    return postcard::from_bytes(frame.payload()).map(Some).map_err(|_| Broken);
                }
                Some(_) => return Err(Broken),
                None if *allowance == 0 => return Ok(None),
                None => {}
            }
            let room = bytes.len().min(*allowance);
            let Some(count) = transferred(self.stream.read(&mut bytes[..room]))? else {
                return Ok(None);
            };
            *allowance -= count;
            self.inbox.extend(&bytes[..count]);
        }
    }
}

/// Returns the number of bytes that were read or written, or `None` if that would have to wait.
fn transferred(result: io::Result<usize>) -> Result<Option<usize>, Broken> {
    match result.map_err(|error| error.kind()) {
        Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(None),
        Ok(0) | Err(_) => Err(Broken),
        Ok(count) => Ok(Some(count)),
    }
}

impl Editor {
    fn welcome(connection: Connection, ring: &Ring) -> Self {
        const SLACK_BYTES: usize = 32 << 20;
        let mut editor = Self {
            connection,
            outbox: VecDeque::new(),
            sent_bytes: 0,
            queued_bytes: 0,
            max_queued_bytes: ring.max_bytes().saturating_add(SLACK_BYTES),
            last_heard: Instant::now(),
            is_paused: false,
            steps_owed: 0,
            wants_keyframe: ring.frames().next().is_none(),
        };
        editor.queue(to_frame(&GameMessage::Start));
        ring.frames().for_each(|frame| editor.queue(frame.clone()));
        editor
    }

    fn queue(&mut self, frame: Frame) {
        self.queued_bytes += frame.bytes().len();
        self.outbox.push_back(frame);
    }

    fn flush(&mut self) -> Result<(), Broken> {
        let mut allowance = MAX_BYTES_PER_TICK;
        while let Some(frame) = self.outbox.front().filter(|_| allowance > 0) {
            let rest = &frame.bytes()[self.sent_bytes..];
            let Some(count) = transferred(self.connection.stream.write(rest))? else { break };
            allowance = allowance.saturating_sub(count);
            self.queued_bytes -= count;
            self.sent_bytes += count;
            if count == rest.len() {
                self.outbox.pop_front();
                self.sent_bytes = 0;
            }
        }
        if self.queued_bytes > self.max_queued_bytes { Err(Broken) } else { Ok(()) }
    }

    fn receive(&mut self, inputs: &mut Vec<EditorInput>) -> Result<(), Broken> {
        let mut allowance = MAX_BYTES_PER_TICK;
        for _ in 0..MAX_MESSAGES_PER_TICK {
            let Some(message) = self.connection.next_message(MAX_MESSAGE_BYTES, &mut allowance)?
            else {
                break;
            };
            self.last_heard = Instant::now();
            match message {
                EditorMessage::Hello { .. } | EditorMessage::Heartbeat => {}
                EditorMessage::SetPaused(is_paused) => {
                    (self.is_paused, self.steps_owed) = (is_paused, 0)
                }
                EditorMessage::Step => self.steps_owed = self.steps_owed.saturating_add(1),
                EditorMessage::Input(input) => {
                    // Edits pile up while a game stands in a debugger, and each takes long.
                    let is_edit =
                        |it: &EditorInput| matches!(it, EditorInput::Runtime(Call::Rebind(_)));
                    inputs.pop_if(|last| is_edit(last) && is_edit(&input));
                    inputs.push(input);
                }
            }
        }
        if self.is_paused && self.last_heard.elapsed() > PATIENCE {
            self.is_paused = false;
            self.queue(to_frame(&GameMessage::Resumed));
        }
        Ok(())
    }
}

//! The editor's end of the link. Two threads read and write, so that no call waits for the game.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::message::{EditorMessage, GameMessage, HEARTBEAT_INTERVAL, to_frame};
use super::registry::RunningGame;
use crate::recording::frame::{Frame, FrameBuffer, FrameKind, MAX_FRAME_BYTES};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Beyond this many unread frames, the rest wait in the game, which has a limit of its own.
const MAX_UNREAD_FRAMES: usize = 1 << 14;
/// An editor that has not looked at the link for this long is hung, and must not hold the game.
const MAX_NEGLECT: Duration = Duration::from_secs(60);

pub struct Client {
    stream: TcpStream,
    outbox: Sender<EditorMessage>,
    inbox: Receiver<Received>,
    last_use: Arc<Mutex<Instant>>,
}

pub enum Received {
    /// The frames after it are a recording of their own.
    Start,
    Frame(Frame),
    Resumed,
}

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("The game was built with another version of Adjutant; update the game or the editor")]
    OtherVersion,
    #[error("The game does not answer: {0}")]
    Io(#[from] io::Error),
    #[error("The game has ended, or has closed the link")]
    Closed,
}

impl Client {
    pub fn connect(game: &RunningGame) -> Result<Self, LinkError> {
        if !game.is_compatible() {
            return Err(LinkError::OtherVersion);
        }
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, game.port));
        let mut stream = TcpStream::connect_timeout(&address, CONNECT_TIMEOUT)?;
        stream.set_nodelay(true)?;
        stream
            .write_all(to_frame(&EditorMessage::Hello { secret: game.secret.clone() }).bytes())?;
        let ((outbox, outgoing), (incoming, inbox)) =
            (mpsc::channel(), mpsc::sync_channel(MAX_UNREAD_FRAMES));
        let last_use = Arc::new(Mutex::new(Instant::now()));
        let (reader, writer, used) =
            (stream.try_clone()?, stream.try_clone()?, Arc::clone(&last_use));
        thread::Builder::new().spawn(move || read_frames(reader, &incoming))?;
        thread::Builder::new().spawn(move || write_messages(writer, &outgoing, &used))?;
        Ok(Self { stream, outbox, inbox, last_use })
    }

    pub fn send(&self, message: EditorMessage) {
        _ = self.outbox.send(message);
    }

    /// Returns the next thing that has arrived, if any has.
    pub fn receive(&self) -> Result<Option<Received>, LinkError> {
        *self.last_use.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
        match self.inbox.try_recv() {
            Ok(received) => Ok(Some(received)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(LinkError::Closed),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.stream.shutdown(Shutdown::Both);
    }
}

fn read_frames(mut stream: TcpStream, inbox: &SyncSender<Received>) -> Option<()> {
    let (mut buffer, mut bytes) = (FrameBuffer::default(), vec![0; 1 << 16]);
    loop {
        let count = stream.read(&mut bytes).ok().filter(|&count| count > 0)?;
        buffer.extend(&bytes[..count]);
        while let Some(frame) = buffer.next_frame(MAX_FRAME_BYTES).ok()? {
            let received = match frame.kind {
                FrameKind::Message => match postcard::from_bytes(frame.payload()).ok()? {
                    GameMessage::Start => Received::Start,
                    GameMessage::Resumed => Received::Resumed,
                },
                _ => Received::Frame(frame),
            };
            inbox.send(received).ok()?;
        }
    }
}

fn write_messages(
    mut stream: TcpStream,
    outbox: &Receiver<EditorMessage>,
    last_use: &Mutex<Instant>,
) -> Option<()> {
    loop {
        let message = match outbox.recv_timeout(HEARTBEAT_INTERVAL) {
            Ok(message) => message,
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(_) if last_use.lock().ok()?.elapsed() > MAX_NEGLECT => continue,
            Err(_) => EditorMessage::Heartbeat,
        };
        stream.write_all(to_frame(&message).bytes()).ok()?;
    }
}

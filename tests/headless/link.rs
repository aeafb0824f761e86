//! The link to the editor, with games and editors that the tests start themselves.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant::world::{NewActor, World, WorldOptions};
use adjutant::{ActorId, Location, Order, Pack, Target, Tick, Way};
use adjutant_core::recording::call::Call;
use adjutant_core::recording::entry::encode;
use adjutant_core::recording::frame::{Frame, FrameKind};
use adjutant_core::recording::link::{
    Client, EditorInput, EditorMessage, RunningGame, running_games,
};
use adjutant_project::Progress;
use adjutant_sandbox::game::GameSource;
use adjutant_sandbox::simulation::{GameRequest, GameState, Request, WorldSource};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use tempfile::TempDir;

const UNIT: ActorId = ActorId(0);
const GAME_FOLDER_VARIABLE: &str = "ADJUTANT_TEST_GAMES";

struct Game {
    world: World,
    listing: RunningGame,
    folder: TempDir,
}

fn listening_world(folder: &Path) -> World {
    let pack =
        Arc::new(Pack::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/starter")).unwrap());
    let mut world = World::new(Arc::clone(&pack), WorldOptions::on_map("field")).unwrap();
    world.add_actor(NewActor::of_kind(pack.kind("soldier").unwrap(), Location::new(2.0, 2.0)));
    world.runtime_mut().listen_in(folder, "Test").unwrap();
    world
}

fn bytes_of(message: &EditorMessage) -> Vec<u8> {
    let mut payload = Vec::new();
    encode(message, &mut payload);
    Frame::new(FrameKind::Message, &payload).bytes().to_vec()
}

impl Game {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let world = listening_world(folder.path());
        Self { world, listing: running_games(folder.path()).remove(0), folder }
    }

    fn connect(&self, secret: &str) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.listing.port)).unwrap();
        stream.write_all(&bytes_of(&EditorMessage::Hello { secret: secret.to_owned() })).unwrap();
        stream.set_nonblocking(true).unwrap();
        stream
    }

    fn walk(&self) -> EditorMessage {
        let order = Order::new(
            self.world.pack().command("move").unwrap(),
            Target::Location(Location::new(9.0, 2.0)),
        );
        EditorMessage::Input(EditorInput::Runtime(Call::Give(UNIT, order, Way::Issue)))
    }

    #[track_caller]
    fn tick_until(&mut self, mut is_so: impl FnMut(&World) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !is_so(&self.world) {
            assert!(Instant::now() < deadline, "it never came to that");
            self.world.tick();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Returns how many bytes came before the game closed the connection.
    #[track_caller]
    fn tick_until_closed(&mut self, mut stream: TcpStream) -> usize {
        let (mut count, mut bytes) = (0, vec![0; 1 << 20]);
        self.tick_until(|_| match stream.read(&mut bytes) {
            Ok(more) => {
                count += more;
                more == 0
            }
            Err(error) => error.kind() != std::io::ErrorKind::WouldBlock,
        });
        count
    }
}

#[test]
fn a_game_is_listed_privately_for_as_long_as_it_listens() {
    let mut game = Game::start();
    assert_eq!((&*game.listing.name, &*game.listing.project), ("Test", "Starter"));
    assert_ne!(game.listing.secret, Game::start().listing.secret);
    #[cfg(unix)]
    for file in game.folder.path().read_dir().unwrap() {
        let permissions = file.unwrap().metadata().unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o777, 0o600);
    }
    #[cfg(target_os = "linux")]
    if let Ok(sockets) = std::fs::read_to_string("/proc/self/net/tcp") {
        assert!(sockets.contains(&format!(" 0100007F:{:04X} 00000000:0000 0A", game.listing.port)));
    }
    game.world.runtime_mut().stop_recording().unwrap();
    assert_eq!(game.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_client_without_the_secret_gets_nothing_and_does_nothing() {
    let mut game = Game::start();
    for secret in ["", "0", &game.listing.secret.clone()[1..], &"0".repeat(32)] {
        let mut stream = game.connect(secret);
        stream
            .write_all(
                &[bytes_of(&game.walk()), bytes_of(&EditorMessage::SetPaused(true))].concat(),
            )
            .unwrap();
        assert_eq!(game.tick_until_closed(stream), 0);
    }
    assert!(
        game.world.runtime().current_order(UNIT).is_none() && !game.world.runtime().is_paused()
    );
}

#[test]
fn silent_strangers_do_not_keep_the_editor_out() {
    let mut game = Game::start();
    let address = (Ipv4Addr::LOCALHOST, game.listing.port);
    let _strangers = Vec::from_iter((0..30).map(|_| TcpStream::connect(address).unwrap()));
    let editor = Client::connect(&game.listing).unwrap();
    editor.send(game.walk());
    game.tick_until(|world| world.runtime().current_order(UNIT).is_some());
}

#[test]
fn an_editor_that_sends_rubbish_is_dropped_and_changes_nothing() {
    let (mut game, mut dice) = (Game::start(), Pcg32::seed_from_u64(1));
    for round in 0..12 {
        let mut rubbish = vec![0; 13 + 97 * round];
        dice.fill_bytes(&mut rubbish);
        if round % 2 == 0 {
            rubbish[0] = 0x7f;
            rubbish = Frame::new(FrameKind::Message, &rubbish).bytes().to_vec();
        }
        let mut stream = game.connect(&game.listing.secret);
        stream.write_all(&[bytes_of(&EditorMessage::SetPaused(true)), rubbish].concat()).unwrap();
        game.tick_until_closed(stream);
        assert!(!game.world.runtime().is_paused());
    }
}

#[test]
fn well_formed_nonsense_from_the_editor_is_harmless() {
    let (mut game, mut dice) = (Game::start(), Pcg32::seed_from_u64(2));
    let mut understood = 0;
    for _ in 0..300 {
        // An input, of the runtime or the board, with small numbers and the odd large one.
        let mut payload = vec![4, (dice.next_u32() % 4) as u8, (dice.next_u32() % 25) as u8];
        payload.extend((0..40).map(|_| [0, 0, 0, 1, 1, 2, 99, 255][dice.next_u32() as usize % 8]));
        let mut stream = game.connect(&game.listing.secret);
        let nonsense = Frame::new(FrameKind::Message, &payload).bytes().to_vec();
        stream.write_all(&[nonsense, bytes_of(&EditorMessage::SetPaused(true))].concat()).unwrap();
        let before = game.world.runtime().now();
        (0..2).for_each(|_| game.world.tick());
        understood += usize::from(game.world.runtime().is_paused());
        assert!(game.world.runtime().now().0 <= before.0 + 2);
    }
    assert!(understood > 50, "{understood}");
}

#[test]
fn a_pause_steps_and_ends_when_the_editor_vanishes() {
    let mut game = Game::start();
    let editor = Client::connect(&game.listing).unwrap();
    editor.send(EditorMessage::SetPaused(true));
    game.tick_until(|world| world.runtime().is_paused());
    let paused = game.world.runtime().now();
    editor.send(EditorMessage::Step);
    editor.send(game.walk());
    game.tick_until(|world| world.runtime().current_order(UNIT).is_some());
    (0..5).for_each(|_| game.world.tick());
    assert_eq!(game.world.runtime().now(), Tick(paused.0 + 1));
    drop(editor);
    game.tick_until(|world| world.runtime().now().0 > paused.0 + 1);
}

#[test]
fn a_pause_ends_when_the_editor_falls_silent() {
    let mut game = Game::start();
    let mut stream = game.connect(&game.listing.secret);
    stream.write_all(&bytes_of(&EditorMessage::SetPaused(true))).unwrap();
    game.tick_until(|world| world.runtime().is_paused());
    game.tick_until(|world| !world.runtime().is_paused());
}

#[test]
fn an_editor_that_reads_nothing_is_dropped_and_never_waited_for() {
    let mut game = Game::start();
    game.world.runtime_mut().record_last(Duration::from_secs(1), 1 << 20);
    let stream = game.connect(&game.listing.secret);
    let route = "x".repeat(1 << 20);
    for _ in 0..60 {
        game.world.scope(|runtime, _, _| runtime.set_route(ActorId(99), Some(&route)));
        game.world.tick();
    }
    assert_eq!(game.world.runtime().now(), Tick(60));
    assert!(game.tick_until_closed(stream) < 30 << 20);
}

/// The game that [`a_killed_game_leaves_its_past_and_its_recording`] starts and kills.
#[test]
#[ignore = "another test runs it"]
fn run_as_a_game() {
    let Some(folder) = std::env::var_os(GAME_FOLDER_VARIABLE) else { return };
    let mut world = listening_world(Path::new(&folder));
    world.runtime_mut().record(Path::new(&folder).join("killed.adjrec")).unwrap();
    for _ in 0..30_000 {
        world.tick();
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_killed_game_leaves_its_past_and_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", "link::run_as_a_game"]).stdout(Stdio::null());
    let mut child = command.env(GAME_FOLDER_VARIABLE, folder.path()).spawn().unwrap();
    let listing = loop {
        assert!(child.try_wait().unwrap().is_none());
        if let Some(listing) = running_games(folder.path()).pop() {
            break listing;
        }
        std::thread::sleep(Duration::from_millis(10));
    };
    let mut source = GameSource::attach(&listing, &Progress::default()).unwrap().unwrap();
    let shown = loop {
        source.handle(Request::Game(GameRequest::Receive(Duration::ZERO)));
        let shown = source.report().1;
        if matches!(shown.status.game.as_ref().unwrap().state, GameState::Detached(_)) {
            break shown;
        }
        if shown.world.now() > Tick(20) {
            child.kill().unwrap();
        }
    };
    child.wait().unwrap();
    assert!(shown.history.end() > Tick(20) && running_games(folder.path()).is_empty());
    source.handle(Request::Seek(Tick(5)));
    assert_eq!(source.report().1.world.now(), Tick(5));
    let trace = crate::support::call_in(folder.path(), &["trace", "killed.adjrec"]).exits(0).out;
    let last: u64 = crate::support::Trace::of(&trace).column("end", "tick").parse().unwrap();
    assert!(last + 1 >= shown.history.end().0);
}

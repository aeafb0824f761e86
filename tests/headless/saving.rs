//! Saving a game's runtime and board, with the public API alone.

use adjutant::colony::Board;
use adjutant::{ExitReason, Host, Location, Pack, RestoreError, Runtime, Target, Tick, Value, Way};

use crate::game::{A, B, Game, Match};
use crate::support::Project;

const THERE: Target = Target::Location(Location::new(5.0, 5.0));

impl Match {
    #[track_caller]
    pub fn reloaded(&self, pack: Pack) -> Self {
        let mut game = self.game.clone();
        Self { runtime: Runtime::restore(&mut game, &self.runtime.save(), pack).unwrap(), game }
    }
}

#[test]
fn a_restored_game_goes_on_with_its_actions_and_its_untaken_events() {
    let project = Project::new();
    let mut play = Match::new(project.pack(), 0);
    play.give(A, Way::Issue, "walk", THERE);
    play.give(A, Way::Append, "pause", Target::None);
    play.tick(1);
    let mut restored = play.reloaded(project.pack());
    for play in [&mut play, &mut restored] {
        play.tick(2);
        assert_eq!(
            play.news(),
            ["walk Started", "pause Queued", "walk Ended(Succeeded)", "pause Started"]
        );
    }
    assert_eq!(restored.runtime.state_hash(), play.runtime.state_hash());
}

#[test]
fn after_a_patch_an_order_exits_by_its_old_rules_and_indices_keep_their_meaning() {
    let ending = |count: u32| {
        format!(
            r#"on_end: [(action: "set_attribute", with: {{"attribute": Text("count"), "to": Number({count})}})]"#
        )
    };
    let project = Project::new().adding("commands/walk", &ending(7));
    let mut play = Match::new(project.pack(), 0);
    let count = play.runtime.pack().attribute("count").unwrap();
    play.give(A, Way::Issue, "walk", THERE);
    play.give(A, Way::Append, "haste", Target::None);
    play.give(B, Way::Issue, "pause", Target::None);
    play.add_tag(B, "Timid", None);
    play.news();

    // New names sort ahead of the old, so a fresh pack numbers them all differently.
    std::fs::remove_file(project.path("p/commands/haste.ron")).unwrap();
    let project = project
        .edit("commands/walk", &ending(7), &ending(8))
        .edit("project", "attributes: {", r#"attributes: {"added": 1, "#)
        .edit("tags", "[", r#"[(name: "Added"),"#)
        .with("commands/added", "Command(endless: true)");
    let mut play = play.reloaded(project.pack());
    assert_eq!(play.news(), ["haste Dropped(Removed)", "walk Started"]);
    assert_eq!(play.game.exits, [ExitReason::Reloaded]);
    assert_eq!(play.game.attribute(A, count), Some(7.0));

    // The second time the content is the same, and only the numbering is not.
    let mut again = play.reloaded(project.pack());
    assert_eq!(again.runtime.state_hash(), play.runtime.state_hash());
    assert!(again.runtime.has_tag(B, again.runtime.pack().tag("Timid").unwrap()));
    again.tick(11);
    assert_eq!(again.news(), ["walk Ended(Succeeded)", "pause Ended(Succeeded)"]);
    assert_eq!(again.game.attribute(A, count), Some(8.0));
}

#[test]
fn an_order_with_a_place_that_is_not_finite_does_not_spoil_a_save() {
    let (project, nowhere) = (Project::new(), Location::new(f64::NAN, 0.0));
    let mut play = Match::new(project.pack(), 0);
    play.give(A, Way::Issue, "walk", THERE);
    let order = play.order("walk", Target::Location(nowhere));
    let order = order.with_argument("by", Value::Location(nowhere));
    play.runtime.give(&mut play.game, A, order, Way::Append);
    let mut restored = play.reloaded(project.pack());
    restored.tick(2);
    assert_eq!(restored.news().last().unwrap(), "walk Dropped(InvalidTarget)");
}

#[test]
fn state_that_is_cut_short_edited_newer_or_of_another_kind_is_an_error() {
    let mut play = Match::new(Project::new().pack(), 0);
    play.give(A, Way::Issue, "walk", THERE);
    let (saved, board) = (play.runtime.save(), Board::default().save(&play.runtime));
    let pack = play.runtime.pack().clone();
    let error = |text: &str| Runtime::restore(&mut Game::default(), text, pack.clone()).err();

    assert_eq!(error(&format!("\u{feff}{}", saved.replace('\n', "\r\n"))), None);
    assert_eq!(error(&saved[..saved.len() - 1]), Some(RestoreError::Damaged("runtime")));
    assert_eq!(error(&saved.replacen("5.0", "6.0", 1)), Some(RestoreError::Damaged("runtime")));
    let newer = saved.replacen("format 4", "format 5", 1);
    assert_eq!(error(&newer), Some(RestoreError::NewerFormat(5)));
    for foreign in ["", "\n", "Pack(format: 1)", &saved[..20], &board] {
        assert_eq!(error(foreign), Some(RestoreError::Foreign("runtime")));
    }

    assert!(Board::restore(&play.runtime, &board).is_ok());
    let cut = Board::restore(&play.runtime, &board[..board.len() / 2]);
    assert_eq!(cut.err(), Some(RestoreError::Damaged("board")));
    play.tick(1);
    assert_eq!(play.runtime.now(), Tick(1));
    let stale = Board::restore(&play.runtime, &board).unwrap_err().to_string();
    assert!(stale.contains("the board is of tick 0, the runtime of 1"), "{stale}");
}

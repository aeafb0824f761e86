//! The card as a game draws it: slots, submenus, hotkeys, hidden commands and the state of a button.

use adjutant::{ActorId, Availability, Target, Ticks, Way};

use crate::game::{A, B, Match};
use crate::support::Project;

const LABORER: ActorId = ActorId(9);

fn cards() -> Project {
    let hidden = r#"needs: [(that: HasTag(Unit, "Timid"), reason: "Too bold", hides: true)]"#;
    let layout = r#"commands: ["walk", "hit", "pause", "lunge"], card: (columns: 2,
        slots: {"hit": (0, 0)}, submenus: [(name: "More", hotkey: "m", slot: (1, 1), slots: {"lunge": (1, 0)})])"#;
    Project::new()
        .adding("actors/trooper", layout)
        .adding("actors/laborer", r#"commands: ["haste", "walk"]"#)
        .adding("commands/hit", r#"hotkey: "H""#)
        .adding("commands/haste", r#"hotkey: "h""#)
        .adding("commands/lunge", &format!(r#"hotkey: "H", {hidden}"#))
}

/// Lists the buttons as `command column,row key`, with `>` before those of a submenu.
fn buttons(game: &Match, selection: &[ActorId]) -> String {
    let card = game.runtime.card(&game.game, selection);
    let commands = card.commands.iter().map(|it| {
        let id = game.runtime.pack().command_id(it.command);
        (format!("{}{id}", it.submenu.map_or("", |_| ">")), it.slot, &it.hotkey)
    });
    let submenus = card.submenus.iter().map(|it| (it.name.to_string(), it.slot, &it.hotkey));
    let lines = commands.chain(submenus).map(|(name, slot, key)| {
        format!("{name} {},{} {}", slot.column, slot.row, key.as_deref().unwrap_or("-"))
    });
    Vec::from_iter(lines).join("; ")
}

#[test]
fn unplaced_commands_fill_the_free_slots_and_a_hidden_one_takes_its_submenu_with_it() {
    let mut game = Match::new(cards().pack(), 1);
    let top = "walk 1,0 -; hit 0,0 H; pause 0,1 -";
    assert_eq!(buttons(&game, &[A, B]), top);
    game.add_tag(B, "Timid", None);
    assert_eq!(buttons(&game, &[A]), top);
    assert_eq!(buttons(&game, &[A, B]), format!("{top}; >lunge 1,0 H; More 1,1 M"));
}

#[test]
fn a_mixed_selection_has_no_slot_and_no_hotkey_twice() {
    let mut game = Match::new(cards().pack(), 1);
    let kind = game.runtime.pack().kind("laborer");
    game.runtime.add_actor(&mut game.game, LABORER, kind);
    assert_eq!(buttons(&game, &[A, LABORER]), "walk 1,0 -; hit 0,0 H; pause 0,1 -; haste 2,0 -");
    assert_eq!(buttons(&game, &[LABORER, A]), "haste 0,0 H; walk 1,0 -; hit 2,0 -; pause 0,1 -");
    let hit = game.runtime.pack().command("hit").unwrap();
    assert_eq!(game.runtime.units_with(&[LABORER, A], hit), [A]);
}

#[test]
fn only_buttons_of_one_page_clash() {
    let answer = cards().call("check p").exits(0);
    assert!(!format!("{}{}", answer.out, answer.err).contains("warning:"), "{}", answer.out);
    let key = cards().adding("commands/walk", r#"hotkey: "M""#);
    key.call("check p").says(r#""walk" has the hotkey M too"#);
    let slot = cards().edit("actors/trooper", "slot: (1, 1)", "slot: (0, 0)");
    slot.call("check p").says(r#""hit" and "More" have the same slot"#);
    let outside = cards().edit("actors/trooper", "columns: 2", "columns: 99");
    outside.call("check p").exits(1).says("columns");
}

#[test]
fn a_button_tells_its_price_its_text_its_cooldown_and_whether_it_is_lit() {
    let command = r#"Command(policy: Instant, switches: (tag: "Timid"), requires: (unit_lacks: ["Cooling"]),
        description: "Costs {health}, lasts {span}.", parameters: {"span": Number(2.5)},
        cost: (pays: {"health": Number(1)}))"#;
    let mut game = Match::new(Project::new().with("commands/t", command).pack(), 1);
    let pack = game.runtime.pack().clone();
    let state = |game: &Match, units: &[ActorId]| {
        game.runtime.button_state(&game.game, units, pack.command("t").unwrap())
    };
    assert_eq!(state(&game, &[A]).description, "Costs 1, lasts 2.5.");
    assert_eq!(state(&game, &[A]).price, [(pack.attribute("health").unwrap(), 1.0)]);
    game.give(A, Way::Issue, "t", Target::None);
    game.add_tag(A, "Cooling", Some(1.0));
    game.tick(3);
    let (one, both) = (state(&game, &[A]), state(&game, &[A, B]));
    assert_eq!((one.is_lit, one.cooldown, one.autocast), (true, Some(Ticks(7)), None));
    assert_eq!((both.is_lit, both.cooldown), (false, None));
    assert!(one.availability != Availability::Available);
    assert_eq!(both.availability, Availability::Available);
}

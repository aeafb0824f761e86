//! Every change of an attribute or a tag has a cause, and a fight has a summary.

use adjutant::{ChangeCause, DriftEntries, EventKind};

use crate::game::{A, Match};
use crate::support::{Project, Trace};

fn detailed(project: &Project, script: &[&str]) -> Trace {
    Trace::of(&project.staged(script).call("run p s --trace - --detail attributes").exits(0).out)
}

#[test]
fn a_hit_names_its_actor_order_and_node_and_the_death_its_rule() {
    let trace = detailed(&Project::new(), &["0 Issue a hit @b"]);
    let column = |key: &str| trace.column("attribute", key);
    let columns = ["actor", "from", "to", "by", "command", "node"].map(column);
    assert_eq!(columns, ["b b b", "3.0 2.0 1.0", "2.0 1.0 0.0", "a a a", "hit hit hit", "4 4 4"]);
    assert_eq!(trace.events("attribute")[0]["order"], trace.events("started")[0]["order"]);
    assert_eq!(["tag", "cause"].map(|key| trace.column("tag_lost", key)), ["Alive", "rule"]);
}

#[test]
fn scripts_costs_refunds_drifts_and_timers_are_causes_too() {
    let project = Project::new()
        .adding("commands/pause", r#"cost: (pays: {"health": Number(1)})"#)
        .with(
            "actors/stone",
            r#"ActorKind(drifts: [(attribute: "mana", per_second: 10, until: 2)])"#,
        )
        .actors(&["a trooper 0,0", "s stone 2,2"]);
    let script = [
        "1 SetAttribute a health 9",
        "1 Issue a pause",
        "1.5 Cancel a",
        "2 AddTag a Busy seconds: 1",
    ];
    let trace = detailed(&project, &script);
    assert_eq!(trace.column("attribute", "cause"), "drift drift script cost refund");
    assert_eq!(trace.column("attribute", "to"), "1.0 2.0 9.0 8.0 9.0");
    assert_eq!(trace.column("tag_lost", "cause"), "expiry");
}

#[test]
fn the_detail_adds_lines_and_changes_nothing_else() {
    let (project, script) = (Project::new(), ["0 Issue a hit @b"]);
    let mut lines = detailed(&project, &script).0;
    lines.retain(|line| line.get("cause").is_none());
    assert_eq!(lines, project.play(&script).0);
}

#[test]
fn a_summary_credits_the_command_that_struck_even_inside_another() {
    let strike = r#"(action: "run_command", with: {"command": Command("hit"), "target": Target})"#;
    let project = Project::new().with_calls(&[strike]).adding("commands/t", "target: Actor");
    let answer = project.staged(&["0 Issue a t @b"]).call("run p s").exits(0);
    answer
        .says("Dealt with hit 3")
        .says("Lost to trooper (Red) 3")
        .says("Kills 1")
        .says("Deaths 1");
}

#[test]
fn a_game_reads_its_own_changes_from_the_journal() {
    let Match { mut runtime, mut game } = Match::new(Project::new().pack(), 1);
    let health = runtime.pack().attribute("health").unwrap();
    runtime.keep_journal(DriftEntries::Summed);
    runtime.set_attribute(&mut game, A, health, 0.0);
    let entries: Vec<EventKind> = runtime.drain_journal().map(|it| it.kind).collect();
    assert!(
        matches!(
            entries[..],
            [
                EventKind::AttributeChanged { from: 3.0, to: 0.0, cause: ChangeCause::Game, .. },
                EventKind::TagChanged { is_gained: false, cause: ChangeCause::Rule(0), .. },
            ]
        ),
        "{entries:?}"
    );
}

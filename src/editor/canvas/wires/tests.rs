use crate::property;

use adjutant_core::model::{Destination, NodePath};

use super::*;

fn card(corner: Pos2, ends: impl IntoIterator<Item = WireEnd>) -> Card {
    let exit = |to: WireEnd| CardTransition {
        change: None,
        label: String::new(),
        label_width: 70.0,
        to,
        is_skipped: false,
    };
    Card {
        path: NodePath::root(),
        key: "".into(),
        title: String::new(),
        lines: Vec::new(),
        transitions: ends.into_iter().map(exit).collect(),
        parent: None,
        children: Vec::new(),
        takes_children: true,
        is_disabled: false,
        is_skipped: false,
        is_collapsed: false,
        problems: Vec::new(),
        rect: Rect::from_min_size(corner, vec2(220.0, 80.0)),
        change: None,
        bus: Rect::NOTHING,
    }
}

#[test]
fn wires_run_clear_of_scattered_cards() {
    const COUNT: u32 = 20;
    let scatter = proptest::collection::vec((0..90u32, 0..80u32, 1..COUNT), COUNT as usize);
    property::check(20, scatter, |scatter| {
        // Each card gets a cell of its own, so that there is a path between any two.
        let cards = (0..COUNT).zip(scatter).map(|(cell, (right, down, ahead))| {
            let (x, y) = (cell % 5 * 340 + right, cell / 5 * 190 + down);
            let target = (cell + ahead) % COUNT;
            card(
                pos2(x as f32, y as f32),
                (cell % 2 == 0).then_some(WireEnd::Card(target as usize)),
            )
        });
        let cards: Vec<Card> = cards.collect();
        let rects: Vec<Rect> = cards.iter().map(|card| card.rect).collect();
        let wires = route(&cards);
        assert_eq!(wires.len(), 10);
        for wire in wires {
            let WireEnd::Card(target) = cards[wire.card].transitions[0].to else { unreachable!() };
            let (first, last) = (wire.points[0], wire.points[wire.points.len() - 1]);
            assert!(rects[wire.card].contains(first) && rects[target].contains(last));
            for segment in segments(&wire.points) {
                assert_eq!(segment.size().min_elem(), 0.0, "it slants");
                assert_eq!(count_overlaps(&rects, segment), 0.0, "{:?}", wire.points);
            }
        }
    });
}

#[test]
fn pills_go_to_a_side_where_no_card_is() {
    let neighbors = [pos2(0.0, 96.0), pos2(240.0, 0.0), pos2(-240.0, 0.0)];
    for count in 1..=neighbors.len() {
        let mut cards =
            vec![card(Pos2::ZERO, [WireEnd::Terminal { to: Destination::Fail, width: 50.0 }])];
        cards.extend(neighbors[..count].iter().map(|&corner| card(corner, [])));
        let rects: Vec<Rect> = cards.iter().map(|card| card.rect).collect();
        let covered: f32 =
            route(&cards)[0].rects().map(|piece| count_overlaps(&rects, piece)).sum();
        assert_eq!(covered, 0.0, "with {count} neighbors");
    }
}

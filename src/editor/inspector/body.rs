//! The rows of an actor kind that say how much room it takes.

use adjutant_core::model::{BodyShape, Choice, FlatKind, Footprint, Type, limits};
use egui::Ui;

use super::kind_rows::KindRows;
use crate::editor::form::Form;
use crate::editor::widgets::{self, FieldPath};

/// The choices exclude each other, so the window cannot make a kind that has two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Point,
    Body,
    Footprint,
    Bodiless,
}

impl Choice for Shape {
    const ALL: &'static [Self] = &[Self::Body, Self::Footprint, Self::Point, Self::Bodiless];

    fn label(self) -> &'static str {
        match self {
            Self::Point => "No body",
            Self::Body => "Round body",
            Self::Footprint => "Footprint",
            Self::Bodiless => "Not on the map",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Point => {
                "It has a position, but no size. Others walk through it, unless it blocks."
            }
            Self::Body => {
                "Bodies cannot overlap, so they queue at doors and surround their targets."
            }
            Self::Footprint => "It stands on a rectangle of tiles, as a building does.",
            Self::Bodiless => "It has no position, like a squad or a director.",
        }
    }
}

pub fn body_ui(ui: &mut Ui, form: &mut Form<'_>, rows: &KindRows<'_>, kind: &mut FlatKind) {
    let earlier = match kind {
        FlatKind { body: Some(_), .. } => Shape::Body,
        FlatKind { footprint: Some(_), .. } => Shape::Footprint,
        FlatKind { bodiless: true, .. } => Shape::Bodiless,
        _ => Shape::Point,
    };
    let mut shape = earlier;
    let field = if shape == Shape::Bodiless { "bodiless" } else { "body" };
    let fields = ["body", "footprint", "bodiless"];
    rows.row_of(ui, &fields, FieldPath::Exact(field), ("Shape", shape.help()), |ui| {
        widgets::choice_ui(ui, &mut shape)
    });
    if shape != earlier {
        // Trying another shape and coming back loses nothing.
        let id = ui.id().with(("earlier shapes", &kind.name));
        let (body, footprint): (Option<BodyShape>, Option<Footprint>) =
            ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let (body, footprint) = (kind.body.take().or(body), kind.footprint.take().or(footprint));
        ui.data_mut(|data| data.insert_temp(id, (body.clone(), footprint)));
        kind.body =
            (shape == Shape::Body).then(|| body.unwrap_or_else(|| form.project.usual_body(kind)));
        kind.footprint = (shape == Shape::Footprint).then(|| footprint.unwrap_or(Footprint(2, 2)));
        kind.bodiless = shape == Shape::Bodiless;
        kind.blocks = shape == Shape::Footprint
            || (kind.blocks && shape == Shape::Point && earlier != Shape::Footprint);
    }

    if let Some(BodyShape { radius, when }) = &mut kind.body {
        let help = "A radius above 0.5 does not fit through a gap of one tile.";
        rows.row(ui, "body.radius", "Radius", help, |ui| {
            let unit = if radius.get() == 1.0 { " tile" } else { " tiles" };
            widgets::bounded_number_ui(ui, radius, *limits::BODY_RADIUS.start(), unit)
        });
        let help = "Otherwise others walk through it, as they should once it has fallen.";
        rows.row(ui, "body.when", "Solid while", help, |ui| form.expr_ui(ui, when, Type::Bool));
    }
    if let Some(Footprint(width, height)) = &mut kind.footprint {
        let help =
            "An actor's position is the top left tile. Distances are measured to the nearest.";
        rows.row(ui, "footprint", "Size", help, |ui| {
            for (side, suffix) in [(width, " wide"), (height, " high")] {
                let mut tiles = u32::from(*side);
                if widgets::count_ui(ui, &mut tiles, 1, suffix).changed() {
                    *side = tiles.min(limits::FOOTPRINT_SIDE.into()) as u16;
                }
            }
        });
    }
    if shape != Shape::Bodiless || kind.blocks {
        let (help, label) = if kind.radius().is_some()
            || (kind.default_command.is_some() && kind.footprint.is_none())
        {
            ("Even its friends must go around it while it stands idle.", "Never steps aside")
        } else {
            ("Routes lead around its tiles, as they do around a wall.", "Nothing passes through")
        };
        rows.row(ui, "blocks", "Blocks", help, |ui| {
            widgets::switch_ui(ui, &mut kind.blocks, label)
        });
    }
}

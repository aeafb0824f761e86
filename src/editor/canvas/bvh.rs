//! A bounding volume hierarchy, which finds what lies in a rectangle without a full scan.

use egui::Rect;

const LEAF_SIZE: usize = 8;

pub struct Bvh<T> {
    bounds: Rect,
    content: BvhNode<T>,
}

enum BvhNode<T> {
    Leaf(Vec<(Rect, T)>),
    Branch(Box<[Bvh<T>; 2]>),
}

impl<T: Copy> Bvh<T> {
    pub fn new(items: &mut [(Rect, T)]) -> Self {
        let bounds = items.iter().fold(Rect::NOTHING, |all, (rect, _)| all.union(*rect));
        if items.len() <= LEAF_SIZE {
            return Self { bounds, content: BvhNode::Leaf(items.to_vec()) };
        }
        let centers = items.iter().map(|(rect, _)| Rect::from_pos(rect.center()));
        let spread = centers.fold(Rect::NOTHING, Rect::union);
        let axis = usize::from(spread.height() > spread.width());
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| {
            a.0.center()[axis].total_cmp(&b.0.center()[axis])
        });
        let (first, second) = items.split_at_mut(middle);
        Self { bounds, content: BvhNode::Branch(Box::new([Self::new(first), Self::new(second)])) }
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Adds the items that touch `area` to `found`.
    pub fn search(&self, area: Rect, found: &mut Vec<T>) {
        match &self.content {
            _ if !self.bounds.intersects(area) => {}
            BvhNode::Leaf(items) => {
                let touching = items.iter().filter(|(rect, _)| rect.intersects(area));
                found.extend(touching.map(|&(_, item)| item));
            }
            BvhNode::Branch(halves) => {
                for half in halves.iter() {
                    half.search(area, found);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    #[test]
    fn it_finds_what_a_scan_finds() {
        let rect = |i: usize| {
            let corner = pos2((i * 37 % 1000) as f32, (i * 91 % 700) as f32);
            Rect::from_min_size(corner, vec2((i % 50) as f32, (i % 7 * 9) as f32))
        };
        let index = Bvh::new(&mut (0..500).map(|i| (rect(i), i)).collect::<Vec<_>>());
        for area in (0..60).map(|i| rect(i).expand(40.0)) {
            let mut found = Vec::new();
            index.search(area, &mut found);
            found.sort_unstable();
            assert_eq!(found, (0..500).filter(|&i| rect(i).intersects(area)).collect::<Vec<_>>());
        }
    }
}

//! Adds friction, spin, walls and a box to a random scene.

use super::{EXTENT, LENGTH, RATE, SPEED, STIFFNESS, Writer, list};

impl Writer {
    pub(super) fn make_granular(
        &mut self,
        (integrator, collisions): (&str, &str),
        forces: &mut Vec<String>,
        fixtures: &mut Vec<String>,
        rows: &mut [String],
    ) {
        let has_solids = collisions == "solid";
        let has_box = !has_solids && self.laws.one_in(2);
        let has_contact = !has_box || !self.laws.one_in(5);
        forces.retain(|force| !force.contains("contact"));
        if has_contact {
            let contact = self.contact(integrator != "yoshida4");
            forces.insert(self.laws.below(forces.len() + 1), contact);
        }
        let mut open = [true; 3];
        if has_box {
            fixtures.retain(|line| !line.starts_with("arena") && !line.starts_with("conductors"));
            fixtures.push(self.boundary(&mut open));
        }
        if let Some(arena) = fixtures.iter_mut().find(|line| line.starts_with("arena") && !has_solids) {
            *arena = arena.replace(" }", &(self.motion(true) + " }"));
        }
        let has_walls = has_contact && self.laws.one_in(2);
        if has_walls {
            fixtures.push(format!("walls = {}", list((0..=self.dice.below(3)).map(|_| self.wall(open)))));
        }
        let spins = self.laws.one_in(2);
        for row in rows {
            if has_walls && row.contains("hx") {
                *row = row.replace("fixed = false", "fixed = true");
            }
            for axis in ["x", "y", "z"].into_iter().skip(2 * (3 - self.dimensions)).filter(|_| spins) {
                *row += &format!(", w{axis} = {}", self.one_of(&[0.0, 0.0, -0.0, 1e-17, 1.0, -7.0], RATE));
            }
        }
    }

    fn contact(&mut self, may_rub: bool) -> String {
        let (stiffness, damping) = (self.number(5.0, 60.0, STIFFNESS), self.one_of(&[0.0, 2.0], RATE));
        let [friction, rolling] = [4, 2].map(|odds| {
            let coefficient = self.dice.pick(&[0.05, 0.5, 3.0]);
            if self.laws.one_in(odds) || !may_rub { 0.0 } else { coefficient }
        });
        let sticky = self.laws.one_in(2);
        format!(
            "type = \"contact\", stiffness = {stiffness}, damping = {damping}, sticky = {sticky}, \
             friction = {friction:?}, rolling = {rolling:?}"
        )
    }

    /// Marks the axes that wrap as no longer open.
    fn boundary(&mut self, open: &mut [bool; 3]) -> String {
        let axes =
            self.laws.pick(&["shear", "shear", "x", "y", "xy", "xz", "xyz"][..1 + 2 * self.dimensions]);
        let kind = match axes {
            "shear" => format!("type = \"shear\", omega = {}", self.one_of(&[0.01, 1.0, 3.0], RATE)),
            _ => format!("type = \"periodic\", axes = {axes:?}"),
        };
        *open = ["x", "y", "z"].map(|axis| !axes.replace("shear", "xy").contains(axis));
        let [min, max] =
            [-1.0, 1.0].map(|side| [0; 3].map(|_| side * self.dice.pick(&[EXTENT, EXTENT, 2.3])));
        let images = self.dice.pick(&[0, 1, 1, 4 - self.dimensions]);
        format!(
            "boundary = {{ {kind}, min = {}, max = {}, images = {images} }}",
            self.corner(min),
            self.corner(max)
        )
    }

    fn wall(&mut self, open: [bool; 3]) -> String {
        let at = self.vector(EXTENT, LENGTH);
        let normal =
            [0, 1, 2].map(|axis| if open[axis] { self.dice.pick(&[1.0, -0.3, 1e-22, -2.0]) } else { 0.0 });
        if self.dice.one_in(2) && open[..self.dimensions].contains(&true) {
            let motion = self.motion(open[0] && open[1]);
            return format!("normal = {:?}, at = {at}{motion}", &normal[..self.dimensions]);
        }
        let mut points: Vec<_> = (0..2 + self.dice.below(5))
            .map(|place| [0.7 * place as f64 - EXTENT, self.between(-1.0, 1.0) * self.flatness[1]])
            .collect();
        points.extend(self.dice.one_in(3).then_some(points[0]));
        let points =
            points.iter().map(|&[x, y]| format!("[{}, {}]", self.scaled(x, LENGTH), self.scaled(y, LENGTH)));
        format!("points = [{}], at = {at}{}", Vec::from_iter(points).join(", "), self.motion(true))
    }

    fn motion(&mut self, may_turn: bool) -> String {
        let shake = format!(
            ", shake = {{ amplitude = {}, frequency = {} }}",
            self.vector(0.5, LENGTH),
            self.scaled(0.8, RATE)
        );
        let velocity = format!(", velocity = {}", self.vector(0.5, SPEED));
        let spin = format!(", spin = {}", self.one_of(&[-0.7, 2.0], RATE));
        [shake, velocity, spin]
            .into_iter()
            .take(2 + usize::from(may_turn))
            .filter(|_| self.dice.one_in(3))
            .collect()
    }
}

//! The springs that resist sliding and rolling. Cundall and Strack, *A discrete numerical model for granular
//! assemblies* (1979), and Luding, *Cohesive, frictional powders* (2008).
//!
//! Both are worked out as lengths, in units of the spring's own stiffness, so that no square leaves the range. A
//! spring is cut back to its limit by itself, and then again together with its dashpot. So slipping can only take
//! energy, which resetting the spring from the sum would not ensure.

use super::{Foot, Kept, Key, Partner, Piece, Springs, recall};
use crate::motion::{flush, flush_vector};
use crate::space::{Geometry, separation};
use crate::spin::Axial;
use crate::subnormal::{self, add_force};
use crate::{Contact, Number, Real, Record, Vector, solids};

/// The tangential stiffness as a share of the normal one. A ball then rocks as fast as it bounces.
const STIFFNESS_SHARE: f64 = 2.0 / 7.0;
const DAMPING_SHARE: f64 = 0.5;

/// What a contact needs of a body.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is the body's own")]
pub struct Ball<N, const D: usize> {
    pub position: Vector<N, D>,
    pub velocity: Vector<N, D>,
    pub spin: Axial<N, D>,
    pub radius: N,
    pub mobility: N,
}

impl<T: Real, const D: usize> Ball<T, D> {
    /// A body that turns so.
    #[inline(always)]
    pub fn of(body: &Record<T, D>, spin: Axial<T, D>) -> Self {
        let Record { position, velocity, radius, .. } = *body;
        Self { position, velocity, spin, radius, mobility: body.mobility() }
    }
}

/// What one contact does to a body.
#[derive(Clone, Copy, Debug)]
pub struct Answer<N, const D: usize> {
    /// The force.
    pub force: Vector<N, D>,
    /// The torque, over the body's radius.
    pub rim: Axial<N, D>,
    /// What it remembers.
    pub springs: Springs<N, D>,
}

/// A contact as one body sees it. Differences are the partner's less its own.
struct Touch<N: Number, const D: usize> {
    /// Towards the partner.
    normal: Vector<N, D>,
    overlap: N,
    /// Where friction acts.
    grips: N::Mask,
    /// The difference in velocity, without what their spins add.
    velocity: Vector<N, D>,
    reduced_mass: N,
    /// The sum of each one's spin times its arm to the point of contact.
    rubbing: Axial<N, D>,
    /// The difference in spin, times the reduced radius.
    rolling: Axial<N, D>,
    /// The sum of their spins.
    turning: Axial<N, D>,
    /// The body's arm and the reduced radius, over its radius.
    levers: [N; 2],
}

/// A [`Contact`], with its parameters rounded.
#[derive(Clone, Copy, Debug)]
pub struct Friction<N> {
    sticky: bool,
    /// Whether it resists sliding, and rolling.
    slides: bool,
    rolls: bool,
    /// Twice the contact's own.
    stiffness: N,
    damping: N,
    tangential_stiffness: N,
    /// Damping over stiffness, along the normal and across it.
    lags: [N; 2],
    /// How far each spring may stretch, for each unit of overlap.
    limits: [N; 2],
    dt: N,
}

impl<N: Number> Friction<N> {
    /// For springs that have stretched for `dt` since they were kept.
    #[inline(always)]
    pub fn new(contact: &Contact, dt: f64) -> Self {
        let lag = contact.damping / contact.stiffness;
        Self {
            sticky: contact.sticky,
            slides: contact.friction > 0.0,
            rolls: contact.rolling > 0.0,
            stiffness: N::parameter(2.0 * contact.stiffness),
            damping: N::parameter(2.0 * contact.damping).unless_subnormal(),
            tangential_stiffness: N::parameter(2.0 * STIFFNESS_SHARE * contact.stiffness),
            lags: [flush(N::parameter(lag)), flush(N::parameter(lag * DAMPING_SHARE / STIFFNESS_SHARE))],
            limits: [
                N::parameter(contact.friction / STIFFNESS_SHARE),
                N::parameter(contact.rolling / STIFFNESS_SHARE),
            ],
            dt: N::parameter(dt),
        }
    }

    /// The same with no friction. Called under a constant condition, it leaves out the code.
    #[inline(always)]
    pub fn smooth(self) -> Self {
        Self { slides: false, rolls: false, ..self }
    }

    /// The energy in some springs, for each unit of reduced mass.
    #[inline(always)]
    pub fn energy<const D: usize>(&self, springs: &Springs<N, D>) -> N {
        N::constant(0.5)
            * self.tangential_stiffness
            * (springs.shear.length_squared() + springs.roll.length_squared())
    }

    /// What a round partner does. The answer is zero if they do not touch, or where `is_real` does not hold.
    #[inline(always)]
    pub fn between<const D: usize>(
        &self,
        geometry: &impl Geometry<N, D>,
        [body, other]: [&Ball<N, D>; 2],
        is_real: N::Mask,
        springs: Springs<N, D>,
    ) -> Answer<N, D> {
        let [offset, velocity] =
            geometry.nearest([separation(body.position, other.position), other.velocity - body.velocity]);
        let (reach, (normal, distance)) = (body.radius + other.radius, offset.direction_and_length());
        let (touching, per_reach) = (Contact::touches(offset, reach) & is_real, reach.inverse());
        // The arms add up to the distance, so the pair keeps its angular momentum.
        let lever = distance * per_reach;
        let touch = Touch {
            normal,
            overlap: reach - distance,
            grips: touching,
            velocity,
            reduced_mass: (body.mobility + other.mobility).inverse(),
            rubbing: (body.spin * body.radius + other.spin * other.radius) * lever,
            rolling: (other.spin - body.spin) * ((body.radius * other.radius) * per_reach),
            turning: body.spin + other.spin,
            levers: [lever, other.radius * per_reach],
        };
        let answer = self.rub(&touch, springs);
        let push = self.push(normal, touch.overlap, velocity, touch.reduced_mass, touching);
        Answer { force: add_force(push, answer.force), ..answer }
    }

    /// What a piece of wall does, given its [feet](Piece::feet). It has friction only where `is_rough` holds.
    #[inline(always)]
    pub fn against<const D: usize>(
        &self,
        (body, mass, is_rough): (&Ball<N, D>, N, N::Mask),
        piece: &Piece<N, D>,
        [foot, joint]: &[Foot<N, D>; 2],
        springs: Springs<N, D>,
    ) -> Answer<N, D> {
        let (velocity, at_joint) = (piece.velocity_past(body, foot), piece.velocity_past(body, joint));
        let mut touch = Self::on_flat(body, foot, velocity, mass, Axial::about_z(piece.spin));
        touch.grips = touch.grips & is_rough;
        let answer = self.rub(&touch, springs);
        let push = self.push(foot.normal, foot.overlap, velocity, mass, foot.touching);
        let twice = self.push(joint.normal, joint.overlap, at_joint, mass, joint.touching);
        Answer { force: add_force(add_force(push, -twice), answer.force), ..answer }
    }

    /// The friction alone of a solid that pushes a body whose centre is outside all solids. Solids never turn.
    #[inline(always)]
    pub fn on_solid<const D: usize>(
        &self,
        [body, solid]: [&Ball<N, D>; 2],
        half: Vector<N, D>,
        springs: Springs<N, D>,
    ) -> Answer<N, D> {
        let foot =
            Foot::of_point(solids::beyond(separation(solid.position, body.position), half), body.radius);
        let reduced_mass = (body.mobility + solid.mobility).inverse();
        self.rub(
            &Self::on_flat(body, &foot, solid.velocity - body.velocity, reduced_mass, Axial::zero()),
            springs,
        )
    }

    #[inline(always)]
    fn on_flat<const D: usize>(
        body: &Ball<N, D>,
        foot: &Foot<N, D>,
        velocity: Vector<N, D>,
        reduced_mass: N,
        spin: Axial<N, D>,
    ) -> Touch<N, D> {
        let arm = (body.radius - foot.overlap).larger(N::zero());
        Touch {
            normal: foot.normal,
            overlap: foot.overlap,
            grips: foot.touching,
            velocity,
            reduced_mass,
            rubbing: body.spin * arm,
            rolling: (spin - body.spin) * body.radius,
            turning: spin + body.spin,
            levers: [arm * body.radius.inverse(), N::constant(1.0)],
        }
    }

    #[inline(always)]
    fn push<const D: usize>(
        &self,
        normal: Vector<N, D>,
        overlap: N,
        velocity: Vector<N, D>,
        reduced_mass: N,
        touching: N::Mask,
    ) -> Vector<N, D> {
        let push = (self.stiffness * overlap - self.damping * flush(velocity.dot(normal))).unless_subnormal();
        let push = if self.sticky { push } else { push.larger(N::zero()) };
        subnormal::flush(normal * -(reduced_mass * push).only_if(touching))
    }

    #[inline(always)]
    fn rub<const D: usize>(&self, touch: &Touch<N, D>, springs: Springs<N, D>) -> Answer<N, D> {
        let mut answer = Answer { force: Vector::zero(), rim: Axial::zero(), springs: Springs::slack() };
        if !self.slides && !self.rolls {
            return answer;
        }
        let (normal, parting) = (touch.normal, flush(touch.velocity.dot(touch.normal)));
        let pressure = (touch.overlap - self.lags[0] * parting).larger(N::zero()).only_if(touch.grips);
        let stiffness = self.tangential_stiffness * touch.reduced_mass;
        let twist = flush(touch.turning.axis().dot(normal)) * (N::constant(0.5) * self.dt);
        let mut turning = Vector::zero();
        if self.slides {
            let slip = touch.velocity - normal * parting - touch.rubbing.cross(normal);
            let [stretch, pull] =
                self.stretch(carried(springs.shear, normal, twist), slip, self.limits[0] * pressure);
            answer.springs.shear = stretch;
            answer.force = subnormal::flush(pull * stiffness);
            turning = pull * touch.levers[0];
        }
        if self.rolls {
            let rate = touch.rolling.cross(normal);
            let [stretch, pull] =
                self.stretch(carried(springs.roll, normal, twist), rate, self.limits[1] * pressure);
            answer.springs.roll = stretch;
            turning += pull * touch.levers[1];
        }
        answer.rim = (Axial::between(normal, turning).flushed() * stiffness).unless_subnormal();
        answer
    }

    /// A spring that has gone on stretching, and what it pulls with together with its dashpot.
    #[inline(always)]
    fn stretch<const D: usize>(
        &self,
        spring: Vector<N, D>,
        rate: Vector<N, D>,
        limit: N,
    ) -> [Vector<N, D>; 2] {
        let (rate, limit) = (flush_vector(rate), flush(limit));
        let spring = clipped(spring + rate * self.dt, limit);
        [spring, clipped(spring + rate * self.lags[1], limit)]
    }
}

/// A spring that has turned with its pair: into the new tangent plane, and by `twist` about the normal.
#[inline(always)]
fn carried<N: Number, const D: usize>(spring: Vector<N, D>, normal: Vector<N, D>, twist: N) -> Vector<N, D> {
    let mut turned = spring - normal * spring.dot(normal);
    if D > 2 {
        turned += Axial::between(normal, spring).axis() * twist;
    }
    let (turned, before) = (flush_vector(turned), spring.length_squared());
    // One step of Newton's method for its old length. That never overshoots, and leaves a spring at rest as it is.
    let lost = (before - turned.length_squared()).unless_subnormal() * before.inverse();
    turned * (N::constant(1.0) + N::constant(0.5) * lost).larger(N::zero())
}

#[inline(always)]
fn clipped<N: Number, const D: usize>(vector: Vector<N, D>, limit: N) -> Vector<N, D> {
    let vector = flush_vector(vector);
    let squared = vector.length_squared();
    let slips = squared.greater(limit * limit);
    if !N::anywhere(slips) {
        return vector;
    }
    let one = N::constant(1.0);
    flush_vector(vector * N::select(slips, limit * N::select(slips, squared, one).inverse_sqrt_quick(), one))
}

impl<T: Real> Friction<T> {
    /// What the piece with this number does to a body, if they touch. A contact that has no springs of its own takes
    /// those of the piece before, or else of the one after, so that it carries them over a joint.
    #[inline(always)]
    pub fn on_piece<const D: usize>(
        &self,
        (body, spin): (&Record<T, D>, Axial<T, D>),
        (number, piece): (u32, &Piece<T, D>),
        kept: &[Kept<T, D>],
    ) -> Option<Answer<T, D>> {
        let feet = piece.feet(body.position, body.radius);
        if !feet[0].touching && !feet[1].touching {
            return None;
        }
        let mut numbers = [number].into_iter().chain(piece.neighbours).filter(|_| self.slides || self.rolls);
        let springs = numbers.find_map(|number| recall(kept, Key::new(body.id, Partner::Wall(number))));
        let own = (&Ball::of(body, spin), body.mass, !body.tracer);
        Some(self.against(own, piece, &feet, springs.unwrap_or(Springs::slack())))
    }

    /// [`on_solid`](Self::on_solid), with the springs from a list.
    #[inline(always)]
    pub fn along_solid<const D: usize>(
        &self,
        (body, spin): (&Record<T, D>, Axial<T, D>),
        solid: &Record<T, D>,
        kept: &[Kept<T, D>],
    ) -> (Key, Answer<T, D>) {
        let key = Key::new(body.id, Partner::Solid(solid.id));
        let pair = [&Ball::of(body, spin), &Ball::of(solid, Axial::ZERO)];
        (key, self.on_solid(pair, solid.half, recall(kept, key).unwrap_or(Springs::slack())))
    }
}

//! The laws of the sweep, and the structures that they take.

use motes_core::solids::law::{
    self, Block, Blow, Edges, Launch, Meeting, Pool, Range, Room, Setting, Stride,
};
use motes_core::{Number, Rules};

use crate::law::{Flag, Float, Vector, structure};
use crate::shader::Shader;

/// A room after a move, and whether its solid had left it.
struct Grown<N: Number, const D: usize> {
    room: Room<N, D>,
    strayed: N::Mask,
}

structure!(Room { min: Vector<D>, max: Vector<D> });
structure!(Grown { room: Room<Float, D>, strayed: Flag });
structure!(Block { position: Vector<D>, velocity: Vector<D>, half: Vector<D> });
structure!(Launch { velocity: Vector<D>, kick: Vector<D> });
structure!(Setting { dt: Float, restitution: Float, soft_steps: Float, arena: Room<Float, D> });
structure!(flat Meeting { axis: Float, swapped: Flag, time: Float, hits: Flag, face: Flag });
structure!(flat Edges { at_min: Flag, at_max: Flag, time: Float });
structure!(flat Blow { speed: Float, hard: Flag });
structure!(flat Range { least: Float, most: Float });
structure!(flat Pool { mass: Float, mean: Float, range: Range<Float> });

/// Defines the laws that move solids.
pub fn of_moves<const D: usize>(shader: &mut Shader, rules: &Rules<'_>) {
    shader.constant("ENDLESS", law::endless::<f32>().to_bits());
    // All of it is parameters, so that a world with an arena and one without share their kernels.
    shader.law("setting_now", |_unused: Flag| {
        let Setting { dt, restitution, soft_steps, arena } = Setting::<f32, D>::new(rules);
        let parameter = |value: f32| Float::parameter(value.into());
        let [min, max] = [arena.min, arena.max].map(|corner| motes_core::Vector(corner.0.map(parameter)));
        let [dt, restitution, soft_steps] = [dt, restitution, soft_steps].map(parameter);
        Setting { dt, restitution, soft_steps, arena: Room { min, max } }
    });
    shader.law("launch_of", Launch::<Float, D>::new);
    shader.law("first_room", |now: Block<Float, D>| Room::first(&now, Float::parameter(rules.dt)));
    shader.law("room_after", |room: Room<Float, D>, origin: Vector<D>, at: Vector<D>, half: Vector<D>| {
        let (room, strayed) = room.after(origin, at, half);
        Grown { room, strayed }
    });
    shader.law("meeting_of", |one: Block<Float, D>, other: Block<Float, D>| Meeting::new(&one, &other));
    shader.law("edge_time", |now: Block<Float, D>, fixed: Flag, Room { min, max }: Room<Float, D>| {
        let Block { position, velocity, half } = now;
        (0..D)
            .map(|axis| Edges::new(position[axis], velocity[axis], half[axis], fixed, min[axis], max[axis]))
            .fold(law::endless(), |first: Float, edges| first.smaller(edges.time))
    });
    shader.law("aim_of", |now: Block<Float, D>, fixed: Flag, time: Float, arena: Room<Float, D>| {
        law::aim(&now, fixed, time, &arena)
    });
    shader.law("overlap", law::overlap::<Float, D>);
    shader.law("keep_apart", |behind: [Float; 3], ahead: [Float; 3]| {
        let [behind, ahead] = [behind, ahead].map(|[from, to, half]| Stride { from, to, half });
        <[Float; 2]>::from(law::keep_apart(behind, ahead))
    });
    shader.law("differ", |one: Float, other: Float| one.less(other) | one.greater(other));
    shader.law("time_left", law::time_left::<Float>);
}

/// Defines the laws that settle an axis.
pub fn of_blows(shader: &mut Shader) {
    shader.law("edges_along", Edges::<Float>::new);
    shader.law("blow_of", |velocities: [Float; 2], kicks: [Float; 2], soft_steps: Float| {
        Blow::new(velocities.into(), kicks.into(), soft_steps)
    });
    shader
        .law("own_range", |edges: Edges<Float>, fixed: Flag, drive: Float| Range::new(&edges, fixed, drive));
    shader.law("nearest_in", |range: Range<Float>, velocity: Float| range.limit(velocity));
    shader.law("pooled_velocity", |pool: Pool<Float>, own: Range<Float>| pool.velocity(&own));
    shader.law("closing_of", |pools: [Pool<Float>; 2], own: [Range<Float>; 2]| {
        Blow::closing(pools[0].velocity(&own[0]), pools[1].velocity(&own[1]))
    });
    shader.law("about_as_fast", law::about_as_fast::<Float>);
    shader.law("joined_pool", |[behind, ahead]: [Pool<Float>; 2]| behind.join(&ahead));
    shader.law("rebound", law::rebound::<Float>);
}

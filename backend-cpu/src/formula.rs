//! Runs a [formula](motes_core::formula) on whole columns, an operation at a time.

use motes_core::Vector;
use motes_core::formula::{Code, INPUTS, Operation, Program, Registers, TIME};
use motes_core::subnormal::add_force;

use crate::bodies::{BLOCK, Block, Column};
use crate::instructions::{Unit, on_lanes};
use crate::lanes::{self, Lanes, Scalar, WIDEST};
use crate::pair::{Factors, Inputs};
use crate::sums::Columns;
use crate::workers::{PerThread, Workers, room};

/// Vectors in one turn of a short operation's loop.
const UNROLLED: usize = 4;

/// A program at one moment.
#[derive(Debug, Default)]
pub(crate) struct Prepared<T> {
    operations: Vec<Operation>,
    /// The registers from the time on that are the same for all bodies.
    uniform: Vec<Column<T>>,
    first_temporary: usize,
    registers: usize,
    results: [u8; 3],
    /// Whether it reads any input but the first.
    reads_traits: bool,
    temporaries: PerThread<Vec<Column<T>>>,
}

impl<T: Scalar> Prepared<T> {
    /// No column will be longer than `count`.
    pub fn prepare(&mut self, workers: Workers, program: &Program<'_>, time: f64, count: usize) {
        let mut registers = Registers::default();
        registers.prepare(program, T::constant(time));
        let (values, length) = (registers.uniform(program), count.next_multiple_of(WIDEST).min(BLOCK));
        for (column, &value) in room(&mut self.uniform, values.len(), Column::ZERO).iter_mut().zip(values) {
            column.0[..length].fill(value);
        }
        program.varying.clone_into(&mut self.operations);
        self.first_temporary = TIME + values.len();
        (self.registers, self.results) = (program.registers, program.results);
        self.reads_traits = program.reads(1..INPUTS);
        self.temporaries.prepare(workers);
    }

    /// Its results for the first `count` values of some inputs.
    #[inline(never)]
    pub fn run<'a>(
        &'a self,
        unit: Unit,
        (inputs, count): (&[&'a Column<T>; INPUTS], usize),
        temporaries: &'a mut Vec<Column<T>>,
    ) -> [&'a Column<T>; 3] {
        let temporaries = room(temporaries, self.registers - self.first_temporary, Column::ZERO);
        on_lanes!(unit, run::<T>(self, inputs, count, temporaries));
        self.results.map(|register| self.column(inputs, register, |place| &temporaries[place]))
    }

    /// Adds its results for the bodies of a block to some sums.
    pub fn add_to<const D: usize, const OUT: usize>(
        &self,
        unit: Unit,
        sums: &mut Columns<T, OUT>,
        block: &Block<T, D>,
    ) {
        let zero = T::ZEROS;
        let [[x, y, z], [vx, vy, vz]] = [&block.position, &block.velocity]
            .map(|vector| [0, 1, 2].map(|axis| vector.get(axis).unwrap_or(zero)));
        let inputs = [x, y, z, vx, vy, vz, &block.mass, &block.radius, &block.charge, &block.kind];
        let mut temporaries = self.temporaries.mine();
        let results = self.run(unit, (&inputs, block.count), &mut temporaries);
        on_lanes!(unit, add_results::<T, OUT>(sums, results, block.count));
    }

    #[inline(always)]
    fn column<'a>(
        &'a self,
        inputs: &[&'a Column<T>; INPUTS],
        register: u8,
        temporary: impl FnOnce(usize) -> &'a Column<T>,
    ) -> &'a Column<T> {
        match usize::from(register) {
            input @ ..INPUTS => inputs[input],
            uniform if uniform < self.first_temporary => &self.uniform[uniform - TIME],
            other => temporary(other - self.first_temporary),
        }
    }
}

#[inline(always)]
fn run<L: Lanes<Real = T>, T: Scalar>(
    program: &Prepared<T>,
    inputs: &[&Column<T>; INPUTS],
    count: usize,
    temporaries: &mut [Column<T>],
) {
    for &Operation(code, result, [a, b, c]) in &program.operations {
        let place = usize::from(result) - program.first_temporary;
        let (below, [result, above @ ..]) = temporaries.split_at_mut(place) else {
            unreachable!("a program has all the registers that it names")
        };
        let temporary = |other: usize| below.get(other).unwrap_or_else(|| &above[other - place - 1]);
        let operands = [
            program.column(inputs, a, temporary),
            program.column(inputs, b, temporary),
            program.column(inputs, c, temporary),
        ];
        macro_rules! each_code {
            ($($short:ident)*; $($long:ident)*) => {
                match code {
                    Code::Constant | Code::Parameter => unreachable!("numbers are the same for all bodies"),
                    $(Code::$short => apply::<L, T, UNROLLED>(Code::$short, operands, count, result),)*
                    $(Code::$long => apply::<L, T, 1>(Code::$long, operands, count, result),)*
                }
            };
        }
        each_code!(
            Negate Inverse InverseRoot Absolute Add Subtract Multiply Minimum Maximum Less AtMost Equal Choose;
            Exponential Logarithm Sine Cosine Power
        );
    }
}

#[inline(always)]
fn apply<L: Lanes<Real = T>, T: Scalar, const VECTORS: usize>(
    code: Code,
    [a, b, c]: [&Column<T>; 3],
    count: usize,
    result: &mut Column<T>,
) {
    for turn in 0..count.min(BLOCK).div_ceil(VECTORS * L::WIDTH) {
        for vector in 0..VECTORS {
            let at = (turn * VECTORS + vector) * L::WIDTH;
            code.apply::<L>(a.lanes(at), b.lanes(at), c.lanes(at)).store(&mut result.0[at..]);
        }
    }
}

#[inline(always)]
fn add_results<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    sums: &mut Columns<T, D>,
    [x, y, z]: [&Column<T>; 3],
    count: usize,
) {
    for at in lanes::vectors::<L, BLOCK>(count) {
        let result = Vector::<L, D>::new(x.lanes(at), y.lanes(at), z.lanes(at));
        lanes::store(add_force(lanes::load(sums, at), result), sums, at);
    }
}

impl<T: Scalar> Factors<T> for Prepared<T> {
    fn reads_traits(&self) -> bool {
        self.reads_traits
    }

    fn of<'a>(
        &'a self,
        unit: Unit,
        (inputs, count): (&'a Inputs<T>, usize),
        scratch: &'a mut Vec<Column<T>>,
    ) -> &'a Column<T> {
        let inputs = std::array::from_fn(|input| &inputs[input % inputs.len()]);
        self.run(unit, (&inputs, count), scratch)[0]
    }
}

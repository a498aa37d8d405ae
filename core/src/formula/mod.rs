//! Formulas as plain data: tapes of operations on registers. The `motes` crate writes them from text.
//!
//! Generated firmware spells these types out, so their names, fields and variants stay as they are.

mod operation;

use core::ops::Range;

pub use operation::{Code, Operation, tamed};

use crate::{Number, Pair, Particle, Vector};

/// The first registers hold what a formula is of. For one body: x, y, z, vx, vy, vz, mass, radius, charge and kind.
/// For a pair: the square of the distance, and then the last four of those for each body in turn.
pub const INPUTS: usize = 10;
/// The register that holds the time.
pub const TIME: usize = INPUTS;
/// How many registers there are.
pub const REGISTERS: usize = 256;

/// All the formulas of some [`Rules`](crate::Rules). The `motes` crate makes them, for firmware too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formulas<'a> {
    #[doc(hidden)]
    pub tapes: &'a [Tape],
    #[doc(hidden)]
    pub operations: &'a [Operation],
    #[doc(hidden)]
    pub numbers: &'a [f64],
    /// A line for each tape, from which it can be made again.
    #[doc(hidden)]
    pub text: &'a str,
}

/// What a formula gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The force on one body.
    Force,
    /// The energy of one body.
    Potential,
    /// The magnetic field where a body is.
    MagneticField,
    /// The energy of two bodies. Its tape's force is the [factor](crate::pair::add_pull) on their offset.
    PairPotential,
}

/// One formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tape {
    /// What it gives.
    pub role: Role,
    /// Where its numbers start. Its parameters come first.
    pub first_number: usize,
    /// Works out the force.
    pub force: Section,
    /// Works out the formula as it was written.
    pub value: Section,
}

/// Some operations that are run in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    /// Where they start, where those start that depend on a body, and where they end. Each of the earlier ones has a
    /// register of its own, from [`TIME`] + 1 up.
    pub bounds: [usize; 3],
    /// How many registers they use, with the inputs.
    pub registers: usize,
    /// The registers that then hold the results.
    pub results: [u8; 3],
}

impl Formulas<'_> {
    /// No formulas.
    pub const NONE: Self = Self { tapes: &[], operations: &[], numbers: &[], text: "" };
}

#[doc(hidden)]
impl<'a> Formulas<'a> {
    /// What the formula at an index gives.
    pub fn role(&self, index: u32) -> Role {
        self.tapes[index as usize].role
    }

    /// The program for its force.
    pub fn force(&self, index: u32) -> Program<'a> {
        self.program(index, |tape| tape.force)
    }

    /// The program for what it gives.
    pub fn value(&self, index: u32) -> Program<'a> {
        self.program(index, |tape| tape.value)
    }

    fn program(&self, index: u32, section: fn(&Tape) -> Section) -> Program<'a> {
        let tape = &self.tapes[index as usize];
        let Section { bounds: [start, middle, end], registers, results } = section(tape);
        let (uniform, varying) = self.operations[start..end].split_at(middle - start);
        Program { uniform, varying, numbers: &self.numbers[tape.first_number..], registers, results }
    }
}

/// A [`Section`], ready to run.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// The operations that are the same for all bodies.
    pub uniform: &'a [Operation],
    /// The rest.
    pub varying: &'a [Operation],
    /// What they load.
    pub numbers: &'a [f64],
    /// See [`Section::registers`].
    pub registers: usize,
    /// See [`Section::results`].
    pub results: [u8; 3],
}

impl Program<'_> {
    /// Whether the result depends on any of these registers, as they are at the start.
    pub fn reads(&self, registers: Range<usize>) -> bool {
        let operations = self.uniform.iter().chain(self.varying);
        let operands = operations.flat_map(|Operation(code, _, operands)| &operands[..code.operands()]);
        operands.chain(&self.results).any(|&register| registers.contains(&register.into()))
    }
}

/// Runs programs, one operation at a time. It is the reference, and what a GPU records.
pub struct Registers<N>([N; REGISTERS]);

impl<N: Number> Default for Registers<N> {
    fn default() -> Self {
        Self([N::zero(); REGISTERS])
    }
}

impl<N: Number> Registers<N> {
    /// Works out all that is the same for every body at this time.
    pub fn prepare(&mut self, program: &Program<'_>, time: N) {
        self.0[TIME] = time;
        self.run(program.uniform, program.numbers);
    }

    /// The time, and the other results of that.
    pub fn uniform(&self, program: &Program<'_>) -> &[N] {
        &self.0[TIME..][..1 + program.uniform.len()]
    }

    /// The result for one body, of the program that was prepared last.
    pub fn of_body<const D: usize, const OUT: usize>(
        &mut self,
        program: &Program<'_>,
        body: &Particle<N, D>,
    ) -> Vector<N, OUT> {
        let Particle { position: at, velocity, mass, radius, charge, kind } = *body;
        let motion = [at.x(), at.y(), at.z(), velocity.x(), velocity.y(), velocity.z()];
        self.0[..6].copy_from_slice(&motion);
        self.0[6..INPUTS].copy_from_slice(&[mass, radius, charge, kind]);
        self.run(program.varying, &[]);
        Vector::from_fn(|axis| self.0[usize::from(program.results[axis])])
    }

    /// The same for a pair.
    pub fn of_pair(&mut self, program: &Program<'_>, pair: &Pair<N>) -> N {
        self.0[..9].copy_from_slice(&pair.inputs());
        self.run(program.varying, &[]);
        self.0[usize::from(program.results[0])]
    }

    #[inline(never)]
    fn run(&mut self, operations: &[Operation], numbers: &[f64]) {
        for &Operation(code, result, operands) in operations {
            let [a, b, c] = operands.map(usize::from);
            let first = match code {
                Code::Constant => N::constant(numbers[a + 256 * b]),
                Code::Parameter => N::parameter(numbers[a + 256 * b]),
                _ => self.0[a],
            };
            self.0[usize::from(result)] = code.apply(first, self.0[b], self.0[c]);
        }
    }
}

//! From a graph to the operations of a tape: powers become products, and values get registers.

use motes_core::formula::{Code, Operation, REGISTERS, Section, TIME};

use super::graph::{Graph, Id, Node};

/// The operations and the numbers of one tape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assembly {
    pub operations: Vec<Operation>,
    /// It starts with the parameters.
    pub numbers: Vec<f64>,
    pub parameters: usize,
}

impl Graph {
    fn product(&mut self, a: Id, b: Id) -> Id {
        self.node(Node::Apply(Code::Multiply, [a, b, 0]))
    }

    /// By squaring. The exponent is positive.
    fn whole_power(&mut self, base: Id, exponent: u32) -> Id {
        let highest = 1 << exponent.ilog2();
        if exponent == 1 {
            base
        } else if exponent == highest {
            let root = self.whole_power(base, exponent / 2);
            self.product(root, root)
        } else {
            let [high, low] = [highest, exponent - highest].map(|part| self.whole_power(base, part));
            self.product(high, low)
        }
    }

    fn power_by_products(&mut self, base: Id, halves: i32) -> Id {
        let size = halves.unsigned_abs();
        let mut of_base = |code| self.node(Node::Apply(code, [base, 0, 0]));
        match (halves > 0, size.is_multiple_of(2)) {
            (true, true) => self.whole_power(base, size / 2),
            (true, false) => {
                let (inverse_root, above) =
                    (of_base(Code::InverseRoot), self.whole_power(base, size.div_ceil(2)));
                self.product(above, inverse_root)
            }
            (false, is_whole) => {
                let inverse = of_base(if is_whole { Code::Inverse } else { Code::InverseRoot });
                self.whole_power(inverse, if is_whole { size / 2 } else { size })
            }
        }
    }

    /// What some results need of this graph, with no [`Node::Power`].
    fn lowered(&self, results: [Id; 3]) -> (Self, [Id; 3]) {
        let (mut lowered, mut ids) = (Self::default(), vec![0; self.nodes.len()]);
        for (id, _) in self.needed_for(&results).into_iter().enumerate().filter(|(_, needed)| *needed) {
            ids[id] = match self.nodes[id] {
                Node::Power(base, halves) => lowered.power_by_products(ids[base], halves),
                Node::Apply(code, operands) => {
                    lowered.node(Node::Apply(code, operands.map(|operand| ids[operand])))
                }
                leaf => lowered.node(leaf),
            };
        }
        (lowered, results.map(|result| ids[result]))
    }
}

impl Assembly {
    /// Adds the operations for some results, unless they need too many registers.
    pub fn add(&mut self, graph: &Graph, results: [Id; 3]) -> Option<Section> {
        let (graph, results) = graph.lowered(results);
        let mut uses = vec![0; graph.nodes.len()];
        graph.nodes.iter().flat_map(Node::operands).chain(&results).for_each(|&id| uses[id] += 1);
        let varies = |id: Id| graph.inputs[id] & !(1 << TIME) != 0;
        let (mut registers, mut count, mut free) = (vec![0; graph.nodes.len()], TIME + 1, Vec::new());
        let mut bounds = [self.operations.len(); 3];
        for (end, is_varying) in [(1, false), (2, true)] {
            for (id, node) in graph.nodes.iter().enumerate().filter(|&(id, _)| varies(id) == is_varying) {
                let (code, operands) = match *node {
                    Node::Input(register) => {
                        registers[id] = register as u8;
                        continue;
                    }
                    Node::Parameter(place) => (Code::Parameter, bytes(place)),
                    Node::Constant(bits) => (Code::Constant, bytes(self.place_of(f64::from_bits(bits)))),
                    Node::Apply(code, _) => {
                        (code, [0, 1, 2].map(|at| node.operands().get(at).map_or(0, |&id| registers[id])))
                    }
                    Node::Power(..) => unreachable!("it has been lowered"),
                };
                registers[id] = match free.pop() {
                    Some(register) => register,
                    None if count == REGISTERS => return None,
                    None => {
                        count += 1;
                        (count - 1) as u8
                    }
                };
                self.operations.push(Operation(code, registers[id], operands));
                for &operand in node.operands() {
                    uses[operand] -= 1;
                    if uses[operand] == 0 && varies(operand) && usize::from(registers[operand]) > TIME {
                        free.push(registers[operand]);
                    }
                }
            }
            bounds[end] = self.operations.len();
        }
        Some(Section { bounds, registers: count, results: results.map(|result| registers[result]) })
    }

    fn place_of(&mut self, constant: f64) -> usize {
        let known = self.numbers[self.parameters..].iter().position(|&number| number == constant);
        known.map(|place| self.parameters + place).unwrap_or_else(|| {
            self.numbers.push(constant);
            self.numbers.len() - 1
        })
    }
}

fn bytes(place: usize) -> [u8; 3] {
    [place as u8, (place >> 8) as u8, 0]
}

//! A formula as a graph, in which each value is worked out once. It is simplified as it is built.

use std::collections::HashMap;

use motes_core::formula::Code;

/// The place of a node. Its operands all come before it.
pub type Id = usize;

/// Larger powers, and those that are no multiple of a half, go by way of the logarithm.
const MOST_HALVES: i32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A register that is filled before the formula runs.
    Input(usize),
    /// By its bits.
    Constant(u64),
    Parameter(usize),
    /// To the power of so many halves.
    Power(Id, i32),
    /// Operands that the code lacks are 0.
    Apply(Code, [Id; 3]),
}

impl Node {
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Input(_) | Self::Constant(_) | Self::Parameter(_) => &[],
            Self::Power(base, _) => std::slice::from_ref(base),
            Self::Apply(code, operands) => &operands[..code.operands()],
        }
    }
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// For each node, a bit for each input that it depends on.
    pub inputs: Vec<u32>,
    ids: HashMap<Node, Id>,
    /// The input that is never negative.
    pub square: Option<Id>,
}

/// What an operation gives in plain arithmetic, where that may be infinite or no number.
pub fn exactly(code: Code, [a, b, c]: [f64; 3]) -> f64 {
    match code {
        Code::Inverse => 1.0 / a,
        Code::InverseRoot => 1.0 / libm::sqrt(a),
        Code::Exponential => libm::exp(a),
        Code::Logarithm => libm::log(a),
        Code::Sine => libm::sin(a),
        Code::Cosine => libm::cos(a),
        Code::Add => a + b,
        Code::Subtract => a - b,
        // A root is a value times its inverse root.
        Code::Multiply if a == 0.0 || b == 0.0 => 0.0,
        Code::Multiply => a * b,
        Code::Power => libm::pow(a, b),
        _ => code.apply(a, b, c),
    }
}

impl Graph {
    /// Adds a node as it is, or finds it.
    pub fn node(&mut self, node: Node) -> Id {
        *self.ids.entry(node).or_insert_with(|| {
            let own = if let Node::Input(register) = node { 1 << register } else { 0 };
            self.inputs.push(node.operands().iter().fold(own, |bits, &operand| bits | self.inputs[operand]));
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn constant(&mut self, value: f64) -> Id {
        self.node(Node::Constant((value + 0.0).to_bits()))
    }

    pub fn value(&self, id: Id) -> Option<f64> {
        if let Node::Constant(bits) = self.nodes[id] { Some(f64::from_bits(bits)) } else { None }
    }

    /// Whether each node is needed for some results.
    pub fn needed_for(&self, results: &[Id]) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        results.iter().for_each(|&result| needed[result] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if needed[id] {
                node.operands().iter().for_each(|&operand| needed[operand] = true);
            }
        }
        needed
    }

    pub fn apply(&mut self, code: Code, operands: &[Id]) -> Id {
        let ids = [0, 1, 2].map(|place| operands.get(place).copied().unwrap_or(0));
        let values = [0, 1, 2].map(|place| operands.get(place).map_or(Some(0.0), |&id| self.value(id)));
        if let [Some(a), Some(b), Some(c)] = values
            && exactly(code, [a, b, c]).is_finite()
        {
            return self.constant(exactly(code, [a, b, c]));
        }
        let [a, b, c] = ids;
        match (code, values, self.nodes[a]) {
            (Code::Negate, _, Node::Apply(Code::Negate, [inner, ..])) => inner,
            (Code::Add, [Some(0.0), ..], _) | (Code::Multiply, [Some(1.0), ..], _) => b,
            (Code::Add | Code::Subtract, [_, Some(0.0), _], _) | (Code::Multiply, [Some(0.0), ..], _) => a,
            (Code::Subtract, [Some(0.0), ..], _) | (Code::Multiply, [Some(-1.0), ..], _) => {
                self.apply(Code::Negate, &[b])
            }
            (Code::Multiply, [None, Some(_), _], _) => self.apply(code, &[b, a]),
            (Code::Multiply, ..) if a == b => self.power(a, 4),
            (Code::Choose, [Some(test), ..], _) => [b, c][usize::from(test == 0.0)],
            (Code::Power, [_, Some(exponent), _], _)
                if (2.0 * exponent).fract() == 0.0 && (2.0 * exponent).abs() <= MOST_HALVES.into() =>
            {
                self.power(a, (2.0 * exponent) as i32)
            }
            _ => self.node(Node::Apply(code, ids)),
        }
    }

    pub fn multiply(&mut self, a: Id, b: Id) -> Id {
        self.apply(Code::Multiply, &[a, b])
    }

    pub fn divide(&mut self, a: Id, b: Id) -> Id {
        match self.value(a).zip(self.value(b)).map(|(a, b)| a / b) {
            Some(quotient) if quotient.is_finite() => self.constant(quotient),
            _ => {
                let inverse = self.power(b, -2);
                self.multiply(a, inverse)
            }
        }
    }

    /// `base` to the power of so many halves.
    pub fn power(&mut self, base: Id, halves: i32) -> Id {
        let value = self.value(base).map(|base| libm::pow(base, 0.5 * f64::from(halves)));
        match (halves, value, self.nodes[base]) {
            (0, ..) => self.constant(1.0),
            (2, ..) => base,
            (_, Some(value), _) if value.is_finite() => self.constant(value),
            (_, _, Node::Power(inner, first))
                if halves % 2 == 0 && (first * halves).abs() <= 2 * MOST_HALVES =>
            {
                // The square of a root is zero, and not negative, where there is no root.
                let (both, is_square) = (first * halves / 2, self.square == Some(inner));
                if first % 2 == 0 || both % 2 != 0 || is_square {
                    self.power(inner, both)
                } else {
                    self.node(Node::Power(base, halves))
                }
            }
            _ => self.node(Node::Power(base, halves)),
        }
    }
}

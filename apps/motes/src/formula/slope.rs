//! Derivatives of a graph, all in one pass from the result back to the inputs.

use motes_core::formula::Code;

use super::graph::{Graph, Id, Node};

impl Graph {
    /// `factor` times the derivative of a node by each of the first `N` inputs.
    pub fn slopes<const N: usize>(&mut self, of: Id, factor: f64) -> [Id; N] {
        let zero = self.constant(0.0);
        let (mut shares, mut slopes) = (vec![zero; of + 1], [zero; N]);
        shares[of] = self.constant(factor);
        for id in (0..=of).rev() {
            let (node, share) = (self.nodes[id], shares[id]);
            if let Node::Input(input) = node {
                slopes.get_mut(input).into_iter().for_each(|slope| *slope = share);
            }
            for (place, &operand) in node.operands().iter().enumerate() {
                if share != zero && self.inputs[operand] & ((1 << N) - 1) != 0 {
                    let part = self.through(id, place, share);
                    shares[operand] = self.apply(Code::Add, &[shares[operand], part]);
                }
            }
        }
        slopes
    }

    /// `share` times the derivative of a node by the operand at one place.
    fn through(&mut self, id: Id, place: usize, share: Id) -> Id {
        let (zero, one) = (self.constant(0.0), self.constant(1.0));
        let (code, [a, b, _]) = match self.nodes[id] {
            Node::Apply(code, operands) => (code, operands),
            Node::Power(base, halves) => {
                let (share, lower) =
                    (self.scaled(0.5 * f64::from(halves), share), self.power(base, halves - 2));
                return self.multiply(share, lower);
            }
            _ => return zero,
        };
        let either = |graph: &mut Self, test: Id, is_taken: bool| {
            graph.apply(Code::Choose, &if is_taken { [test, share, zero] } else { [test, zero, share] })
        };
        let slope = match (code, place) {
            (Code::Add, _) | (Code::Subtract, 0) => return share,
            (Code::Negate | Code::Subtract, _) => return self.scaled(-1.0, share),
            (Code::Choose, 1 | 2) => return either(self, a, place == 1),
            (Code::Minimum | Code::Maximum, _) => {
                let takes_first =
                    self.apply(Code::Less, &if code == Code::Minimum { [a, b] } else { [b, a] });
                return either(self, takes_first, place == 0);
            }
            (Code::Multiply, _) => [b, a][place],
            (Code::Absolute, _) => {
                let signs = [self.apply(Code::Less, &[zero, a]), self.apply(Code::Less, &[a, zero])];
                self.apply(Code::Subtract, &signs)
            }
            (Code::Exponential, _) => id,
            (Code::Logarithm, _) => {
                let (is_positive, inverse) = (self.apply(Code::Less, &[zero, a]), self.power(a, -2));
                self.apply(Code::Choose, &[is_positive, inverse, zero])
            }
            (Code::Sine, _) => self.apply(Code::Cosine, &[a]),
            (Code::Cosine, _) => {
                let (share, sine) = (self.scaled(-1.0, share), self.apply(Code::Sine, &[a]));
                return self.multiply(share, sine);
            }
            (Code::Power, 0) => {
                let less = self.apply(Code::Subtract, &[b, one]);
                let lower = self.apply(Code::Power, &[a, less]);
                self.multiply(b, lower)
            }
            (Code::Power, _) => {
                let logarithm = self.apply(Code::Logarithm, &[a]);
                self.multiply(id, logarithm)
            }
            (Code::Less | Code::AtMost | Code::Equal | Code::Choose, _) => zero,
            (Code::Constant | Code::Parameter | Code::Inverse | Code::InverseRoot, _) => {
                unreachable!("only a tape has these")
            }
        };
        self.multiply(share, slope)
    }

    /// A node times a constant, which joins any constant near the head of its product.
    fn scaled(&mut self, factor: f64, id: Id) -> Id {
        self.absorb(factor, id, 4).unwrap_or_else(|| {
            let factor = self.constant(factor);
            self.multiply(factor, id)
        })
    }

    fn absorb(&mut self, factor: f64, id: Id, depth: usize) -> Option<Id> {
        match self.nodes[id] {
            Node::Constant(bits) => Some(self.constant(factor * f64::from_bits(bits))),
            Node::Apply(Code::Negate, [inner, ..]) => Some(self.scaled(-factor, inner)),
            Node::Apply(Code::Multiply, [head, rest, _]) if depth > 0 => {
                self.absorb(factor, head, depth - 1).map(|head| self.multiply(head, rest))
            }
            _ => None,
        }
    }
}

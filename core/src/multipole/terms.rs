//! The terms of an expansion, each a power of x, y and z, and tables of how they follow from each other. They are
//! listed by rising order, so a shorter expansion uses the start of each table.

/// The highest order of any expansion.
pub const MOST_ORDER: usize = 7;

/// The most terms in any expansion.
pub const MOST_TERMS: usize = term_count(MOST_ORDER, 3);

/// How many terms there are of up to this order.
#[inline(always)]
pub const fn term_count(order: usize, dimensions: usize) -> usize {
    let flat = (order + 1) * (order + 2) / 2;
    if dimensions == 2 { flat } else { flat * (order + 3) / 3 }
}

/// How many [`Shift`]s of one axis end at a term of up to this order.
#[inline(always)]
const fn shift_count(order: usize, dimensions: usize) -> usize {
    term_count(order, dimensions) * order / (dimensions + 1)
}

const MOST_SHIFTS: usize = shift_count(MOST_ORDER, 3);
/// The pairs of terms whose orders add up to at most `MOST_ORDER`: 13 choose 6.
const MOST_PRODUCTS: usize = 1716;

/// How a term follows from lower ones.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// Of its axes, the one with the least power, which needs the least work.
    pub axis: u8,
    pub power: u8,
    /// The terms with one and with two powers fewer of that axis.
    pub below: [u8; 2],
    /// Where its products start.
    first_product: u16,
}

/// Two terms that differ by a power of one axis.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    pub high: u8,
    pub low: u8,
    pub power: u8,
}

pub(super) struct Table {
    dimensions: usize,
    pub terms: [Term; MOST_TERMS],
    products: [u8; MOST_PRODUCTS],
    shifts: [[Shift; MOST_SHIFTS]; 3],
}

impl Table {
    #[inline(always)]
    pub fn of<const D: usize>() -> &'static Self {
        static FLAT: Table = Table::new(2);
        static SPACE: Table = Table::new(3);
        if D == 2 { &FLAT } else { &SPACE }
    }

    /// The products of a term with each of the first `count`.
    #[inline(always)]
    pub fn products(&self, term: usize, count: usize) -> &[u8] {
        &self.products[usize::from(self.terms[term].first_product)..][..count]
    }

    /// Those of one axis, by rising `high`.
    #[inline(always)]
    pub fn shifts(&self, axis: usize, order: usize) -> &[Shift] {
        &self.shifts[axis][..shift_count(order, self.dimensions)]
    }

    const fn new(dimensions: usize) -> Self {
        let mut table = Self {
            dimensions,
            terms: [Term { axis: 0, power: 0, below: [0; 2], first_product: 0 }; MOST_TERMS],
            products: [0; MOST_PRODUCTS],
            shifts: [[Shift { high: 0, low: 0, power: 0 }; MOST_SHIFTS]; 3],
        };
        let (mut term, mut products, mut shifts) = (0, 0, [0; 3]);
        while term < term_count(MOST_ORDER, dimensions) {
            let own = powers(term, dimensions);
            table.terms[term].first_product = products as u16;
            let mut other = 0;
            while other < term_count(MOST_ORDER - own[0] - own[1] - own[2], dimensions) {
                let [x, y, z] = powers(other, dimensions);
                table.products[products] = index([own[0] + x, own[1] + y, own[2] + z], dimensions);
                products += 1;
                other += 1;
            }
            let mut axis = 0;
            while axis < dimensions {
                let entry = &mut table.terms[term];
                let chosen = own[axis] > 0 && (entry.power == 0 || own[axis] < entry.power as usize);
                if chosen {
                    entry.axis = axis as u8;
                    entry.power = own[axis] as u8;
                }
                let mut fewer = own;
                while fewer[axis] > 0 {
                    fewer[axis] -= 1;
                    let (low, power) = (index(fewer, dimensions), own[axis] - fewer[axis]);
                    if chosen && power <= 2 {
                        entry.below[power - 1] = low;
                    }
                    table.shifts[axis][shifts[axis]] = Shift { high: term as u8, low, power: power as u8 };
                    shifts[axis] += 1;
                }
                axis += 1;
            }
            term += 1;
        }
        table
    }
}

/// Within an order, terms go by falling power of x, and then of y.
pub(super) const fn index([x, y, z]: [usize; 3], dimensions: usize) -> u8 {
    let before = if x + y + z == 0 { 0 } else { term_count(x + y + z - 1, dimensions) };
    (before + if dimensions == 2 { y } else { (y + z) * (y + z + 1) / 2 + z }) as u8
}

const fn powers(term: usize, dimensions: usize) -> [usize; 3] {
    let mut order = 0;
    while term_count(order, dimensions) <= term {
        order += 1;
    }
    let (mut z, mut rest) = (term - index([order, 0, 0], dimensions) as usize, 0);
    if dimensions == 2 {
        return [order - z, z, 0];
    }
    while z > rest {
        rest += 1;
        z -= rest;
    }
    [order - rest, rest - z, z]
}

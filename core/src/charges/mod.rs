//! Charges in metal, and their recombination.

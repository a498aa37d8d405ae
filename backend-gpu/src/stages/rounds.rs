//! Work that takes as many rounds as the data needs.

use super::partners;
use crate::plan::Plan;
use crate::shader::Shader;

/// Two kernels that alternate, each with a thread for every body. The first looks for work and the second
/// does it, and the first also comes last.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    pub stage: &'static str,
    pub budget: &'static str,
    /// It may take several passes over the partners. It can ask `first_round()` and `last_round()`, and calls
    /// `needs_another_round()` if it finds work.
    pub look: &'static str,
    /// Each of its threads may take `chain_iterations()` iterations of loops, however they nest.
    pub act: &'static str,
}

impl Rounds {
    /// The shader has the partners.
    pub fn record(self, plan: &mut Plan, shader: &mut Shader) {
        let Self { stage, budget, look, act } = self;
        let rounds = plan.budget(shader, budget, 2);
        shader.include(&format!(
            "fn needs_another_round() {{ if last_round() != 0u {{ afford_{budget}(2u * {budget}_budget()); }} }}"
        ));
        // Mesa may add up the iterations of nested loops over the 16 threads of a vector.
        let chain = plan.limits.iterations / 8;
        shader.word("chain_iterations", chain);
        let round = |plan: &mut Plan, shader: &mut Shader| {
            plan.run_long(shader, act, plan.most, chain);
            partners::visit(plan, shader, stage, look);
        };
        partners::visit(plan, shader.word("first_round", 1).word("last_round", 0), stage, look);
        plan.repeat(rounds - 1, |plan| round(plan, shader.word("first_round", 0)));
        round(plan, shader.word("last_round", 1));
    }
}

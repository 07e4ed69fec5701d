//! How a check fails.

use crate::{
    engine::EngineError,
    model::{Rule, Torus},
};

/// Why an engine did not pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// It could not do the job.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// It gave a wrong answer.
    #[error("the {what} differ from the reference engine's on a {torus} torus under {rule}")]
    Wrong {
        /// What differs: cells, counts or views.
        what: &'static str,
        /// The reference engine's size.
        torus: Torus,
        /// The rule.
        rule: Rule,
    },
}

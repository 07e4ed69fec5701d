//! What lies behind an error, and which option would help. The library's errors name none.

use toruslife::{
    SimulationError,
    analysis::CensusFileError,
    engine::{EngineError, EngineKind},
    render::{FramingError, PictureError},
};

/// The engine's own error, if it is one.
pub fn engine_error(error: &anyhow::Error) -> Option<&EngineError> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(SimulationError::Engine(cause)), _) | (_, Some(PictureError::Engine(cause))) => Some(cause),
        _ => error.downcast_ref(),
    }
}

/// The error with all its causes, and any advice.
pub fn explained(error: &anyhow::Error) -> String {
    match advice(error) {
        Some(advice) => format!("{error:#}; {advice}"),
        None => format!("{error:#}"),
    }
}

fn advice(error: &anyhow::Error) -> Option<String> {
    if let Some(
        SimulationError::DoesNotFit { extent, torus } | SimulationError::LargerThanItsTorus { extent, torus, .. },
    ) = error.downcast_ref()
    {
        let [width, height] = [extent.width().max(torus.width().into()), extent.height().max(torus.height().into())];
        return Some(format!("choose --size {width}x{height} or larger, or --plane"));
    }
    if let Some(FramingError::TooManyPixels { .. }) = error.downcast_ref() {
        return Some("choose a smaller --scale or --region".into());
    }
    if let Some(CensusFileError::Syntax(_)) = error.downcast_ref() {
        return Some("`life census --json` and -o write one".into());
    }
    match engine_error(error)? {
        EngineError::MemoryCap(_) => Some("raise --max-memory".into()),
        EngineError::MemoryRefused(_) => Some("lower --max-memory".into()),
        EngineError::WrongUniverse { kind: EngineKind::HashLife, .. } => {
            Some("choose --plane or another engine".into())
        }
        _ => None,
    }
}

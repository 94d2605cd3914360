//! Pictures of patterns and traces.

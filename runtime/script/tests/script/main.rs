//! Tests of the Luau host.

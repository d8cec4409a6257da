//! A client of the Systems Modeling API.

//! The C interface to throng.

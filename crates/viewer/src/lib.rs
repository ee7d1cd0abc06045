//! A live viewer for throng scenarios.

//! The Python module of throng.

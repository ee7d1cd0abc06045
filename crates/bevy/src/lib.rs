//! A Bevy plugin for throng.

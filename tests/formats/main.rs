//! Reading and writing pattern files.

mod damage;
mod foreign;
mod macrocell;
mod others;
mod rle;
mod round_trips;
mod support;
mod surroundings;

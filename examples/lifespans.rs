//! How long patterns take to settle: `cargo run --example lifespans -- acorn rabbits my.rle`

use std::{env, error::Error};

use toruslife::{Simulation, analysis};

const PATIENCE: u128 = 100_000;

fn lifespan(name: &str) -> Result<String, Box<dyn Error>> {
    let mut life = Simulation::of(toruslife::load(name)?)?;
    Ok(match analysis::settle(&mut life, PATIENCE, |_| true)? {
        Some(settled) => format!("settles at {} with {} cells", settled.at, life.measure()?.population),
        None => format!("is still changing at {PATIENCE}"),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<_> = env::args().skip(1).collect();
    for name in if names.is_empty() { ["r-pentomino", "acorn", "gosper-gun"].map(String::from).into() } else { names } {
        println!("{name} {}", lifespan(&name)?);
    }
    Ok(())
}

#[test]
fn the_r_pentomino_has_its_known_end() {
    assert_eq!(lifespan("r-pentomino").unwrap(), "settles at 1103 with 116 cells");
}

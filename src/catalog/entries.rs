//! The patterns themselves.

use super::{Entry, Kind};

/// Every built-in pattern.
pub static ENTRIES: &[Entry] = &[
    Entry {
        name: "glider",
        title: "Glider",
        kind: Kind::Spaceship,
        description: "The smallest spaceship: one cell diagonally every 4 generations",
        rle: "bo$2bo$3o!",
    },
    Entry {
        name: "lwss",
        title: "Lightweight spaceship",
        kind: Kind::Spaceship,
        description: "Nine cells that move two cells sideways every 4 generations",
        rle: "o2bo$4bo$o3bo$b4o!",
    },
    Entry {
        name: "mwss",
        title: "Middleweight spaceship",
        kind: Kind::Spaceship,
        description: "One cell longer than the lightweight, and as fast",
        rle: "2bo$o3bo$5bo$o4bo$b5o!",
    },
    Entry {
        name: "hwss",
        title: "Heavyweight spaceship",
        kind: Kind::Spaceship,
        description: "Two cells longer than the lightweight, and as fast",
        rle: "2b2o$o4bo$6bo$o5bo$b6o!",
    },
    Entry {
        name: "pulsar",
        title: "Pulsar",
        kind: Kind::Oscillator,
        description: "Period 3, with 48, 56 and 72 cells in turn",
        rle: "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$\
              2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    },
    Entry {
        name: "pentadecathlon",
        title: "Pentadecathlon",
        kind: Kind::Oscillator,
        description: "Period 15, from only 12 cells",
        rle: "2bo4bo$2ob4ob2o$2bo4bo!",
    },
    Entry {
        name: "figure-eight",
        title: "Figure eight",
        kind: Kind::Oscillator,
        description: "Period 8, from only 12 cells",
        rle: "2o$2obo$4bo$bo$2bob2o$4b2o!",
    },
    Entry {
        name: "gosper-gun",
        title: "Gosper glider gun",
        kind: Kind::Gun,
        description: "Adds a glider every 30 generations",
        rle: "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
              2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    },
    Entry {
        name: "acorn",
        title: "Acorn",
        kind: Kind::Methuselah,
        description: "Seven cells that grow into 633 by generation 5206",
        rle: "bo$3bo$2o2b3o!",
    },
    Entry {
        name: "block",
        title: "Block",
        kind: Kind::StillLife,
        description: "Four cells in a square",
        rle: "2o$2o!",
    },
    Entry {
        name: "beehive",
        title: "Beehive",
        kind: Kind::StillLife,
        description: "Six cells in a hexagon",
        rle: "b2o$o2bo$b2o!",
    },
    Entry {
        name: "loaf",
        title: "Loaf",
        kind: Kind::StillLife,
        description: "Seven cells round a hole of three",
        rle: "b2o$o2bo$bobo$2bo!",
    },
    Entry {
        name: "boat",
        title: "Boat",
        kind: Kind::StillLife,
        description: "Five cells: a tub with a corner filled in",
        rle: "2o$obo$bo!",
    },
    Entry {
        name: "tub",
        title: "Tub",
        kind: Kind::StillLife,
        description: "Four cells round an empty one",
        rle: "bo$obo$bo!",
    },
    Entry {
        name: "blinker",
        title: "Blinker",
        kind: Kind::Oscillator,
        description: "Period 2: three cells that lie down and stand up",
        rle: "3o!",
    },
    Entry {
        name: "toad",
        title: "Toad",
        kind: Kind::Oscillator,
        description: "Period 2, with six cells in both phases",
        rle: "b3o$3o!",
    },
    Entry {
        name: "beacon",
        title: "Beacon",
        kind: Kind::Oscillator,
        description: "Period 2: two blocks whose inner corners blink",
        rle: "2o$o$3bo$2b2o!",
    },
    Entry {
        name: "r-pentomino",
        title: "R-pentomino",
        kind: Kind::Methuselah,
        description: "Five cells that grow into 116 by generation 1103",
        rle: "b2o$2o$bo!",
    },
    Entry {
        name: "diehard",
        title: "Diehard",
        kind: Kind::Methuselah,
        description: "Seven cells that vanish at generation 130",
        rle: "6bo$2o$bo3b3o!",
    },
];
